"""The benchmark families. Each property holds, unless the family is made `broken`."""
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

Cases = list[tuple[str, str]]  # (guard, value); the last guard is TRUE


@dataclass
class Family:
    about: str
    copies: str                       # one letter per trace variable
    state: dict[str, tuple[int, Cases]]  # name -> (maximum, next value); every variable starts at 0
    inputs: dict[str, int]            # name -> maximum
    spec: str
    invariant: str                    # over name_A, name_B, ... and the monitor
    shared: tuple[str, ...] = ()      # inputs on which the copies agree
    monitor: dict[str, tuple[int, Cases]] = field(default_factory=dict)
    alive: str = "TRUE"               # false once the property can no longer fail
    response: tuple[str, str] | None = None  # whenever the first holds, the second follows


def light(n: int = 3000, broken: bool = False) -> Family:
    shortcut = [(f"timer = {n // 2} & press = 1", str(n))] if broken else []
    return Family(
        "A push-button light that turns green a fixed time after the press. Many thin BFS levels.",
        "AB",
        {"timer": (n, [(f"timer = {n}", "0"), *shortcut, ("timer > 0", "timer + 1"), ("TRUE", "press")])},
        {"press": 1},
        "((timer[A] = 0 & timer[B] = 0) U (timer[A] > 0 & timer[B] = 0))"
        f" -> ((timer[B] != {n}) W (timer[A] = {n}))",
        f"timer_B != {n} | timer_A = {n}",
        alive=f"timer_A != {n} & (timer_A > timer_B | timer_B = 0)")


def walk2(p: int = 1499, broken: bool = False) -> Family:
    total = 4 * p - 2 if broken else 2 * p - 1
    return Family(
        "Two scrambled walks that keep the same parity. Dense product, nothing to merge.",
        "AB",
        {"x": (2 * p - 1, [("TRUE", f"(x * 5 + jump * 734 + 1) mod {2 * p}")])},
        {"jump": 3},
        f"G (x[A] + x[B] != {total})", f"x_A + x_B != {total}", response=("x_A > x_B", "x_B mod 2 = 0"))


def walk3(p: int = 113, broken: bool = False) -> Family:
    total = 9 * p - 3 if broken else 3 * p + 1
    return Family(
        "Three scrambled walks that agree modulo 3. A dense 3-safety product.",
        "ABC",
        {"x": (3 * p - 1, [("TRUE", f"(x * 7 + jump * 93 + 1) mod {3 * p}")])},
        {"jump": 1},
        f"G (x[A] + x[B] + x[C] != {total})", f"x_A + x_B + x_C != {total}")


def kernel(m: int = 89, broken: bool = False) -> Family:
    unrestored = [(f"slot = 5 & acc = {m - 1} & saved = {m - 2}", "acc")] if broken else []
    return Family(
        "A public and a secret task share one register under time slicing. Noninterference.",
        "AB",
        {"slot": (5, [("TRUE", "(slot + 1) mod 6")]),
         "acc": (m - 1, [*unrestored, ("slot < 2", f"(acc * 3 + pub) mod {m}"),
                         ("slot = 3 | slot = 4", f"(acc * 5 + sec) mod {m}"), ("TRUE", "saved")]),
         "saved": (m - 1, [("slot = 2 | slot = 5", "acc"), ("TRUE", "saved")])},
        {"pub": 2, "sec": 2},
        "(slot[A] <= 2 -> acc[A] = acc[B]) W (pub[A] != pub[B])",
        "slot_A > 2 | acc_A = acc_B", shared=("pub",), response=("acc_A != acc_B", "acc_A = acc_B"))


def sensor(m: int = 70001, broken: bool = False) -> Family:
    most = 6 if broken else 7
    gap = "(pos{0} + drift{0}) - (pos{1} + drift{1}) <= " + str(most)
    return Family(
        "A drifting sensor stays close across runs with equal commands. Large model, sparse product.",
        "AB",
        {"pos": (m - 1, [("TRUE", f"(pos * 3 + cmd) mod {m}")]),
         "drift": (7, [("noise = 1 & drift < 7", "drift + 1"), ("noise = 0 & drift > 0", "drift - 1"),
                       ("TRUE", "drift")])},
        {"cmd": 2, "noise": 1},
        f"({gap.format('[A]', '[B]')} & {gap.format('[B]', '[A]')}) W (cmd[A] != cmd[B])",
        f"pos_A + drift_A <= pos_B + drift_B + {most} & pos_B + drift_B <= pos_A + drift_A + {most}",
        shared=("cmd",))


