"""Time, and speed-up, against size, ranks or ranks per node."""
import math
import statistics
from collections.abc import Sequence

from . import fastest, per_node, style, words
from .colours import MARKERS, PALETTE, family, look
from .facts import Facts, captions
from .per_node import Point
from .results import Pair, Run, grouped, spread

MOST_MARKERS = 40
MOST_RATIO_LINES = 6


def panels_of(runs: Sequence[Run], axis: str) -> dict[Facts, list[Run]]:
    """One panel for each rank count if `axis` is "size", and for each size if it is "ranks"."""
    other = "ranks" if axis == "size" else "size"
    return {facts.at(**{other: value}): points
            for facts, alike in grouped(runs, lambda run: run.facts).items()
            for value, points in sorted(grouped(alike, lambda r: int(getattr(r, other))).items())}


def is_contest(runs: Sequence[Run]) -> bool:
    """Not so for one algorithm, for an audit's two curves, or for simulated beside measured."""
    names = {run.algorithm for run in runs}
    return (len(names) > 1 and names != {"best", "default"}
            and not any(run.is_measured for run in runs))


def _x_axis(axes: style.Axes, points: Sequence[Point], axis: str) -> None:
    if axis == "size":
        style.size_axis(axes, {point.size for point in points})
    else:
        style.ranks_axis(axes, {point.ranks for point in points})
    if points[0].facts.get("job"):
        axes.set_xlabel(per_node.LABEL)


def _variants(runs: Sequence[Run]) -> dict[str, int]:
    names = dict.fromkeys(run.algorithm for run in runs)
    return {name: index for alike in grouped(names, family).values()
            for index, name in enumerate(sorted(alike, key=words.natural))}


def _mark_fastest(axes: style.Axes, times: fastest.Sweep) -> None:
    """A strip along the foot of the panel in the fastest algorithm's colour."""
    changes = fastest.crossovers(times)
    edges = [min(times), *(change.estimate for change in changes), max(times)]
    names = [fastest.winners(times)[min(times)], *(change.winner for change in changes)]
    for start, end, name in zip(edges, edges[1:], names):
        axes.axvspan(start, end, 0, 0.025, facecolor=look(name).colour, linewidth=0, zorder=1)
    axes.annotate("fastest", (edges[-1], 0.025), (0, 2), ("data", "axes fraction"), "offset points",
                  ha="right", fontsize=7, color=style.MUTED)
    for change in changes if len(changes) <= 8 else ():
        axes.axvline(change.estimate, color=style.MUTED, linewidth=0.6, linestyle=":", zorder=1)


def _draw_measured(axes: style.Axes, runs: Sequence[Run], axis: str,
                   variants: dict[str, int]) -> None:
    """Large hollow markers for each time, and a dotted line through their medians."""
    for name, own in grouped(runs, lambda run: run.algorithm).items():
        its = look(name)
        times_at = sorted(grouped(own, lambda run: int(getattr(run, axis))).items())
        axes.plot([x for x, _ in times_at],
                  [statistics.median(run.time for run in at) or math.nan for _, at in times_at],
                  color=its.colour, linestyle=":", linewidth=0.9)
        axes.plot([getattr(run, axis) for run in own], [run.time or math.nan for run in own],
                  color=its.colour, marker=its.marker, markersize=8 + 2 * (variants[name] % 3),
                  markerfacecolor="none", linestyle="none",
                  label=f"{words.shortened(name)}, measured")


def _draw_spread(axes: style.Axes, runs: Sequence[Run], axis: str, xs: Sequence[int]) -> None:
    """One algorithm's samples: a pale band holds them all, and a darker one the middle half."""
    spreads = {getattr(run, axis): run.spread for run in runs if run.spread}
    for low, high, alpha in ((0, 3, 0.15), (1, 2, 0.3)) if spreads else ():
        lows, highs = ([spreads[x][end] or math.nan if x in spreads else math.nan for x in xs]
                       for end in (low, high))
        look_of_band = {"color": look(runs[0].algorithm).colour, "alpha": alpha, "zorder": 1.5}
        if len(spreads) > 1:
            axes.fill_between(xs, lows, highs, linewidth=0, **look_of_band)
        else:
            axes.vlines(xs, lows, highs, linewidth=10, **look_of_band)


def times(panels: dict[Facts, list[Run]], axis: str, title: str = "") -> style.Figure:
    shared, own = captions(list(panels))
    everything = [run for runs in panels.values() for run in runs]
    variants = _variants(everything)
    figure, made = style.panels(len(panels), title or shared, height=4 if len(panels) == 1 else 3.3,
                                share_y=axis == "size")
    for axes, points, caption in zip(made, panels.values(), own):
        runs = [run for run in points if not run.is_measured]
        swept = fastest.sweep(runs, axis)
        for name in dict.fromkeys(run.algorithm for run in runs):
            # A line is not drawn across cases without a time; a logarithmic axis has no 0 either.
            ys = [point.get(name) or math.nan for point in swept.values()]
            dense = len(ys) > MOST_MARKERS and not any(map(math.isnan, ys[1:]))
            axes.plot(list(swept), ys, markevery=0.12 if dense else None,
                      **style.line(name, variants[name]))
            _draw_spread(axes, [run for run in runs if run.algorithm == name], axis, list(swept))
        if any(run.spread for run in runs):
            axes.annotate("bands: the middle half of the samples, and all", (0, 1), (4, -4),
                          "axes fraction", "offset points", va="top", fontsize=7, color=style.MUTED)
        _draw_measured(axes, [run for run in points if run.is_measured], axis, variants)
        if len(swept) > 1 and is_contest(points):
            _mark_fastest(axes, swept)
        _x_axis(axes, points, axis)
        style.panel_title(axes, caption)
    for axes in made:
        axes.margins(y=0.1)
        style.time_axis(axes)
    style.legend(figure)
    return figure


def speedups(panels: dict[Facts, list[Pair]], axis: str, title: str = "") -> style.Figure:
    """A line for each rank count if `axis` is "size", and for each size if it is "ranks"."""
    other = "ranks" if axis == "size" else "size"
    shared, own = captions(list(panels))
    values = sorted({int(getattr(pair, other)) for pairs in panels.values() for pair in pairs})
    shown = spread(values, MOST_RATIO_LINES)
    if len(shown) < len(values):
        words.note(f"showing {len(shown)} of {len(values)} lines; choose them with --{other}")
    figure, made = style.panels(len(panels), title or shared, share_y=True)
    for axes, pairs, caption in zip(made, panels.values(), own):
        axes.axhline(1, color=style.MUTED, linewidth=0.8)
        for index, value in enumerate(shown):
            line = sorted((getattr(pair, axis), pair.speedup) for pair in pairs
                          if getattr(pair, other) == value)
            axes.plot([x for x, _ in line], [y for _, y in line], color=PALETTE[index],
                      marker=MARKERS[index], markevery=0.12 if len(line) > MOST_MARKERS else None,
                      label=Facts().at(**{other: value}).get(other))
        _x_axis(axes, pairs, axis)
        style.panel_title(axes, caption)
    for axes, pairs in zip(made, panels.values()):
        style.log_y_axis(axes, "loss" if pairs[0].is_loss else "speed-up",
                         lambda value: f"{words.number(value, 5)}×")
    style.legend(figure)
    return figure
