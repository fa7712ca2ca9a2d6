"""Parses nested pairs by recursive descent:  value = "a" | ( "a" : value )

A black box for `hypersafe learn`: each line holds tokens with tabs between them, and gets 1 or 0.
"""

import sys


def after_value(tokens: list[str]) -> list[str] | None:
    if tokens[:1] == ['"a"']:
        return tokens[1:]
    if tokens[:3] != ["(", '"a"', ":"]:
        return None
    rest = after_value(tokens[3:])
    return rest[1:] if rest and rest[0] == ")" else None


for line in sys.stdin:
    print(1 if after_value(line.split()) == [] else 0, flush=True)
