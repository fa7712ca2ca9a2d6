#!/usr/bin/env python3
"""Writes benchmark families as a model and a spec, and composed by hand for SPIN and Rumur.

usage: generate.py FOLDER [FAMILY[=SIZE] ...]

The peers get what an expert would write: one atomic step per tuple of inputs, public inputs shared
between the copies, a hand-made monitor, and no successor once the property can no longer fail.
"""
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from families import FAMILIES, Cases, Family


def rename(text: str, names: dict[str, str]) -> str:
    return re.sub(r"[A-Za-z_]\w*", lambda m: names.get(m[0], m[0]), text)


def input_of(f: Family, name: str, copy: str) -> str:
    return name if name in f.shared else f"{name}_{copy}"


def composed(f: Family) -> tuple[dict[str, tuple[int, Cases]], dict[str, int]]:
    """The state variables and inputs of the k-fold product."""
    state = dict(f.monitor)
    inputs: dict[str, int] = {}
    for c in f.copies:
        names = {v: f"{v}_{c}" for v in f.state} | {i: input_of(f, i, c) for i in f.inputs}
        inputs |= {names[i]: top for i, top in f.inputs.items()}
        for v, (top, cases) in f.state.items():
            state[names[v]] = (top, [(rename(g, names), rename(e, names)) for g, e in cases])
    return state, inputs


def steps(f: Family) -> Iterator[dict[str, Cases]]:
    """For each tuple of inputs, the assignments that can change something, guards on inputs decided."""
    state, inputs = composed(f)
    for values in itertools.product(*(range(top + 1) for top in inputs.values())):
        fixed = dict(zip(inputs, map(str, values)))
        step = {}
        for v, (_, cases) in state.items():
            kept = []
            for guard, value in ((rename(g, fixed), rename(e, fixed)) for g, e in cases):
                if m := re.fullmatch(r"(\d+) != (\d+)", guard):
                    if m[1] == m[2]:
                        continue
                    guard = "TRUE"
                kept.append((guard, value))
                if guard == "TRUE":
                    break
            if kept != [("TRUE", v)]:
                step[v] = kept
        yield step


def smv(about: str, state: dict[str, tuple[int, Cases]], inputs: dict[str, int]) -> str:
    out = [f"-- {about}", "MODULE main", "IVAR", *(f"  {i} : 0..{top};" for i, top in inputs.items()),
           "VAR", *(f"  {v} : 0..{top};" for v, (top, _) in state.items()), "ASSIGN"]
    for v, (_, cases) in state.items():
        arms = "".join(f"    {g} : {e};\n" for g, e in cases)
        out += [f"  init({v}) := 0;", f"  next({v}) := " + (f"case\n{arms}  esac;" if cases[1:] else f"{cases[0][1]};")]
    return "\n".join(out) + "\n"


def nested(cases: Cases, form: str) -> str:
    (guard, value), *rest = cases
    return form.format(guard, value, nested(rest, form)) if rest else value


def promela(f: Family, is_live: bool = False) -> str:
    def c(text: str) -> str:
        text = re.sub(r"(?<![<>!])=", "==", text).replace("&", "&&").replace("|", "||")
        return text.replace("mod", "%").replace("TRUE", "1")
    state, _ = composed(f)
    now = {v: f"now.{v}" for v in state}
    out = ["/* translate with spin -o2 -a: variables read only from C must stay in the state */"]
    out += [f"{'byte' if top < 256 else 'short' if top < 32768 else 'int'} {v};" for v, (top, _) in state.items()]
    out += ["active proctype product() {", "end: do"]
    for step in steps(f):
        body = [f"int n_{v} = {rename(c(nested(cases, '({} ? {} : {})')), now)};" for v, cases in step.items()]
        body += [f"now.{v} = n_{v};" for v in step]
        check = "" if is_live else f"; assert({c(f.invariant)})"
        out.append(f"  :: d_step {{ {c(f.alive)} -> c_code {{ {' '.join(body)} }}{check} }}")
    out.append("od }")
    if is_live and f.response:
        out.append(f"ltl response {{ [] (({c(f.response[0])}) -> <> ({c(f.response[1])})) }}")
    return "\n".join(out) + "\n"


def murphi(f: Family) -> str:
    def m(text: str) -> str:
        return text.replace("mod", "%").replace("TRUE", "true")
    state, _ = composed(f)
    out = ["var", *(f"  {v}: 0..{top};" for v, (top, _) in state.items()),
           "startstate begin " + " ".join(f"{v} := 0;" for v in state) + " end;"]
    for step in steps(f):
        local = " ".join(f"n_{v}: 0..{state[v][0]};" for v in step)
        body = [f"n_{v} := {m(nested(cases, '(({}) ? ({}) : {})'))};" for v, cases in step.items()]
        body += [f"{v} := n_{v};" for v in step]
        out.append(f"rule {m(f.alive)} ==> var {local} begin {' '.join(body)} end;")
    return "\n".join(out + [f"invariant {m(f.invariant)};"]) + "\n"


def write(folder: Path, name: str, f: Family) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    prefix = " ".join(f"forall {c}." for c in f.copies)
    texts = {"smv": smv(f.about, f.state, f.inputs), "hq": f"{prefix}\n{f.spec}\n", "pml": promela(f), "m": murphi(f)}
    if f.response:
        trigger, answer = (re.sub(r"_([A-D])\b", r"[\1]", text) for text in f.response)
        premise = f"G same({', '.join(f.shared)})[{', '.join(f.copies)}] -> " if f.shared else ""
        texts |= {"live.hq": f"{prefix}\n{premise}G ({trigger} -> F {answer})\n", "live.pml": promela(f, True)}
    for suffix, text in texts.items():
        (folder / f"{name}.{suffix}").write_text(text)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for request in sys.argv[2:] or FAMILIES:
        name, *size = request.split("=")
        write(Path(sys.argv[1]), name, FAMILIES[name](*map(int, size)))
        write(Path(sys.argv[1]), f"{name}_broken", FAMILIES[name](*map(int, size), broken=True))
