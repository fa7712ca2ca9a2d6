"""Validates e-mail addresses like email_regex.py, or so its author thought: it lets a trailing dot through."""

import sys


def is_valid(address: str) -> bool:
    local, at, domain = address.partition("@")
    if not local or not at or not domain:
        return False
    label_length = 0
    for character in domain:
        if character.isalnum() and label_length < 63:
            label_length += 1
        elif character == "." and label_length > 0:
            label_length = 0
        else:
            return False
    return True


for line in sys.stdin:
    print(1 if is_valid(line.rstrip("\n").replace("\t", "")) else 0, flush=True)
