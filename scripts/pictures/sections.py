"""The report's sections on one collective. Each is empty if the results have nothing for it."""
import statistics
from collections import Counter
from collections.abc import Sequence

from . import (beside, curves, fastest, maps, one_run, per_node, plot, profiles, style, timeline,
               words)
from .colours import look
from .facts import Facts, caption, captions
from .markup import Content, Html, data_address, folded, table, tag
from .results import Pair, Results, Rule, Run, grouped, spread

MOST_CURVES = 4
WORST_CASES = 8


def _figure(figure: style.Figure, description: str) -> Html:
    address = data_address("image/svg+xml", style.render(figure, "svg"))
    return tag("figure", tag("img", src=address, alt=description))


def _named(algorithm: str) -> Html:
    return tag("span", tag("i", style=f"background:{look(algorithm).colour}"), algorithm,
               class_="algorithm")


def _grouped_digits(count: int) -> str:
    return f"{count:,}"


def _titles(panels: Sequence[Facts]) -> list[str]:
    shared, own = captions(panels)
    return [words.joined([shared, each]) for each in own]


def _some_of(shown: int, total: int) -> Content:
    return tag("p", f"{shown} of {total} are drawn; --ranks and --size choose others.",
               class_="note") if shown < total else ""


def _rules(rules: Sequence[Rule]) -> Html:
    worst = any(rule.worst_case for rule in rules)
    return folded(words.counted(len(rules), "rule"), table(
        (">ranks", ">from", "algorithm", "if not commutative", *["worst case"] * worst,
         "measured", "evidence, and the runner-up"),
        ((words.span(rule.min_ranks, rule.max_ranks), words.exact_size(rule.min_bytes),
          _named(rule.algorithm), rule.ordered_algorithm, *[rule.worst_case] * worst,
          rule.measured, rule.evidence) for rule in rules)))


def decisions(results: Results) -> list[Content]:
    rules = grouped(results.rules, lambda rule: rule.facts)
    found = [each for each in fastest.maps(results) if each.facts in rules or (
        len(each.bands) > 1 and len(each.sizes) > 1
        and len({run.algorithm for run in results.runs}) > 1)]
    content: list[Content] = []
    for each, title in zip(found, _titles([each.facts for each in found]) if found else ()):
        title = words.titled("Decision map" if each.facts in rules or each.facts.get("subject")
                             else "Fastest of those run", title)
        content += [_figure(maps.decisions([each], title), title),
                    _rules(rules[each.facts]) if each.facts in rules else ""]
    return content


def _case(pair: Pair) -> str:
    per = " per node" * bool(pair.facts.get("job"))
    return f"{words.counted(pair.ranks, 'rank')}{per} and {words.exact_size(pair.size)}"


def mean_speedup(pairs: Sequence[Pair]) -> float:
    return statistics.geometric_mean(pair.speedup for pair in pairs)


def _verdict(pairs: Sequence[Pair]) -> Html:
    most, least = (pick(pairs, key=lambda pair: pair.speedup) for pick in (max, min))
    mean = tag("strong", words.factor(mean_speedup(pairs)))
    over = f"(geometric mean over {words.counted(len(pairs), 'case')})"
    if most.is_loss:
        other = "the table's choice" if most.facts.get("subject") else "its best algorithm"
        return tag("p", "The library's choice takes ", mean, f" as long as {other} {over}, and "
                   f"at most {words.factor(most.speedup)}, at {_case(most)}.")
    return tag("p", f"{most.candidate} is ", mean, f" as fast as {most.baseline} {over}: from "
               f"{words.factor(least.speedup)} at {_case(least)} to {words.factor(most.speedup)} "
               f"at {_case(most)}.")


def _ratios(listed: Sequence[Pair]) -> list[Content]:
    panels = grouped(listed, lambda pair: pair.facts)
    content: list[Content] = []
    for (facts, pairs), title in zip(panels.items(), _titles(list(panels)) if panels else ()):
        title = words.titled("Loss" if pairs[0].is_loss else "Speed-up", title)
        axis, across = ("ranks", 1) if facts.get("job") else plot.longer_axis(pairs)
        content += [_verdict(pairs),
                    _figure(maps.speedups({facts: pairs}, title) if across > 1
                            else curves.speedups({facts: pairs}, axis, title), title)]
        worst = sorted((pair for pair in pairs if pair.is_loss and pair.speedup > 1),
                       key=lambda pair: -pair.speedup)[:WORST_CASES]
        if worst:
            content.append(folded("The largest losses", table(
                (">ranks", ">size", ">loss", "library's choice", ">time", "better", ">time"),
                ((f"{pair.ranks:,}", words.exact_size(pair.size), words.factor(pair.speedup),
                  _named(pair.baseline), words.time(pair.baseline_time), _named(pair.candidate),
                  words.time(pair.candidate_time)) for pair in worst))))
    return content


def losses(results: Results) -> list[Content]:
    return _ratios([pair for pair in results.pairs if pair.is_loss])


def comparisons(results: Results) -> list[Content]:
    return _ratios(per_node.along_ppn_where_longest(
        [pair for pair in results.pairs if not pair.is_loss]))


def _time(run: Run) -> str:
    ends = f" ({words.time(run.spread[0])} to {words.time(run.spread[-1])})" if run.spread else ""
    return words.time(run.time) + ends


