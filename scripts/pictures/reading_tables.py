"""Reads a decision table, which collsim has already checked."""
import dataclasses
from collections.abc import Sequence

from . import words
from .facts import ENGINES, Facts
from .record import Record
from .results import Band, Map, Pair, Results, Rule, Run, Table, grouped

UNTUNED_SIZES = (8, 4 << 20)


def _evidence(rule: Record) -> str:
    if not rule.has("evidence"):
        return ""
    found = rule.record("evidence")
    time, engine = found.number("time_us"), found.text("engine")
    text = (f"{words.time(time)} at {words.exact_size(found.whole('bytes'))} on "
            f"{words.counted(found.whole('ranks'), 'rank')} ({ENGINES.get(engine, engine)})")
    if found.has("runner_up") and time:
        text += f"; {found.text('runner_up')} {found.number('runner_up_us') / time - 1:+.1%}"
    if found.has("unmeasured"):
        text += f"; extrapolated: not measured {found.text('unmeasured')}"
    return text


def _worst_case(rule: Record) -> str:
    """At the rule's sampled points, on all the machines that the tuner tried."""
    if rule.has("worst_gain"):
        text = f"{words.factor(rule.number('worst_gain'))} as fast as the default"
        if rule.has("expected_gain"):
            text += f"; {words.factor(rule.number('expected_gain'))} expected"
        return text
    if rule.has("worst_slowdown"):
        return f"{words.factor(rule.number('worst_slowdown'))} as long as the fastest"
    return ""


def _measured(rule: Record) -> str:
    evidence = rule.record("evidence")
    return ("yes" if evidence.values["measured"] else "no") if evidence.has("measured") else ""


def _ranks(row: Record, end: str) -> int:
    """A row may give nodes alone, and then holds from a first rank on the last of the fewest."""
    if row.has(f"{end}_ranks"):
        return row.whole(f"{end}_ranks")
    ppn, nodes = row.whole("ppn"), row.whole(f"{end}_nodes")
    return nodes * ppn if end == "max" else (nodes - 1) * ppn + 1


def _size_range(source: Record, rules: Sequence[Rule]) -> tuple[int, int]:
    """The tuned sizes, widened until every rule shows."""
    low = source.whole("min_bytes", default=UNTUNED_SIZES[0])
    high = max(source.whole("max_bytes", default=UNTUNED_SIZES[1]), low)
    for rule in rules:
        if 0 < rule.min_bytes <= low:
            low = rule.min_bytes // 2
        if rule.min_bytes > high:
            high = rule.min_bytes * 2
    return low, high


def _map(rules: Sequence[Rule], low: int, high: int) -> Map:
    first, last = low / 2 ** 0.5 if low else -0.5, high * 2 ** 0.5 if high else 0.5
    bands = []
    for (min_ranks, max_ranks), row in grouped(rules, lambda r: (r.min_ranks, r.max_ranks)).items():
        edges = [first, *(rule.min_bytes for rule in row[1:]), last]
        bands.append(Band(min_ranks, max_ranks,
                          list(zip(edges, edges[1:], (rule.algorithm for rule in row)))))
    return Map(rules[0].facts, sorted({low, high, *([1] if low == 0 < high else [])}), bands,
               ppn=int(ppn) if (ppn := rules[0].facts.get("ppn")).isdecimal() else 1)


def _unmeasured(chart: Map, runs: Sequence[Run]) -> list[tuple[int, float, float]]:
    """Where the map names an algorithm beyond the sizes or ranks at which it was measured."""
    timed = grouped(runs, lambda run: (run.algorithm, run.ranks))
    found = []
    for index, band in enumerate(chart.bands):
        for start, end, name in band.stretches:
            sweeps = [[run.size for run in sweep] for (algorithm, ranks), sweep in timed.items()
                      if algorithm == name and band.min_ranks <= ranks <= band.max_ranks]
            if len(sweeps) <= band.max_ranks - band.min_ranks:
                found.append((index, start, end))
            elif chart.sizes != [0]:
                # A little wider, so that a single measured size shows.
                low = max(min(sizes) for sizes in sweeps) / 1.05
                high = min(max(sizes) for sizes in sweeps) * 1.05
                parts = (start, min(low, end)), (max(high, start), end)
                found += [(index, left, right) for left, right in parts if max(left, 0) < right]
    return found


def _row(rules: Sequence[Rule], ranks: int) -> list[Rule]:
    """As in `collsim select`, the first row also serves fewer ranks, and the last more."""
    ranks = min(max(ranks, rules[0].min_ranks), rules[-1].max_ranks)
    return [rule for rule in rules if rule.min_ranks <= ranks <= rule.max_ranks]


