"""The parts of the benchmark on realistic designs."""
import csv
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import tools
from families import FAMILIES
from generate import write
from tables import agree, row, table
from tools import Run

ENGINES = ("explicit", "bdd", "relational", "bounded", "abc", "concolic")
# The rows whose best engine is quicker than this say little about the shares of the cores.
LONG_SECONDS = 0.5
# Each design has three sizes without its flaw, and three with it.
SIZES = {"kernel": ((1, 2, 3), (2, 4, 8)), "spectre": ((1, 2, 3), (3, 5, 8)), "review": ((2, 6, 12), (2, 4, 8)),
         "crdt": ((1, 2, 3), (3, 4, 5)), "mix": ((3, 4, 5), (3, 4, 5)), "junction": ((5, 20, 100), (5, 20, 100))}
ARRAY_MODELS = {
    "loop": "ASSIGN for i in cell do init(a[i]) := i = 0; next(a[i]) := a[(i + 1) mod N]; end;",
    "action": "ASSIGN init(a) := FALSE; ACTION set(i : cell) WHEN !a[i] DO a[i] := TRUE; END",
    "loop in an action": "ASSIGN init(a) := FALSE; ACTION turn DO for i in cell do a[i] := !a[i]; end; END",
    "quantifier": "DEFINE at(i) := a[i]; any := exists(i in cell : at(i)); ASSIGN init(a) := FALSE; next(a) := any;",
}


def beside_rumur(program: Path, designs: Path, folder: Path) -> None:
    ratios: dict[str, list[float]] = {"explicit": [], "auto": []}
    table("design", "Rumur", "`--engine explicit`", "times faster", "default", "times faster")
    for product in sorted([*designs.glob("*.m"), *Path(__file__).with_name("murphi").glob("*.m")], key=lambda path: path.name):
        name = product.stem
        shutil.copy(product, folder)
        subprocess.run([sys.executable, str(designs / "generate.py"), *name.split("_")], cwd=folder, check=True)
        rumur = tools.rumur(folder, name)
        cells = []
        for engine, own in ratios.items():
            ours = tools.hypersafe(program, folder, f"{name}.smv", f"{name}.hq", "--engine", engine, runs=5)
            agree(name, "holds", [ours, rumur])
            own.append(rumur.seconds / ours.seconds)
            cells += [ours.time(), f"{own[-1]:.0f}"]
        row(name, rumur.time(), *cells)
    for engine, own in ratios.items():
        print(f"\n--engine {engine}: geometric mean {geometric_mean(own):.0f}, from {min(own):.0f} to {max(own):.0f}")


def best_engine(program: Path, folder: Path, arguments: list[str], default: Run) -> tuple[str, Run]:
    """Only the best time matters, so each engine gets no longer than the best before it."""
    best = ("none is quicker", default)
    for engine in ENGINES:
        run = tools.hypersafe(program, folder, *arguments, "--engine", engine, "--timeout", f"{best[1].seconds:.3f}",
                              "--memory", "8G", runs=1)
        if run.verdict == default.verdict and run.seconds < best[1].seconds:
            best = (engine, run)
    return best


def default_beside_best_engine(program: Path, problems: Path, folder: Path) -> None:
    questions = []
    for kind in ("designs", "methods"):
        with open(problems / kind / "expected.tsv", encoding="utf-8") as file:
            questions += [(problems / kind, shlex.split(case["arguments"]), case["outcome"], case["seconds"])
                          for case in csv.DictReader(file, delimiter="\t")]
    for name, family in FAMILIES.items():
        write(folder, name, family())
        questions.append((folder, [f"{name}.smv", f"{name}.hq"], "holds", "60"))
    ratios = []
    table("problem", "default", "best engine", "its time", "ratio")
    for place, arguments, outcome, seconds in questions:
        default = tools.hypersafe(program, place, *arguments, "--timeout", seconds, "--memory", "8G", runs=1)
        if default.verdict == "unknown":
            row(Path(arguments[0]).stem, f"over {seconds} s", "-", "-", "-")
            continue
        agree(arguments[0], outcome, [default])
        engine, best = best_engine(program, place, arguments, default)
        if best.seconds > LONG_SECONDS:
            ratios.append(default.seconds / best.seconds)
        row(Path(arguments[0]).stem, default.time(), engine, best.time(), f"{default.seconds / best.seconds:.1f}")
    print(f"\nOn the {len(ratios)} rows whose best engine takes over {LONG_SECONDS} s: geometric mean {geometric_mean(ratios):.1f}")


def beside_generated_twins(program: Path, models: Path, designs: Path, folder: Path) -> None:
    """Both run in turns, and the medians count."""
    ratios = []
    table("design", "N", "verdict", "as written", "generated", "ratio")
    for name, both in SIZES.items():
        for variant, sizes in zip(("sound", "broken"), both):
            for size in map(str, sizes):
                subprocess.run([sys.executable, str(designs / "generate.py"), name, size, variant], cwd=folder, check=True)
                flaw = "TRUE" if variant == "broken" else "FALSE"
                twin = f"{name}_{size}_{variant}"
                commands = ([str(models / f"{name}.smv"), "-G", f"N={size}", "-G", f"FLAW={flaw}"], [f"{twin}.smv", f"{twin}.hq"])
                turns = [[tools.hypersafe(program, folder, *command, "--timeout", "60", runs=1) for command in commands] for _ in range(3)]
                ours, theirs = (sorted((turn[side] for turn in turns), key=lambda run: run.seconds)[1] for side in (0, 1))
                agree(twin, theirs.verdict, [ours])
                ratios.append(ours.seconds / theirs.seconds)
                row(name, size, ours.verdict, ours.time(), theirs.time(), f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean {geometric_mean(ratios):.2f}, at most {max(ratios):.2f}")


def reading_arrays(program: Path, folder: Path) -> None:
    """A spec that is not checked leaves only the reading."""
    sizes = (3000, 30000, 300000)
    table("array, used in", *(f"{size:,} elements" for size in sizes))
    for name, text in ARRAY_MODELS.items():
        (folder / "array.smv").write_text(f"MODULE main PARAMETER N := 2; TYPE cell := 0 .. N - 1; VAR a : array cell of boolean;\n{text}\nPSLSPEC always TRUE\n")
        runs = [tools.hypersafe(program, folder, "array.smv", "-G", f"N={size}") for size in sizes]
        agree(name, "unknown", runs)
        row(name, *(run.time() for run in runs))