def diners(n: int = 12, broken: bool = False) -> Family:
    state = {}
    for i in range(n):  # 0 thinks, 1 is hungry, 2 holds the left fork, 3 eats
        me, left, right = f"p{i}", f"p{(i - 1) % n}", f"p{(i + 1) % n}"
        fork_is_free = f"{right} != 2" if broken and i == 0 else f"{right} < 2"
        state[me] = (3, [(f"turn != {i}", me), (f"{me} = 0", "1"), (f"{me} = 1 & {left} != 3", "2"),
                         (f"{me} = 2 & {fork_is_free}", "3"), (f"{me} = 3", "0"), ("TRUE", me)])
    apart = " & ".join(f"(p{i}@ != 3 | p{(i + 1) % n}@ != 3)" for i in range(n))
    return Family("Dining philosophers: neighbours never eat together. One trace, raw state generation.",
                  "A", state, {"turn": n - 1}, f"G ({apart.replace('@', '[A]')})", apart.replace("@", "_A"))


def cache(n: int = 53, broken: bool = False) -> Family:
    state: dict[str, tuple[int, Cases]] = {"domain": (1, [("TRUE", "1 - domain")])}
    hits = []
    for domain, name in enumerate(("pub", "sec")):  # each has two ways, the most recently used first
        address = f"({name}_new + {name} + {n - 1}) mod {n}"
        state[f"{name}_new"] = (n - 1, [(f"domain = {domain}", address), ("TRUE", f"{name}_new")])
        state[f"{name}_old"] = (n - 1, [(f"domain = {domain} & {address} != {name}_new", f"{name}_new"),
                                        ("TRUE", f"{name}_old")])
        ways = [f"{name}_new", f"{name}_old", *(["sec_old"] if broken else [])]
        hits += [(f"domain = {domain} & {address} = {way}", "1") for way in ways]
    state["hit"] = (1, [*hits, ("TRUE", "0")])
    return Family(
        "A cache whose ways are split between a public and a secret domain. The public hits reveal nothing.",
        "AB", state, {"pub": 2, "sec": 2},
        "G same(pub)[A, B] -> G (domain[A] = 1 -> hit[A] = hit[B])", "domain_A = 0 | hit_A = hit_B", shared=("pub",))


def meter(m: int = 23, broken: bool = False) -> Family:
    pairs = list(itertools.combinations("ABCD", 2))
    return Family(
        "A meter reports a public tariff plus one of three bands of a private load. Of four runs, two look alike.",
        "ABCD",
        {"tariff": (m - 1, [("TRUE", f"(tariff * 2 + change) mod {m}")]),
         "load": (11, [("usage = 1 & load < 11", "load + 1"), ("usage = 0 & load > 0", "load - 1"), ("TRUE", "load")]),
         "report": (m + 3, [("TRUE", f"tariff + load / {3 if broken else 4}")])},
        {"change": 1, "usage": 1},
        "G same(change)[A, B, C, D] -> G (" + " | ".join(f"report[{a}] = report[{b}]" for a, b in pairs) + ")",
        " | ".join(f"report_{a} = report_{b}" for a, b in pairs), shared=("change",))


FAMILIES: dict[str, Callable[..., Family]] = {
    f.__name__: f for f in (light, walk2, walk3, kernel, sensor, diners, cache, meter)}


SILENT_SPEC = "forall A at (print). forall B at (print). G same(pub)[A, B] -> G same(out)[A, B]\n"


def silent_model(n: int) -> str:
    """Prints a public value after a secret number of steps, up to n. The peers cannot ask about that."""
    return f"""MODULE main
IVAR pub : 0..1; sec : 0..2;
VAR wait : 0..{n}; out : 0..30;
DEFINE print := wait = 0;
ASSIGN
  init(wait) := 0; next(wait) := print ? {n} / (sec + 1) : max(wait - 1 - sec, 0);
  init(out) := 0; next(out) := print ? (out * 3 + pub) mod 31 : out;
"""


TABLE_FORMS = {"`case`": ("ASSIGN next(x) := case", "x = {0} : {1};", "esac;"),
               "guarded `TRANS`": ("", "TRANS x = {0} -> next(x) = {1}", "")}


def table_model(form: str, arms: int) -> str:
    """A counter with an arm for each value. The counterexample takes them all."""
    start, arm, end = TABLE_FORMS[form]
    return "\n".join([f"MODULE main VAR x : 0..{arms - 1}; INIT x = 0", start,
                      *(arm.format(x, (x + 1) % arms) for x in range(arms)), end, f"INVARSPEC x != {arms - 1}\n"])
