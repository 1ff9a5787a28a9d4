"""How far a table can be trusted, in sentences, from what its file says."""
import statistics
from collections.abc import Sequence

from . import words
from .facts import ENGINES
from .record import Record

# As in the warning of `collsim tune`.
MOST_RATIO = 2


def _basis(source: Record) -> list[str]:
    platform = source.facts().phrase("platform")
    if not platform:
        return ["The times were measured." if source.has("measured")
                else "The file does not say where its rules come from."]
    engine = source.text("engine", "")
    lines = [f"The times were simulated on {platform}"
             + f", by the {ENGINES.get(engine, engine)} engine" * bool(engine) + "."]
    if error := source.facts().get("collsim/validated-error"):
        lines[0] += f" That platform's median error against measurements was {error}%."
    elif not source.has("correction"):
        lines[0] += (" The platform records no check against a real machine, so measure before you "
                     "rely on a gain: collsim confirm plans the runs.")
    return lines


def agreement(both: Sequence[tuple[float, float]]) -> str:
    ratios = [max(times) / min(times) for times in both]
    median = statistics.median(ratios)
    return (f"Simulated and measured times are {words.apart(median)} apart at the median, and "
            f"{words.apart(max(ratios))} at most."
            + " So the platform does not describe this machine: rely on measured rules only, or "
            "fit a platform with collsim calibrate." * (median > MOST_RATIO))


def corrections(table: Record) -> list[tuple[float, float]]:
    """The simulated and the measured time of each call that has both."""
    return [both for each in table.record("source").record("correction").records("times")
            if min(both := (each.number("simulated_us"), each.number("measured_us")))]


def _correction(table: Record, rules: list[Record]) -> list[str]:
    if not (both := corrections(table)):
        return []
    measured = sum(rule.record("evidence").values.get("measured") is True for rule in rules)
    return [f"{words.counted(len(both), 'measurement')} corrected them. {agreement(both)}",
            f"{measured:,} of {words.counted(len(rules), 'rule')} "
            f"{'was' if measured == 1 else 'were'} measured, at one call or more."]


def _worst_case(source: Record, rules: list[Record]) -> list[str]:
    percent = source.number("uncertainty_percent") if source.has("uncertainty_percent") else 0
    where = (f"With each cost off by {words.number(percent)}%" if percent
             else "With no allowance for wrong costs")
    if gains := [rule.number("worst_gain") for rule in rules
                 if rule.has("worst_gain") and rule.text("algorithm") != "default"]:
        return [f"{where}, the weakest rule that leaves the default is "
                f"{words.factor(min(gains))} as fast as the default."]
    if losses := [rule.number("worst_slowdown") for rule in rules if rule.has("worst_slowdown")
                  and rule.text("algorithm") != "default"]:
        return [f"{where}, the weakest rule takes {words.factor(max(losses))} as long as the "
                "fastest candidate."]
    return []


def _checks(source: Record, rules: list[Record]) -> list[str]:
    lines = []
    evidence = [rule.record("evidence") for rule in rules]
    for count, text in (
            (sum(each.values.get("confirmed") is False for each in evidence),
             "Resting on closed forms or on other rank counts"),
            (sum(each.has("unmeasured") for each in evidence), "Reaching beyond the measurements")):
        if count:
            lines.append(f"{text}: {count:,} of {words.counted(len(rules), 'rule')}.")
    against = source.record("against")
    if lost := against.whole("measured_losses", default=0):
        lines.append(f"At {words.counted(lost, 'measured call')} the default of "
                     f"{against.text('library')} beats the preload.")
    if checks := source.records("on_smpi"):
        held = sum(each.values.get("agrees") is True for each in checks)
        lines.append(f"On SMPI, a second engine, {held} of {len(checks)} sampled rules held "
                     "against their rivals.")
    if failed := source.records("failed"):
        lines.append(f"{words.counted(len(failed), 'simulation')} failed, and those candidates "
                     "were left out there.")
    return lines


def _reach(table: Record, source: Record) -> list[str]:
    def between(unit: str) -> list[int]:
        keys = (f"min_{unit}", f"max_{unit}")
        return [source.whole(key) for key in keys] if all(map(source.has, keys)) else []

    unit = "nodes" if between("nodes") else "ranks"
    ppns = sorted({row.whole("ppn") for row in table.records("rows") if row.has("ppn")})
    reach = "; ".join(filter(None, [
        f"{words.span(*between(unit))} {unit}" if between(unit) else "",
        f"{words.listed(list(map(str, ppns)))} per node" * bool(ppns),
        " to ".join(dict.fromkeys(map(words.exact_size, between("bytes")))),
        f"the calls of {source.text('profile', '')}" * source.has("profile")]))
    return [f"The tuning covered {reach}. The gains say nothing of other calls."] * bool(reach) + [
        text for key, text in (
            ("assume_commutative", "The rules may give wrong results for an operation that is not "
             "commutative."),
            ("assume_uniform_types", "The rules may hang if the ranks of a call pass different "
             "datatypes.")) if table.values.get(key) is True]


def sentences(table: Record) -> list[str]:
    source = table.record("source")
    rules = [rule for row in table.records("rows") for rule in row.records("rules")]
    return [*_basis(source), *_correction(table, rules), *_worst_case(source, rules),
            *_checks(source, rules), *_reach(table, source)]
