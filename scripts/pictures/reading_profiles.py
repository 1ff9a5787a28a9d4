"""Reads what `compare` prints for two machines, and `audit` or `compare` for a profile."""
from .facts import Facts
from .record import Record
from .results import Calls

SIDES = ("baseline", "candidate")
DEGRADED = " degraded by "
WAYS = {"default": "time_us", "rules file": "rules_time_us", "preload": "preload_time_us",
        "table": "table_time_us"}


def _machine(row: Record, side: str) -> str:
    path, marker, faults = row.text(f"{side}_platform").partition(DEGRADED)
    return Facts().plus(platform=path).phrase("platform") + marker + faults


def side_names(row: Record) -> list[str]:
    """They start with the side, which gives them their colours."""
    algorithms = [row.text(side, side) for side in SIDES]
    if not row.has("candidate_platform"):
        return [f"{side}: {name}" for side, name in zip(SIDES, algorithms)]
    return [f"{side}: " + f"{name} on " * (len(set(algorithms)) > 1) + _machine(row, side)
            for side, name in zip(SIDES, algorithms)]


def of_both_machines(row: Record, facts: Facts) -> Facts:
    """A setting in which the machines differ has both values."""
    if not row.has("candidate_platform"):
        return facts
    other = Record({**row.values, "settings": row.values.get("candidate_settings")},
                   row.place).facts()
    differing = {key: f"{facts.get(key) or '-'} | {other.get(key) or '-'}"
                 for key, _ in (*facts.pairs, *other.pairs) if facts.get(key) != other.get(key)}
    algorithms = {row.text(side, side) for side in SIDES}
    machines = (Facts().plus(platform=row.text(f"{side}_platform").partition(DEGRADED)[0])
                for side in SIDES)
    return facts.plus(**{
        **differing, "collsim/degrade": "", "algorithm": min(algorithms) * (len(algorithms) == 1),
        "platform": " and ".join(dict.fromkeys(each.phrase("platform") for each in machines))})


def read_calls(row: Record, facts: Facts) -> Calls:
    if row.has("baseline_time_us"):
        keys = dict(zip(side_names(row), (f"{side}_time_us" for side in SIDES)))
    else:
        keys = {name: key for name, key in WAYS.items() if name != "table" or row.has(key)}
    size, calls = row.whole("bytes"), row.whole("calls")
    return Calls(facts.plus(profile=row.text("profile", "")), row.whole("ranks", 1),
                 (row.whole("min_bytes", default=size), row.whole("max_bytes", default=size)),
                 row.text("op", "") == "noncommutative", calls,
                 {name: calls * row.number(key) for name, key in keys.items()})
