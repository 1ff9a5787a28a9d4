"""A trace as a track for each rank, with the messages and the critical path."""
from collections.abc import Sequence

from matplotlib import ticker
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from . import style, words
from .colours import INK
from .facts import captions
from .results import Message, Span, Trace

SPAN_COLOURS = {"send": "#0072B2", "receive": "#56B4E9", "reduce": "#009E73", "copy": "#CC79A7",
                "wait": "#E4E4E4", "late": "#FBF0C4"}
CRITICAL = "#D55E00"
MOST_SEPARATE_TRACKS = 48
MOST_ARROWS = 200  # more messages are plain lines
MOST_LINES = 3000  # and more than this would hide the tracks, so only the critical ones show


def _draw_tracks(axes: style.Axes, spans: Sequence[Span], half: float) -> None:
    for kind, colour in reversed(SPAN_COLOURS.items()):
        shapes = [[(span.start, span.rank - half), (span.end, span.rank - half),
                   (span.end, span.rank + half), (span.start, span.rank + half)]
                  for span in spans if span.kind == kind]
        axes.add_collection(PolyCollection(shapes, facecolors=colour, linewidths=0,
                                           rasterized=len(spans) > MOST_LINES))


def _draw_messages(axes: style.Axes, messages: Sequence[Message], colour: str,
                   width: float) -> None:
    ends = [((each.sent, each.source), (each.arrived, each.destination)) for each in messages]
    if len(ends) > MOST_ARROWS:
        axes.add_collection(LineCollection(ends, colors=colour, linewidths=width * 0.8, zorder=3,
                                           rasterized=True))
        return
    for start, end in ends:
        axes.annotate("", end, start, annotation_clip=False, arrowprops={
            "arrowstyle": "-|>", "color": colour, "linewidth": width, "shrinkA": 0, "shrinkB": 0,
            "mutation_scale": 4 + 3 * width}).set_in_layout(False)


def _draw(axes: style.Axes, trace: Trace, end: float) -> None:
    _draw_tracks(axes, trace.spans, 0.32 if trace.ranks <= MOST_SEPARATE_TRACKS else 0.5)
    if len(trace.messages) <= MOST_LINES:
        _draw_messages(axes, [each for each in trace.messages if not each.critical], "#777777", 0.4)
    _draw_messages(axes, [each for each in trace.messages if each.critical], CRITICAL, 1.5)
    axes.add_collection(LineCollection(
        [((span.start, span.rank), (span.end, span.rank)) for span in trace.spans if span.critical],
        colors=CRITICAL, linewidths=1.5, zorder=3))
    axes.set(xlim=(0, end * 1.01), ylim=(trace.ranks - 0.4, -0.6), xlabel="time", ylabel="rank")
    axes.xaxis.set_major_locator(ticker.MaxNLocator(9, steps=(1, 2, 5, 10)))
    axes.xaxis.set_major_formatter(ticker.FuncFormatter(lambda value, _: words.time(value)))
    axes.yaxis.set_major_locator(ticker.MaxNLocator(17, integer=True, steps=(1, 2, 4, 5, 10),
                                                    min_n_ticks=1))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _summary(trace: Trace) -> str:
    text = (f"{words.time(trace.time)}, {words.counted(len(trace.messages), 'message')}"
            + " (only the critical ones drawn)" * (len(trace.messages) > MOST_LINES))
    if trace.links:
        link = trace.links[0]
        text += f"; busiest link {words.shortened(link.name)}, {link.utilization:.0%} used"
    return text


def timelines(traces: Sequence[Trace], title: str = "") -> style.Figure:
    """One above the other, on one scale of time."""
    shared, own = captions([trace.facts for trace in traces])
    ranks = max(trace.ranks for trace in traces)
    figure, made = style.panels(len(traces), title or words.titled("Timeline", shared), width=9,
                                height=1 + 0.24 * min(max(ranks, 4), 24), columns=1)
    for axes, trace, caption in zip(made, traces, own):
        _draw(axes, trace, max(each.time for each in traces) or 1)
        style.panel_title(axes, words.titled(caption, _summary(trace)))
    kinds = {span.kind for trace in traces for span in trace.spans}
    style.legend(figure, [
        *(Patch(facecolor=colour, label=kind) for kind, colour in SPAN_COLOURS.items()
          if kind in kinds),
        Line2D([], [], color=INK, linewidth=0.4, label="message"),
        Line2D([], [], color=CRITICAL, label="critical path")])
    return figure
