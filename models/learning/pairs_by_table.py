"""Parses the nested pairs of pairs_by_descent.py with a table and a counter. It lets a pair end after its colon."""

import sys

NEXT = {
    ("value", '"a"'): "done",
    ("value", "("): "key",
    ("key", '"a"'): "colon",
    ("colon", ":"): "value",
    ("value", ")"): "done",
    ("done", ")"): "done",
}


def is_valid(tokens: list[str]) -> bool:
    state, depth = "value", 0
    for token in tokens:
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth < 0 or (state, token) not in NEXT:
            return False
        state = NEXT[state, token]
    return state == "done" and depth == 0


for line in sys.stdin:
    print(1 if is_valid(line.split()) else 0, flush=True)
