"""Tells the kinds of results apart by their content, and reads the rows that commands print."""
import dataclasses
from collections.abc import Callable
from typing import Any

from . import words
from .facts import Facts
from .reading_csv import read_csv
from .reading_profiles import of_both_machines, read_calls, side_names
from .reading_tables import read_table
from .reading_traces import read_trace
from .record import Record, parse_json
from .results import PARTS, BadInput, Check, Fault, Pair, Results, Run, Untimed, grouped

EXPECTED = ("expected a decision table, a trace, or what run, compare, audit, check or validate "
            "print with --format json or csv")
STATUSES = ("ok", "not-applicable", "failed")


def _is_timed(row: Record, facts: Facts, algorithm: str, key: str, into: Results) -> bool:
    """Lists the row as untimed if its status or note explains why `key` has no time."""
    status = row.text("status", "not-applicable" if row.has("note") else "ok").lower()
    if status not in STATUSES:
        row.refuse("status", " or ".join(STATUSES))
    if status == "ok" or (row.has(key) and not row.has("status")):
        return True
    into.untimed.append(Untimed(facts, algorithm, status, row.text("note", "")))
    return False


def _traffic(row: Record, ranks: int) -> list[list[int]] | None:
    entries: list[Any] = row.nested("traffic", list)
    for number, entry in enumerate(entries, 1):
        if not (isinstance(entry, list) and len(entry) == 4
                and all(type(value) is int and 0 <= value < 2 ** 64 for value in entry)
                and max(entry[:2]) < ranks):
            raise BadInput(f"{row.place}: traffic {number} must be [source, destination, "
                           f"messages, bytes] with ranks below {ranks}")
    return entries if row.has("traffic") else None


def _read_run(row: Record, facts: Facts, into: Results) -> None:
    algorithm, ranks, size = row.text("algorithm"), row.whole("ranks", 1), row.whole("bytes")
    if _is_timed(row, facts, algorithm, "time_us", into):
        parts = [row.number(f"{part}_us") for part in PARTS] if row.has("latency_us") else []
        into.runs.append(Run(facts, algorithm, ranks, size, row.number("time_us"),
                             _traffic(row, ranks), parts, spread=row.spread()))


def _read_validation(row: Record, facts: Facts, into: Results) -> None:
    _read_run(row, facts, into)
    into.measured.append(Run(facts, row.text("algorithm"), row.whole("ranks", 1),
                             row.whole("bytes"), row.number("measured_us"), is_measured=True))


def _add_pair(pair: Pair, row: Record, into: Results) -> None:
    if (pair.baseline_time == 0) != (pair.candidate_time == 0):
        raise BadInput(f"{row.place}: only one of the two times is 0, so they have no ratio")
    into.pairs.append(pair)


def _read_comparison(row: Record, facts: Facts, into: Results) -> None:
    ranks, size = row.whole("ranks", 1), row.whole("bytes")
    baseline, candidate = row.text("baseline", "baseline"), row.text("candidate", "candidate")
    if row.has("candidate_platform"):
        facts, (baseline, candidate) = of_both_machines(row, facts), side_names(row)
    for name, side in ((baseline, "baseline_"), (candidate, "candidate_")):
        if row.has(key := f"{side}time_us"):
            into.runs.append(Run(facts, name, ranks, size, row.number(key),
                                 spread=row.spread(side)))
    if row.has("candidate_platform"):
        baseline, candidate = (name.partition(": ")[2] for name in (baseline, candidate))
    subject = f"{words.shortened(candidate, 42)} over {words.shortened(baseline, 42)}"
    missing = "candidate_time_us" if row.has("baseline_time_us") else "baseline_time_us"
    if _is_timed(row, facts, subject, missing, into):
        _add_pair(Pair(facts.plus(subject=subject), ranks, size, baseline,
                       row.number("baseline_time_us"), candidate,
                       row.number("candidate_time_us")), row, into)


def _read_audit(row: Record, facts: Facts, into: Results) -> None:
    if not _is_timed(row, facts, "default", "time_us", into):
        return
    pair = Pair(facts, row.whole("ranks", 1), row.whole("bytes"), row.text("algorithm"),
                row.number("time_us"), row.text("best_algorithm"), row.number("best_time_us"),
                is_loss=True)
    _add_pair(pair, row, into)
    into.runs += [Run(facts, "default", pair.ranks, pair.size, pair.baseline_time,
                      spread=row.spread()),
                  Run(facts, "best", pair.ranks, pair.size, pair.candidate_time,
                      spread=row.spread("best_"))]


