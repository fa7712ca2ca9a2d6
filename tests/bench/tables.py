"""Prints results in Markdown, and ends the benchmark at a wrong verdict."""
import sys
from collections.abc import Iterable

from tools import Run


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def agree(name: str, expected: str, runs: Iterable[Run]) -> None:
    if wrong := [run.verdict for run in runs if run.verdict not in (expected, "stopped")]:
        sys.exit(f"{name}: {wrong[0]}, but it should be {expected}")
