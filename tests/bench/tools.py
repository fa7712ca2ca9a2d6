"""Runs hypersafe and its peers, and measures whole processes."""
import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PEER_SECONDS = 120.0


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    verdict: str = "stopped"  # or holds, violated
    states: int = 0

    def time(self) -> str:
        return ("over " if self.verdict == "stopped" else "") + f"{self.seconds:.3g} s"


def timed(command: list[str], folder: Path, limit: float) -> Run:
    """GNU time starts the program, because a child of this script would inherit its peak memory."""
    started = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", "timeout", f"{limit:.1f}", *command],
                          cwd=folder, capture_output=True, text=True, check=False)
    return Run(time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024, done.stdout)


def hypersafe(program: Path, folder: Path, *arguments: str, runs: int = 3) -> Run:
    """The fastest of some runs."""
    best = min((timed([str(program), "check", "--json", *arguments], folder, 3600) for _ in range(runs)),
               key=lambda run: run.seconds)
    return with_result(best)


def on_ranks(count: int, program: Path, folder: Path, *arguments: str) -> Run:
    """The memory is that of the largest rank."""
    run = timed(["mpirun", "--allow-run-as-root", "--oversubscribe", "--quiet", "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
                 "-n", str(count), str(program), "check", "--distributed", "--json", *arguments], folder, 3600)
    return with_result(run)


def with_result(run: Run) -> Run:
    results = json.loads(run.output).get("results")
    if not results:
        run.verdict = "error"
        return run
    result = next((result for result in results if result["verdict"] != "holds"), results[0])
    run.verdict, run.states = result["verdict"], result["stats"]["states"]
    return run


def build(folder: Path, *commands: str) -> None:
    for command in commands:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def rumur(folder: Path, name: str, runs: int = 1) -> Run:
    build(folder,
          f"rumur --threads 2 --value-type int32_t --deadlock-detection off --set-capacity 268435456 -o r.c {name}.m",
          "gcc -O3 -march=native -std=c11 -mcx16 r.c -o r -lpthread")
    run = min((timed(["./r"], folder, PEER_SECONDS) for _ in range(runs)), key=lambda run: run.seconds)
    if found := re.search(r"(\d+) states, \d+ rules fired", run.output):
        run.verdict, run.states = "holds" if "No error found" in run.output else "violated", int(found[1])
    return run


def spin(folder: Path, name: str, limit: float) -> Run:
    build(folder, f"spin -o2 -a {name}.pml",
          "gcc -O2 -w -DBFS -DSAFETY -DNOFAIR -DNOCLAIM -DNOBOUNDCHECK -DNOREDUCE -DMEMLIM=16000 pan.c -o pan")
    return pan(folder, limit, "-m100000")


def spin_liveness(folder: Path, name: str) -> Run:
    build(folder, f"spin -o2 -a {name}.live.pml", "gcc -O2 -w -DNOFAIR -DNOBOUNDCHECK -DNOREDUCE -DMEMLIM=16000 pan.c -o pan")
    return pan(folder, PEER_SECONDS, "-a", "-m20000000")


def pan(folder: Path, limit: float, *options: str) -> Run:
    run = timed(["./pan", "-w24", *options], folder, limit)
    if "depth too small" not in run.output and run.seconds < limit and (found := re.search(r"errors: (\d+)", run.output)):
        run.verdict = "holds" if found[1] == "0" else "violated"
    return run


def by_hand(script: Path, folder: Path, arguments: list[str]) -> Run:
    run = timed([sys.executable, str(script), *arguments], folder, PEER_SECONDS)
    run.verdict = next((verdict for verdict in ("holds", "violated") if run.output.startswith(verdict)), "stopped")
    return run


def abc_pdr(folder: Path, circuit: str) -> Run:
    run = timed(["berkeley-abc", "-q", f"read {circuit}; scleanup; pdr"], folder, 30)
    run.verdict = "holds" if "Property proved" in run.output else "violated" if "asserted" in run.output else "stopped"
    return run
