"""Runs NuSMV and hypersafe on the specs of SMV files, with the same time for each."""
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

import tools

SECONDS = 10
# Batch mode would also check PSL, and print counterexamples that take long to find.
COMMANDS = "set on_failure_script_quits\nset counter_examples 0\ngo\ncheck_ctlspec\ncheck_compute\ncheck_ltlspec\ncheck_invar\nquit\n"


def by_nusmv(program: Path, file: Path) -> tuple[tools.Run, Counter[str]]:
    """NuSMV takes the specs in an order of its own, so its answers are only counted."""
    with tempfile.NamedTemporaryFile("w") as commands:
        commands.write(COMMANDS)
        commands.flush()
        run = tools.timed(["stdbuf", "-oL", str(program), "-source", commands.name, file.name], file.parent, SECONDS)
    answers = Counter(re.findall(r"^-- (?:specification|invariant|the result of) .* is (\w+)$", run.output, re.MULTILINE))
    if run.seconds < SECONDS:
        run.verdict = "answered" if answers else "no spec"
    return run, answers


def by_hypersafe(program: Path, file: Path) -> tuple[tools.Run, Counter[str]]:
    command = [str(program), "check", "--json", "--deadlock", "ignore", "--timeout", str(SECONDS), file.name]
    run = tools.timed(command, file.parent, 2 * SECONDS)
    results = [result for result in json.loads(run.output).get("results", []) if result["reason"] != "unsupported"]
    words = {"holds": "true", "violated": "false"}
    answers = Counter(str(result.get("value", words[result["verdict"]])) for result in results if result["verdict"] in words)
    if sum(answers.values()) == len(results):
        run.verdict = "answered" if answers else "no spec"
    return run, answers