def _read_profile(row: Record, facts: Facts, into: Results) -> None:
    facts = of_both_machines(row, facts)
    if _is_timed(row, facts, "the profile's calls", "share_percent", into):
        into.calls.append(read_calls(row, facts))


def _read_check(row: Record, facts: Facts, into: Results) -> None:
    faults = [Fault(prefix + each.text("kind"), each.whole("ranks"), each.whole("count"),
                    each.text("message"), each.text("reproduce", ""))
              for key, prefix in (("faults", ""), ("warnings", "warning of "))
              for each in row.records(key)]
    into.checks.append(Check(facts, row.text("algorithm"), row.text("status"), row.whole("cases"),
                             faults))


# By a key that only this command prints. The first that any row has decides for the file.
READERS: dict[str, Callable[[Record, Facts, Results], None]] = {
    "faults": _read_check, "share_percent": _read_profile, "baseline_time_us": _read_comparison,
    "best_algorithm": _read_audit, "measured_us": _read_validation, "time_us": _read_run,
    "status": _read_run}


def _refuse_two_times(runs: list[Run], row: Record,
                      seen: dict[tuple[Facts, str, int, int], tuple[float, str]]) -> None:
    for run in runs:
        time, place = seen.setdefault((run.facts, run.algorithm, run.ranks, run.size),
                                      (run.time, row.place))
        if time != run.time:
            raise BadInput(f"{row.place}: {run.algorithm} on {run.ranks} ranks with {run.size} "
                           f"bytes has another time at {place}; give each run its own file")


def _read_rows(rows: list[Record], name: str, into: Results) -> None:
    if not rows:
        raise BadInput(f"{name} has no results")
    reader = next((reader for key, reader in READERS.items()
                   if any(key in row.values for row in rows)), None)
    if not reader:
        raise BadInput(f"{name} has no time_us; {EXPECTED}")
    seen: dict[tuple[Facts, str, int, int], tuple[float, str]] = {}
    fullest = max(row.whole("ppn", default=0) for row in rows)
    for row in rows:
        before, facts = len(into.runs), row.facts()
        # Measured ranks that fit one node lie alike at any higher ppn, so they continue its
        # curves. A ppn among the settings was asked for, and stays.
        if (row.has("ppn") and row.whole("ppn") >= row.whole("ranks")
                and not row.record("settings").has("ppn") and reader is not _read_profile):
            facts = facts.plus(ppn=str(fullest))
        reader(row, facts, into)
        _refuse_two_times(into.runs[before:], row, seen)


def _read_file(file: dict[str, Any]) -> Results:
    name, results = file["name"], Results()
    if not (start := file["text"].lstrip()[:1]):
        raise BadInput(f"{name} is empty")
    if start not in "{[":
        _read_rows(read_csv(file["text"], name), name, results)
        return results
    content = parse_json(file["text"], name)
    if isinstance(content, list):
        _read_rows([Record.of(row, f"{name}: row {number}")
                    for number, row in enumerate(content, 1)], name, results)
    elif content.get("format") == "collsim-table":
        read_table(Record(content, name), file["text"], results)
    elif "traceEvents" in content:
        results.traces.append(read_trace(Record(content, name)))
    else:
        raise BadInput(f"{name}: {EXPECTED}")
    return results


def _disputed(files: list[Results]) -> set[Facts]:
    """The circumstances in which two files give one case different times, or have a table each."""
    cases = grouped((run for results in files for run in results.runs),
                    lambda run: (run.facts, run.algorithm, run.ranks, run.size))
    maps = grouped((each for results in files for each in results.maps), lambda each: each.facts)
    return ({case[0] for case, runs in cases.items() if len({run.time for run in runs}) > 1}
            | {facts for facts, alike in maps.items() if len(alike) > 1})


def read(files: list[dict[str, Any]]) -> Results:
    """Files continue each other's curves, unless they disagree: then each keeps its own."""
    contents = {file["name"]: _read_file(file) for file in files}
    disputed = _disputed(list(contents.values()))
    merged = Results()
    for name, results in contents.items():
        for field in dataclasses.fields(Results):
            for item in getattr(results, field.name):
                if field.name != "tables" and disputed and (
                        field.name == "traces" or item.facts.plus(subject="") in disputed):
                    item = dataclasses.replace(item, facts=item.facts.plus(file=name))
                getattr(merged, field.name).append(item)
    return merged
