"""Validates e-mail addresses with a regular expression, by the rules of HTML's <input type="email">.

A black box for `hypersafe learn`: each line is an address with tabs between its characters, and gets 1 or 0.
"""

import re
import sys

LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
ADDRESS = re.compile(rf"[a-z0-9.!#$%&'*+/=?^_`{{|}}~-]+@{LABEL}(?:\.{LABEL})*", re.IGNORECASE)

for line in sys.stdin:
    address = line.rstrip("\n").replace("\t", "")
    print(1 if ADDRESS.fullmatch(address) else 0, flush=True)