def _curves(results: Results, with_measured: bool) -> list[Content]:
    everything = per_node.along_ppn_where_longest(results.runs + results.measured)
    groups = {facts: runs for facts, runs in grouped(everything, lambda run: run.facts).items()
              if any(run.is_measured for run in runs) == with_measured}
    content: list[Content] = []
    for (facts, runs), title in zip(groups.items(), _titles(list(groups)) if groups else ()):
        along_ppn = bool(facts.get("job"))
        axis = ("ranks" if along_ppn else "size" if len({run.size for run in runs}) > 4
                else plot.longer_axis(runs)[0])
        named = per_node.LABEL if along_ppn else axis
        if not along_ppn and len({getattr(run, axis) for run in runs}) == 1:
            content += [tag("p", caption(facts.at(runs[0].ranks, runs[0].size))), table(
                ("algorithm", ">time"),
                ((_named(run.algorithm), "measured " * run.is_measured + _time(run))
                 for run in sorted(runs, key=lambda run: run.time)))]
            continue
        panels = curves.panels_of(runs, axis)
        shown = dict(spread(list(panels.items()), MOST_CURVES))
        other = "ranks" if axis == "size" else "size"
        title = words.joined([title, next(iter(panels)).get(other) * (len(panels) == 1)])
        content += [_figure(curves.times(shown, axis, title), f"Time against {named}: {title}"),
                    _some_of(len(shown), len(panels))]
        unit = words.exact_size if axis == "size" else _grouped_digits
        rows = [(panel.get(other), unit(each.below), unit(each.above), _named(each.loser),
                 _named(each.winner))
                for panel, points in panels.items() if curves.is_contest(points)
                for each in fastest.crossovers(fastest.sweep(points, axis))]
        if rows:
            content.append(folded(
                words.counted(len(rows), "crossover"),
                table((">at", f">{named} between", ">and", "fastest below", "fastest above"), rows),
                is_open=len(rows) <= 12))
    return content


def times(results: Results) -> list[Content]:
    return _curves(results, with_measured=False)


def measurements(results: Results) -> list[Content]:
    both = sorted(beside.pairs(results), key=lambda pair: (pair[0].ranks, pair[0].size, pair[1]))
    listed = folded(words.counted(len(both), "call"), table(
        (">ranks", ">per node", ">size", "algorithm", ">simulated", ">measured",
         ">measured over simulated"),
        ((f"{run.ranks:,}", run.facts.get("ppn"), words.exact_size(run.size),
          _named(run.algorithm), words.time(run.time), words.time(time),
          words.factor(time / run.time)) for run, time in both)), is_open=len(both) <= 30)
    return [*_curves(results, with_measured=True), *[listed] * bool(both)]


def application(results: Results) -> list[Content]:
    """Of all collectives together."""
    content: list[Content] = []
    for facts, calls in profiles.by_profile(results.calls).items():
        names = list(calls[0].times)
        content += [_figure(profiles.bars({facts: calls}), "Time in collectives, call by call"),
                    folded(words.counted(len(calls), "kind") + " of call", table(
                        ("call", ">calls", *(f">{name}" for name in names)),
                        ((profiles.label(each), f"{each.number:,}",
                          *(words.time(each.times.get(name, 0)) for name in names))
                         for each in calls)))]
    return content


def traffic(results: Results) -> list[Content]:
    cases = one_run.cases_of([run for run in results.runs if run.traffic is not None])
    shown = dict(spread(list(cases.items()), plot.MOST_PANELS))
    return [_figure(one_run.traffic(shown), "Who sends how much to whom"),
            _some_of(len(shown), len(cases))] if cases else []


def explanations(results: Results) -> list[Content]:
    cases = one_run.cases_of([run for run in results.runs if run.parts])
    shown = dict(spread(list(cases.items()), plot.MOST_BARS))
    return [_figure(one_run.explanation(shown), "What each critical path consists of"),
            _some_of(len(shown), len(cases))] if cases else []


def timelines(results: Results) -> list[Content]:
    content: list[Content] = []
    for trace in results.traces:
        content.append(_figure(timeline.timelines([trace]), f"Timeline: {caption(trace.facts)}"))
        if trace.links:
            content.append(table(("busiest links", ">carried", ">used"), (
                (link.name, words.size(link.carried), f"{link.utilization:.0%}")
                for link in trace.links)))
    return content


def checks(results: Results) -> list[Content]:
    if not results.checks:
        return []
    content: list[Content] = [table(("algorithm", "status", ">cases"), (
        (_named(check.algorithm),
         tag("span", check.status, class_="pass" if check.status == "pass" else "fail"),
         f"{check.cases:,}") for check in results.checks))]
    for check in results.checks:
        for fault in check.faults:
            content += [tag("p", tag("strong", f"{check.algorithm}: {fault.kind}"),
                            f" at {words.counted(fault.ranks, 'rank')} and count {fault.count:,}"),
                        tag("p", fault.message),
                        tag("pre", fault.reproduce) if fault.reproduce else ""]
    return content


def untimed(results: Results) -> list[Content]:
    reasons = Counter((each.algorithm, each.status, each.note) for each in results.untimed)
    return [table(("algorithm", "status", "reason", ">cases"),
                  ((*reason, f"{count:,}") for reason, count in reasons.items()))] * bool(reasons)


SECTIONS = {"Decisions": decisions, "Measured beside simulated": measurements,
            "Loss of the library's choice": losses, "Comparison": comparisons,
            "Times and crossovers": times, "Traffic": traffic,
            "Critical paths": explanations, "Timelines": timelines, "Correctness": checks,
            "Cases without a time": untimed}
