"""An application's time in collectives, call by call: from `audit` and `compare` with --profile."""
from collections.abc import Sequence

from matplotlib import ticker
from matplotlib.patches import Patch

from . import style, words
from .colours import GREY, PALETTE, look
from .facts import Facts, captions
from .results import Calls, grouped

MOST_CALLS = 10
COLOURS = {"default": GREY, "rules file": PALETTE[0], "preload": PALETTE[1], "table": PALETTE[2]}


def by_profile(calls: Sequence[Calls]) -> dict[Facts, list[Calls]]:
    return grouped(calls, lambda each: each.facts.plus(collective="", ppn="", root=""))


def totals(calls: Sequence[Calls]) -> dict[str, float]:
    """The first is what the others are held against."""
    return {name: sum(each.times.get(name, 0) for each in calls) for name in calls[0].times}


def label(calls: Calls) -> str:
    sizes = " to ".join(dict.fromkeys(map(words.size, calls.sizes)))
    return words.joined([calls.facts.get("collective"), sizes * any(calls.sizes),
                         "not commutative" * calls.is_ordered, words.counted(calls.ranks, "rank"),
                         calls.facts.phrase("ppn")])


def _groups(calls: Sequence[Calls]) -> list[tuple[str, dict[str, float]]]:
    """The sum, the calls that take longest, and the rest."""
    ranked = sorted(calls, key=lambda each: -max(each.times.values()))
    shown = len(ranked) if len(ranked) <= MOST_CALLS + 1 else MOST_CALLS
    groups = [(label(each), totals([each])) for each in ranked[:shown]]
    if rest := ranked[shown:]:
        groups.append((f"{len(rest):,} others", totals(rest)))
    return [("all calls", totals(calls))] * (len(calls) > 1) + groups


def _draw(axes: style.Axes, calls: Sequence[Calls]) -> list[Patch]:
    groups, names = _groups(calls), list(calls[0].times)
    height, handles = 0.8 / len(names), []
    for index, name in enumerate(names):
        colour = COLOURS.get(name, look(name).colour)
        bars = axes.barh([row - 0.4 + (index + 0.5) * height for row in range(len(groups))],
                         [times.get(name, 0) for _, times in groups], height, color=colour)
        axes.bar_label(bars, [words.time(times.get(name, 0)) for _, times in groups], padding=3,
                       fontsize=7)
        handles.append(Patch(facecolor=colour, label=words.shortened(name)))
    axes.set_yticks(range(len(groups)), [words.shortened(text, 70) for text, _ in groups])
    if len(calls) > 1:
        axes.get_yticklabels()[0].set_fontweight("bold")
        axes.axhline(0.5, color=style.MUTED, linewidth=0.6)
    axes.margins(x=0.12)
    axes.set(ylim=(len(groups) - 0.5, -0.5), xlabel="simulated time over the run")
    axes.xaxis.set_major_locator(ticker.MaxNLocator(6, steps=(1, 2, 5, 10)))
    axes.xaxis.set_major_formatter(lambda value, _: words.time(value))
    axes.tick_params(axis="y", length=0)
    return handles


def bars(panels: dict[Facts, list[Calls]], title: str = "") -> style.Figure:
    shared, own = captions(list(panels))
    most = max(len(_groups(calls)) * (len(calls[0].times) + 0.7) for calls in panels.values())
    figure, made = style.panels(len(panels), title or words.titled("Time in collectives", shared),
                                width=8.6, height=0.8 + 0.125 * most, columns=1)
    handles = []
    for axes, calls, caption in zip(made, panels.values(), own):
        handles += _draw(axes, calls)
        style.panel_title(axes, caption)
    style.legend(figure, handles)
    return figure
