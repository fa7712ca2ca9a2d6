"""Measures hypersafe beside its peers, checks that the verdicts agree, and prints tables in Markdown."""
import argparse
import csv
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import chart
import courses
import realistic
import tools
from families import FAMILIES, SILENT_SPEC, TABLE_FORMS, silent_model, table_model
from generate import write
from tables import agree, row, table
from tools import Run

ROOT = Path(__file__).resolve().parents[2]
HEADLINE = ("light", "walk2", "walk3", "kernel", "sensor")
# Sizes whose products are in a ratio of about ten.
GROWTH = {"light": (9000, 28460), "walk2": (4999, 15803), "walk3": (331, 719), "kernel": (131, 283),
          "sensor": (150001, 1500007), "diners": (13, 15), "cache": (97, 307), "meter": (197, 1973)}
# For the parts that count states: at large sizes another engine may win.
EXPLICIT = ("--engine", "explicit")
LARGEST = ("walk2", 70717)
SPARSE = ("kernel", 401)
METHODS = ("lock5.smv lock_symmetry.hq", "stack3.smv stack3_atomic.smv stack_refines.hq", "cryptographers11.smv anonymity.hq",
           "small.smv three_trace_liveness.hq --deadlock ignore", "lift.smv")
ARMS = (2500, 10000, 40000)


