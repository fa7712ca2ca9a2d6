"""A login that takes care to refuse every wrong guess in the same words, but locks only accounts that exist.

A black box for `hypersafe learn --kind mealy`: each line is a session, with tabs between its inputs, and gets a line
with a reply to each. The inputs are the names `alice` (who has an account) and `nobody`, a wrong `guess`, and alice's
`password`. With --lock-all, a name without an account is locked too.
"""

import sys

MOST_TRIES = 3
LOCKS_ALL = "--lock-all" in sys.argv


class Session:
    def __init__(self) -> None:
        self.name = ""
        self.failures = 0
        self.is_in = False

    def reply(self, message: str) -> str:
        if self.is_in:
            return "welcome"
        if self.failures == MOST_TRIES:
            return "locked"
        if message in ("alice", "nobody"):
            self.name = self.name or message
            return "prompt"
        if not self.name:
            return "who"
        if self.name == "alice" and message == "password":
            self.is_in = True
            return "welcome"
        if self.name == "alice" or LOCKS_ALL:
            self.failures += 1
        return "locked" if self.failures == MOST_TRIES else "refused"


for line in sys.stdin:
    session = Session()
    print("\t".join(session.reply(message) for message in line.split()), flush=True)