def _on_grid(runs: list[Run]) -> list[Run]:
    """Without the sizes that the search for thresholds added, which would skew a mean."""
    ends = (min(run.size for run in runs), max(run.size for run in runs))
    return [run for run in runs if run.size.bit_count() == 1 or run.size in ends
            or run.facts.get("engine") == "measured"]


def _add_times(rules: Sequence[Rule], runs: list[Run], into: Results) -> None:
    """The curves of the default and of what each row chooses, and the default's loss."""
    for ranks, sweep in grouped(_on_grid(runs), lambda run: run.ranks).items():
        row = _row(rules, ranks)
        shown = {"default", *(rule.algorithm for rule in row)}
        into.runs += [run for run in sweep if run.algorithm in shown]
        for size, timed in grouped(sweep, lambda run: run.size).items():
            times = {run.algorithm: run.time for run in timed}
            choice = [rule.algorithm for rule in row if rule.min_bytes <= size][-1]
            choice = {run.algorithm: run.export_runs for run in timed}.get(choice) or choice
            if times.get("default") and times.get(choice):
                into.pairs.append(Pair(runs[0].facts.plus(subject="default against the table"),
                                       ranks, size, "default", times["default"], choice,
                                       times[choice], is_loss=True))


def _add_measured(facts: Facts, source: Record, timings: Sequence[Record], into: Results) -> None:
    """The measurements that corrected a table, on the curves that were simulated for them."""
    def runs(records: Sequence[Record], key: str) -> list[Run]:
        return [Run(facts.plus(subject="simulated and measured", origin="", library=""),
                    each.text("algorithm"), each.whole("ranks"), each.whole("bytes"),
                    each.number(key), is_measured=key == "measured_us") for each in records
                if each.has(key) and each.text("collective") == facts.get("collective")
                and facts.get("type") in ("", each.text("type"))
                and facts.get("ppn") in ("", str(each.whole("ppn", default=0)))]

    times = source.record("correction").records("times")
    measured = runs(times, "measured_us")
    curves = {(run.algorithm, run.ranks) for run in measured}
    into.measured += measured
    into.runs += {(run.algorithm, run.ranks, run.size): run
                  for run in runs([*timings, *times], "simulated_us")
                  if (run.algorithm, run.ranks) in curves}.values()


def read_table(table: Record, text: str, into: Results) -> None:
    source, library = table.record("source"), table.text("library", "")
    is_simulated = not source.has("measured") and (source.has("platform") or source.has("model"))
    origin = "corrected" if source.has("correction") else "simulated" * is_simulated
    common = source.facts().plus(library=library or "preload" * source.has("against"),
                                 origin=origin)
    types: dict[tuple[str, int], str] = {}
    timings = grouped(table.records("timings"), lambda each: each.text("collective"))
    for collective, timed in timings.items():
        for each in timed:
            if each.whole("count"):
                element = each.whole("bytes") // each.whole("count")
                types.setdefault((collective, element), each.text("type"))

    def facts_of(row: Record) -> Facts:
        collective, element = row.text("collective"), row.whole("element_bytes")
        name = types.get((collective, element), f"{element}-byte elements")
        return common.plus(collective=collective, type="" if collective == "barrier" else name,
                           ppn=str(row.whole("ppn")) if row.has("ppn") else common.get("ppn"))

    rules = [Rule(facts_of(row), _ranks(row, "min"), _ranks(row, "max"), rule.whole("min_bytes"),
                  rule.text("algorithm"), rule.text("ordered_algorithm", ""), _evidence(rule),
                  _worst_case(rule), _measured(rule))
             for row in table.records("rows") for rule in row.records("rules")]
    for facts, own in grouped(rules, lambda rule: rule.facts).items():
        has_size = facts.get("collective") != "barrier"
        chart = _map(own, *(_size_range(source, own) if has_size else (0, 0)))
        runs = [Run(facts.plus(engine=each.text("engine")), each.text("algorithm"),
                    each.whole("ranks"), each.whole("bytes"), each.number("time_us"),
                    spread=each.spread(), export_runs=each.text("export_runs", ""))
                for each in timings.get(facts.get("collective"), [])
                if facts.get("type") in ("", each.text("type"))
                and (not each.has("ppn") or facts.get("ppn") in ("", str(each.whole("ppn"))))]
        if source.has("measured") and runs:
            chart = dataclasses.replace(chart, unmeasured=_unmeasured(chart, runs))
        into.maps.append(chart)
        _add_measured(facts, source, timings.get(facts.get("collective"), []), into)
        # Times from an engine that only steered the search do not compare with the deciding ones.
        engines = grouped(runs, lambda run: run.facts)
        for alike in [engines[facts]] if facts in engines else engines.values():
            _add_times(own, alike, into)
    into.rules += rules
    into.tables.append(Table(table.place, library, text))
