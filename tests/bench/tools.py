"""Runs hypersafe and its peers, and measures whole processes."""
import json
import re
import subprocess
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
    result = json.loads(best.output)["results"][0]
    best.verdict, best.states = result["verdict"], result["stats"]["states"]
    return best


def build(folder: Path, *commands: str) -> None:
    for command in commands:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def rumur(folder: Path, name: str) -> Run:
    build(folder,
          f"rumur --threads 2 --value-type int32_t --deadlock-detection off --set-capacity 268435456 -o r.c {name}.m",
          "gcc -O3 -march=native -std=c11 -mcx16 r.c -o r -lpthread")
    run = timed(["./r"], folder, PEER_SECONDS)
    if found := re.search(r"(\d+) states, \d+ rules fired", run.output):
        run.verdict, run.states = "holds" if "No error found" in run.output else "violated", int(found[1])
    return run


def spin(folder: Path, name: str, limit: float) -> Run:
    build(folder, f"spin -o2 -a {name}.pml",
          "gcc -O2 -w -DBFS -DSAFETY -DNOFAIR -DNOCLAIM -DNOBOUNDCHECK -DNOREDUCE -DMEMLIM=16000 pan.c -o pan")
    run = timed(["./pan", "-w24", "-m100000"], folder, limit)
    if run.seconds < limit and (found := re.search(r"errors: (\d+)", run.output)):
        run.verdict = "holds" if found[1] == "0" else "violated"
    return run


def abc_pdr(folder: Path, circuit: str) -> Run:
    run = timed(["berkeley-abc", "-q", f"read {circuit}; scleanup; pdr"], folder, 30)
    run.verdict = "holds" if "Property proved" in run.output else "violated" if "asserted" in run.output else "stopped"
    return run