class Benchmark:
    def __init__(self, program: Path, folder: Path, families: list[str], chart_file: Path | None,
                 baseline: Path | None, designs: Path | None, by_hand: Path | None, nusmv: Path | None,
                 smv_files: list[Path], problems: Path | None) -> None:
        self.program, self.folder, self.families, self.chart_file = program, folder, families, chart_file
        self.baseline_program, self.designs, self.by_hand = baseline, designs, by_hand
        self.nusmv_program, self.smv_files, self.problems = nusmv, smv_files, problems

    def ours(self, name: str, *options: str, size: int | None = None, broken: bool = False, runs: int = 3) -> Run:
        write(self.folder, name, FAMILIES[name](*([size] if size else []), broken=broken))
        run = tools.hypersafe(self.program, self.folder, f"{name}.smv", f"{name}.hq", *options, runs=runs)
        agree(name, "violated" if broken else "holds", [run])
        return run

    def peers(self) -> None:
        """SPIN is stopped once it is slower than Rumur, since only the faster peer counts."""
        times, ratios = {}, {}
        table("family", "hypersafe", "Rumur", "SPIN", "times faster", "memory", "Rumur's", "`--no-reduce`",
              "times faster", "its states", "Rumur's")
        for name in self.families:
            ours, plain = self.ours(name, runs=5), self.ours(name, "--no-reduce", *EXPLICIT)
            rumur = tools.rumur(self.folder, name)
            spin = tools.spin(self.folder, name, rumur.seconds + 1)
            agree(name, "holds", [rumur, spin])
            times[name] = {"hypersafe": ours, "Rumur": rumur, "SPIN": spin}
            peer = min(rumur.seconds, spin.seconds)
            ratios[name] = peer / ours.seconds
            row(name, ours.time(), rumur.time(), spin.time(), f"{ratios[name]:.0f}", f"{ours.megabytes:.0f} MB",
                f"{rumur.megabytes:.0f} MB", plain.time(), f"{peer / plain.seconds:.0f}", f"{plain.states:,}",
                f"{rumur.states:,}")
        if set(HEADLINE) <= set(ratios):
            print(f"\nGeometric mean over {', '.join(HEADLINE)}: {geometric_mean(ratios[n] for n in HEADLINE):.0f}")
        if self.chart_file:
            self.chart_file.write_text(chart.bars(times))

    def schedule(self) -> None:
        if self.problems is None:
            print("\nschedule: skipped, because --problems is not given")
            return
        realistic.default_beside_best_engine(self.program, self.problems, self.folder)

    def rumur(self) -> None:
        if self.problems is None:
            print("\nrumur: skipped, because --problems is not given")
            return
        realistic.beside_rumur(self.program, self.problems / "designs", self.folder)

    def generated(self) -> None:
        if self.problems is None:
            print("\ngenerated: skipped, because --problems is not given")
            return
        realistic.beside_generated_twins(self.program, ROOT / "models/designs", self.problems / "designs", self.folder)

    def arrays(self) -> None:
        realistic.reading_arrays(self.program, self.folder)

    def in_turns(self, folder: Path, arguments: list[str], turns: int) -> list[Run]:
        """Runs the program and the baseline in turns, so that a change in the machine's load meets both.

        Where an engine wins from the background, a time jumps by a second with each further turn that it needs. The
        best time would be a matter of luck, so this gives the medians.
        """
        assert self.baseline_program is not None
        # Whichever runs first may pay for memory that the machine has to fetch, so the order alternates.
        runs = [[tools.hypersafe(program, folder, *arguments, runs=1)
                 for program in (self.program, self.baseline_program)[::order]][::order]
                for order in ((-1 if turn % 2 else 1) for turn in range(turns))]
        return [sorted((turn[side] for turn in runs), key=lambda run: run.seconds)[turns // 2] for side in (0, 1)]

    def baseline(self) -> None:
        if self.baseline_program is None:
            print("\nbaseline: skipped, because --baseline is not given")
            return
        table("family", "hypersafe", "baseline", "ratio")
        for name in self.families:
            for size, turns in [(None, 15), *([(GROWTH[name][1], 7)] if name in GROWTH else [])]:
                write(self.folder, name, FAMILIES[name](*([size] if size else [])))
                ours, theirs = self.in_turns(self.folder, [f"{name}.smv", f"{name}.hq"], turns)
                agree(name, "holds", [ours, theirs])
                row(f"{name}={size}" if size else name, ours.time(), theirs.time(), f"{ours.seconds / theirs.seconds:.2f}")

    def methods(self) -> None:
        """Lassos and alternation, beside an earlier build."""
        if self.baseline_program is None:
            print("\nmethods: skipped, because --baseline is not given")
            return
        ratios = []
        table("problem", "hypersafe", "baseline", "times faster", "memory", "the baseline's", "2 threads against 1")
        for arguments in (line.split() for line in METHODS):
            ours, alone = (tools.hypersafe(self.program, ROOT / "tests/bench/methods", *arguments, *EXPLICIT, *threads, runs=2)
                           for threads in ((), ("--threads", "1")))
            theirs = tools.hypersafe(self.baseline_program, ROOT / "tests/bench/methods", *arguments, *EXPLICIT, runs=1)
            agree(arguments[0], "holds", [ours, alone, theirs])
            ratios.append(theirs.seconds / ours.seconds)
            row(arguments[0], ours.time(), theirs.time(), f"{ratios[-1]:.1f}", f"{ours.megabytes:.0f} MB",
                f"{theirs.megabytes:.0f} MB", f"{alone.seconds / ours.seconds:.2f}")
        print(f"\nGeometric mean: {geometric_mean(ratios):.1f}")

    def lassos(self) -> None:
        table("family", "product states", "hypersafe", "SPIN", "times faster", "memory", "SPIN's")
        for name in (name for name in self.families if FAMILIES[name]().response):
            write(self.folder, name, FAMILIES[name]())
            ours = tools.hypersafe(self.program, self.folder, f"{name}.smv", f"{name}.live.hq", *EXPLICIT)
            spin = tools.spin_liveness(self.folder, name)
            agree(name, "holds", [ours, spin])
            row(name, f"{ours.states:,}", ours.time(), spin.time(), f"{spin.seconds / ours.seconds:.0f}",
                f"{ours.megabytes:.0f} MB", f"{spin.megabytes:.0f} MB")

    def text(self) -> None:
        table("form", *(f"{arms:,} arms" for arms in ARMS))
        for form in TABLE_FORMS:
            runs = []
            for arms in ARMS:
                (self.folder / "table.smv").write_text(table_model(form, arms))
                runs.append(tools.hypersafe(self.program, self.folder, "table.smv", *EXPLICIT, runs=2))
            agree(form, "violated", runs)
            row(form, *(run.time() for run in runs))

    def twins(self) -> None:
        table("violated twin", "hypersafe", "Rumur", "SPIN")
        for name in self.families:
            runs = [self.ours(name, broken=True), tools.rumur(self.folder, name, runs=3)]
            runs.append(tools.spin(self.folder, name, runs[1].seconds + 5))
            agree(name, "violated", runs)
            row(name, *(run.time() for run in runs))

    def growth(self) -> None:
        table("family", "states", "time", "memory", "more states", "more time", "more memory", "1 thread", "2 against 1")
        for name in (name for name in self.families if name in GROWTH):
            small, large = (self.ours(name, *EXPLICIT, "--threads", "2", size=size, runs=2) for size in GROWTH[name])
            alone = self.ours(name, *EXPLICIT, "--threads", "1", size=GROWTH[name][1], runs=1)
            row(f"{name}={GROWTH[name][1]}", f"{large.states:,}", large.time(), f"{large.megabytes:.0f} MB",
                *(f"{ratio:.1f}" for ratio in (large.states / small.states, large.seconds / small.seconds,
                                               large.megabytes / small.megabytes)),
                alone.time(), f"{alone.seconds / large.seconds:.2f}")

    def silence(self) -> None:
        table("most silent steps", "states of the model", "time", "more time", "memory")
        (self.folder / "silent.hq").write_text(SILENT_SPEC)
        before = 0.0
        for steps in (1000, 10000, 100000):
            (self.folder / "silent.smv").write_text(silent_model(steps))
            run = tools.hypersafe(self.program, self.folder, "silent.smv", "silent.hq", runs=3)
            agree("silent", "holds", [run])
            row(f"{steps:,}", f"{json.loads(run.output)['results'][0]['stats']['model_states']:,}", run.time(),
                f"{run.seconds / before:.1f}" if before else "", f"{run.megabytes:.0f} MB")
            before = run.seconds

    def extremes(self) -> None:
        table("case", "states stored", "time", "memory")
        light = tools.hypersafe(self.program, ROOT, "models/traffic_light.smv", "specs/earlier_press.hq", runs=9)
        largest = self.ours(LARGEST[0], *EXPLICIT, size=LARGEST[1], runs=1)
        for name, run in (("traffic light", light), ("=".join(map(str, LARGEST)), largest)):
            row(name, f"{run.states:,}", run.time(), f"{run.megabytes:.0f} MB")

    def ranks(self) -> None:
        name, size = SPARSE
        alone = self.ours(name, *EXPLICIT, "--threads", "1", size=size, runs=2)
        cap = f"{alone.megabytes / 2:.0f}M"
        arguments = (f"{name}.smv", f"{name}.hq", "--threads", "1", "--memory")
        table("one-thread processes", "time", "times faster", "peak memory of each", "share", "bytes per state", f"under `--memory {cap}`")
        for count in (1, 2, 4):
            run = alone if count == 1 else min((tools.on_ranks(count, self.program, self.folder, *arguments, "1T") for _ in range(2)),
                                               key=lambda run: run.seconds)
            agree(name, "holds", [run])
            row(count, run.time(), f"{alone.seconds / run.seconds:.2f}", f"{run.megabytes:.0f} MB", f"{run.megabytes / alone.megabytes:.0%}",
                f"{count * run.megabytes * 2**20 / run.states:.1f}", tools.on_ranks(count, self.program, self.folder, *arguments, cap).verdict)
        print(f"\n{name}={size}: {alone.states:,} states, {json.loads(alone.output)['results'][0]['stats']['transitions']:,} transitions")

    def autohyper(self) -> None:
        corpus, cases = corpus_table("hyperltl")
        ratios, slowest = [], (0.0, "")
        for case in (case for case in cases if case["dialect"] != "autohyper-old"):
            run = tools.hypersafe(self.program, corpus, *case["models"].split(), case["spec"], runs=1)
            agree(case["name"], case["verdict"], [run])
            slowest = max(slowest, (run.seconds, case["name"]))
            if case["autohyper_cpu_s"] != "NA" and (recorded := float(case["autohyper_cpu_s"].lstrip(">"))) > 2:
                ratios.append(recorded / run.seconds)
        table("rows over 2 s", "times faster, geometric mean", "least", "our slowest of all rows")
        row(len(ratios), f"{geometric_mean(ratios):.0f}", f"{min(ratios):.0f}", f"{slowest[1]}, {slowest[0]:.2f} s")

    def circuits(self) -> None:
        corpus, cases = corpus_table("circuits")
        ratios = []
        table("circuit", "explicit engine", "ABC `pdr`", "times faster")
        for case in cases:
            if case["verdict"] != "holds" or case["explicit"] != "yes" or not case["name"].startswith(("bakery", "ham")):
                continue
            files = [str(corpus / case["model"]), str(corpus / case["spec"])]
            subprocess.run([self.program, "compose", *files, "-o", self.folder / "product.aig"], check=True)
            ours = tools.hypersafe(self.program, self.folder, *files, "--engine", "explicit")
            theirs = tools.abc_pdr(self.folder, "product.aig")
            agree(case["name"], "holds", [ours, theirs])
            ratios.append(theirs.seconds / ours.seconds)
            row(case["name"], ours.time(), theirs.time(), f"{ratios[-1]:.1f}")
        print(f"\nGeometric mean: {geometric_mean(ratios):.0f}")

    def cores(self) -> None:
        """Leak questions on real designs, beside a script that builds the miter by hand for Yosys and ABC."""
        if self.designs is None or self.by_hand is None:
            print("\ncores: skipped, because --designs or --by-hand is not given")
            return
        ratios = []
        table("question", "verdict", "steps", "hypersafe", "by hand", "times faster", "method")
        for case in corpus_table("rtl")[1]:
            folder, arguments = self.designs / case["repo"], shlex.split(case["arguments"])
            ours = tools.hypersafe(self.program, folder, *arguments, runs=1)
            theirs = tools.by_hand(self.by_hand, folder, arguments)
            agree(case["name"], case["verdict"], [ours, theirs])
            result = json.loads(ours.output)["results"][0]
            steps = str(len(result["traces"]["A"])) if result["traces"] else "-"
            if case["shortest_length"] != "-" and (steps != case["shortest_length"] or not result["shortest"]):
                sys.exit(f"{case['name']}: {steps} steps, but the shortest has {case['shortest_length']}")
            if theirs.seconds > 2:
                ratios.append(theirs.seconds / ours.seconds)
            row(case["name"], ours.verdict, steps, ours.time(), theirs.time(), f"{theirs.seconds / ours.seconds:.1f}", result["method"])
        print(f"\nOn the {len(ratios)} rows that take the script over 2 s: geometric mean {geometric_mean(ratios):.1f},"
              f" least {min(ratios):.1f}")

    def designs_beside_baseline(self) -> None:
        """The questions of both tables of real designs that need no further feature, as medians of three runs."""
        if self.designs is None or self.baseline_program is None:
            print("\ndesigns_beside_baseline: skipped, because --designs or --baseline is not given")
            return
        ratios = []
        table("question", "verdict", "hypersafe", "memory", "baseline", "its memory", "its verdict", "times faster")
        audits = [case for case in corpus_table("rtl", "audits.tsv")[1] if case["needs"] in ("-", "names", "reading")]
        for case in corpus_table("rtl")[1] + audits:
            ours, theirs = self.in_turns(self.designs / case["repo"], [*shlex.split(case["arguments"]), "--timeout", "60"], 3)
            agree(case["name"], case["verdict"], [ours] if ours.verdict != "error" else [])
            is_comparable = ours.verdict == case["verdict"] and theirs.verdict in (case["verdict"], "unknown")
            if is_comparable and theirs.seconds > 2:
                ratios.append(theirs.seconds / ours.seconds)
            row(case["name"], ours.verdict, ours.time(), f"{ours.megabytes:.0f} MB", theirs.time(), f"{theirs.megabytes:.0f} MB",
                theirs.verdict, f"{theirs.seconds / ours.seconds:.1f}" if is_comparable else "-")
        print(f"\nOn the {len(ratios)} rows that take the baseline over 2 s: geometric mean {geometric_mean(ratios):.1f},"
              f" least {min(ratios):.1f}")

    def nusmv(self) -> None:
        """Lists only the files on which a tool takes over half a second."""
        if self.nusmv_program is None:
            print("\nnusmv: skipped, because --nusmv is not given")
            return
        ours_whole, theirs_whole, missed = 0, 0, []
        table("file", "hypersafe", "specs answered", "NuSMV", "specs answered")
        for file in sorted(file for path in self.smv_files for file in ([path] if path.is_file() else path.rglob("*.smv"))):
            ours, our_answers = courses.by_hypersafe(self.program, file)
            theirs, their_answers = courses.by_nusmv(self.nusmv_program, file)
            ours_whole += ours.verdict == "answered"
            theirs_whole += theirs.verdict == "answered"
            if their_answers - our_answers:
                missed.append(str(file))
            if max(ours.seconds, theirs.seconds) > 0.5 or file in self.smv_files:
                row(f"{file.parent.name}/{file.name}", ours.time(), our_answers.total(), theirs.time(), their_answers.total())
        print(f"\nFiles answered in full: hypersafe {ours_whole}, NuSMV {theirs_whole}. With an answer of NuSMV's alone: {missed}")


def corpus_table(kind: str, name: str = "expected.tsv") -> tuple[Path, list[dict[str, str]]]:
    folder = Path(os.environ["HYPERSAFE_CORPUS"]).resolve() / kind
    with open(folder / name, encoding="utf-8") as file:
        return folder, list(csv.DictReader(file, delimiter="\t"))


def main() -> None:
    parts = ["rumur", "schedule", "generated", "arrays", "peers", "baseline", "methods", "lassos", "twins", "growth", "text", "silence",
             "extremes", "ranks", "autohyper", "circuits", "cores", "designs_beside_baseline", "nusmv"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/hypersafe")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--families", nargs="+", choices=list(FAMILIES), default=list(FAMILIES))
    parser.add_argument("--chart", type=Path, help="write the times of the peers part as SVG")
    parser.add_argument("--baseline", type=lambda path: Path(path).resolve(), help="an earlier build to compare with")
    parser.add_argument("--designs", type=Path, help="a folder with the repositories of corpus/rtl, as OWNER/NAME")
    parser.add_argument("--by-hand", type=lambda path: Path(path).resolve(), help="the script miter_by_hand.py")
    parser.add_argument("--nusmv", type=lambda path: Path(path).resolve(), help="the program NuSMV")
    parser.add_argument("--smv", type=lambda path: Path(path).resolve(), nargs="+", default=[], help="files and folders for it")
    parser.add_argument("--problems", type=lambda path: Path(path).resolve(), help="a folder with designs/ and methods/")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.program.resolve(), Path(folder), arguments.families, arguments.chart,
                              arguments.baseline, arguments.designs, arguments.by_hand, arguments.nusmv, arguments.smv,
                              arguments.problems)
        for part in arguments.parts:
            if part in ("autohyper", "circuits", "cores", "designs_beside_baseline") and "HYPERSAFE_CORPUS" not in os.environ:
                print(f"\n{part}: skipped, because HYPERSAFE_CORPUS is not set")
            else:
                getattr(benchmark, part)()


if __name__ == "__main__":
    main()
