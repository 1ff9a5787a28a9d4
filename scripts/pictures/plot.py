"""`collsim plot`: chooses the kind of picture and its panels."""
from collections.abc import Sequence
from typing import TypeVar

from . import curves, fastest, maps, one_run, per_node, profiles, style, timeline, words
from .facts import Facts
from .results import BadInput, Pair, Results, Run, grouped, spread

Panel = TypeVar("Panel")

MOST_PANELS = 12
MOST_MAPS = 16
MOST_BARS = 48
MOST_PROFILES = 4

TIMES = "times from run, compare, audit, validate or a tuned table"
RATIOS = "results of compare or audit, or a table tuned with --library"
KINDS = {"size": TIMES, "ranks": TIMES, "ppn": TIMES, "map": f"a decision table, or {TIMES}",
         "speedup": RATIOS, "speedup-size": RATIOS, "speedup-ranks": RATIOS, "speedup-ppn": RATIOS,
         "traffic": "results of run --traffic", "explain": "results of run --explain",
         "profile": "results of audit or compare with --profile",
         "timeline": "a file from run --trace"}


def longer_axis(points: Sequence[Run] | Sequence[Pair]) -> tuple[str, int]:
    """The axis with more values, and how many the other has."""
    sizes = len({each.size for each in points})
    # Whole nodes give each ppn rank counts of its own, which never share a curve.
    ranks = max(map(len, grouped({(each.facts.get("ppn"), each.ranks) for each in points},
                                 lambda each: each[0]).values()))
    return ("size", ranks) if sizes >= ranks else ("ranks", sizes)


def speedup_kind(pairs: Sequence[Pair]) -> str:
    if per_node.is_longest_axis(pairs):
        return "speedup-ppn"
    axis, across = longer_axis(pairs)
    return "speedup" if across > 1 else f"speedup-{axis}"


def default_kind(results: Results) -> str:
    if results.traces:
        return "timeline"
    if results.maps:
        return "map"
    if results.calls:
        return "profile"
    # Two machines are overlaid, as their times matter beside their ratio.
    if results.pairs and not any(run.algorithm.startswith("candidate: ") for run in results.runs):
        return speedup_kind(results.pairs)
    if any(run.traffic is not None for run in results.runs):
        return "traffic"
    if any(run.parts for run in results.runs):
        return "explain"
    if results.measured:
        return longer_axis(results.measured)[0]
    if not results.runs:
        raise BadInput("the results have no times to draw"
                       + "; `collsim report` shows those of check" * bool(results.checks))
    if per_node.is_longest_axis(results.runs):
        return "ppn"
    axis, across = longer_axis(results.runs)
    is_wide = across > 6 and len({run.algorithm for run in results.runs}) > 1
    return "map" if is_wide and not results.pairs else axis


def some(panels: dict[Facts, Panel], most: int) -> dict[Facts, Panel]:
    if len(panels) > most:
        words.note(f"showing {most} of {len(panels)}; choose with --collective, --ranks and --size")
    return dict(spread(list(panels.items()), most))


def _figure(results: Results, kind: str, title: str) -> style.Figure | None:
    if kind.endswith("ppn"):
        turned = Results(runs=per_node.along_ppn(results.runs),
                         measured=per_node.along_ppn(results.measured),
                         pairs=per_node.along_ppn(results.pairs))
        return _figure(turned, kind.replace("ppn", "ranks"), title)
    if kind in ("size", "ranks") and (runs := results.runs + results.measured):
        return curves.times(some(curves.panels_of(runs, kind), MOST_PANELS), kind, title)
    if kind == "map" and (found := {each.facts: each for each in fastest.maps(results)}):
        return maps.decisions(list(some(found, MOST_MAPS).values()), title)
    if kind.startswith("speedup") and results.pairs:
        panels = some(grouped(results.pairs, lambda pair: pair.facts), MOST_MAPS)
        axis = kind.partition("-")[2]
        return curves.speedups(panels, axis, title) if axis else maps.speedups(panels, title)
    if kind == "traffic" and (runs := [run for run in results.runs if run.traffic is not None]):
        return one_run.traffic(some(one_run.cases_of(runs), MOST_PANELS), title)
    if kind == "explain" and (runs := [run for run in results.runs if run.parts]):
        return one_run.explanation(some(one_run.cases_of(runs), MOST_BARS), title)
    if kind == "profile" and results.calls:
        return profiles.bars(some(profiles.by_profile(results.calls), MOST_PROFILES), title)
    if kind == "timeline" and len(results.traces) > MOST_PANELS:
        raise BadInput(f"a picture holds at most {MOST_PANELS} traces")
    if kind == "timeline" and results.traces:
        return timeline.timelines(results.traces, title)
    return None


def draw(results: Results, kind: str, title: str) -> style.Figure:
    """An empty kind or title is chosen to suit the results."""
    figure = _figure(results, kind or default_kind(results), words.shortened(title, 200))
    if figure is None:
        raise BadInput(f"--kind {kind} needs {KINDS[kind]}")
    if sum(map(bool, (results.maps or results.runs, results.traces, results.checks,
                      results.calls))) > 1:
        words.note("the files hold results of several kinds; `collsim report` shows them all")
    if results.measured and kind not in ("", "size", "ranks", "ppn"):
        words.note("the measured times are left out; --kind size and --kind ranks show them")
    if failed := sum(each.status == "failed" for each in results.untimed):
        words.note(f"{words.counted(failed, 'failed case')} left out")
    return figure
