"""Maps over ranks and size: which algorithm is chosen, and how much one gains over another."""
import itertools
import math
from collections.abc import Sequence
from typing import Any

from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LogNorm, to_rgb
from matplotlib.patches import Patch
from matplotlib.transforms import Bbox

from . import fastest, regions, style, words
from .colours import INK, look
from .facts import Facts, captions
from .regions import Piece
from .results import Map, Pair, spread

MOST_ROW_LABELS = 36
MOST_OUTLINED = 64  # rows or columns; lines between more would hide the colours
UNMEASURED = ".."  # the hatch of a rule where it is extrapolated
POINTS_PER_LETTER = 0.6  # of the font's size, with a little to spare


def _rectangle(start: float, end: float, row: int, rows: int = 1) -> list[tuple[float, float]]:
    return [(start, row - 0.5), (end, row - 0.5), (end, row + rows - 0.5),
            (start, row + rows - 0.5)]


def _ink_on(colour: Any) -> str:
    red, green, blue = to_rgb(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.52 else "white"


def _figure(count: int, rows: int, title: str) -> tuple[style.Figure, list[style.Axes]]:
    return style.panels(count, title, width=8.6 if count == 1 else 6.6, columns=min(count, 2),
                        height=1.1 + 0.21 * min(max(rows, 4), MOST_ROW_LABELS))


def _frame(axes: style.Axes, sizes: Sequence[int], ends: tuple[float, float],
           rows: Sequence[tuple[int, int]], unit: str = "ranks") -> None:
    """Rows are equally high, as a single power of two matters as much as the range after it."""
    style.size_axis(axes, sizes)
    axes.set_xlim(*ends)
    axes.set_ylim(-0.5, len(rows) - 0.5)
    labelled = range(0, len(rows), math.ceil(len(rows) / MOST_ROW_LABELS))
    axes.set_yticks(labelled, [words.span(*rows[row]) for row in labelled])
    axes.tick_params(axis="y", length=0)
    axes.set_ylabel(unit)
    axes.spines[:].set_visible(False)
    # Shows wherever there is no time.
    axes.patch.set(hatch="////", edgecolor="#CCCCCC")


def _box(axes: style.Axes, corners: list[tuple[float, float]]) -> Bbox:
    """In points, once the figure is laid out."""
    return Bbox(axes.transData.transform([corners[0], corners[2]]))


def _write_first_that_fits(axes: style.Axes, boxes: Sequence[Bbox], texts: Sequence[str],
                           colour: Any, size: float) -> None:
    for text, box in itertools.product(texts, boxes):
        if len(text) * POINTS_PER_LETTER * size + 1 <= box.width and size <= box.height:
            x, y = axes.transAxes.inverted().transform(box.get_points().mean(axis=0))
            axes.text(x, y, text, transform=axes.transAxes, ha="center", va="center_baseline",
                      fontsize=size, color=_ink_on(colour), in_layout=False)
            return


def _row_labels(chart: Map) -> tuple[list[tuple[int, int]], str]:
    """In nodes, unless rows part within a node."""
    ranks = [(band.min_ranks, band.max_ranks) for band in chart.bands]
    nodes = [(-(-low // chart.ppn), high // chart.ppn) for low, high in ranks]
    if chart.ppn > 1 and all(low <= high for low, high in nodes):
        return nodes, "nodes"
    return ranks, "ranks"


def _paint(axes: style.Axes, chart: Map, pieces: Sequence[Piece]) -> None:
    colours = [look(piece.algorithm).colour for piece in pieces]
    axes.add_collection(PolyCollection(
        [_rectangle(piece.start, piece.end, piece.first_row, piece.rows) for piece in pieces],
        facecolors=colours, edgecolors=colours, linewidths=0.7))
    if chart.unmeasured:
        axes.add_collection(PolyCollection(
            [_rectangle(start, end, row) for row, start, end in chart.unmeasured],
            facecolors="none", edgecolors="white", linewidths=0, hatch=UNMEASURED))
    if len(chart.bands) <= MOST_OUTLINED:
        axes.add_collection(LineCollection(regions.borders(chart.bands), colors="white",
                                           linewidths=0.9, capstyle="projecting"))
    _frame(axes, chart.sizes,
           (min(piece.start for piece in pieces), max(piece.end for piece in pieces)),
           *_row_labels(chart))


def _name_region(axes: style.Axes, region: Sequence[Piece], number: int) -> None:
    name = region[0].algorithm
    boxes = [_box(axes, _rectangle(piece.start, piece.end, piece.first_row, piece.rows))
             for piece in region]
    boxes.sort(key=lambda box: -float(box.width * box.height))
    _write_first_that_fits(axes, boxes, (words.shortened(name), str(number)), look(name).colour, 8)


def decisions(maps: Sequence[Map], title: str = "") -> style.Figure:
    """Each region has its algorithm's name or number, so that nothing rests on colour alone."""
    shared, own = captions([each.facts for each in maps])
    figure, made = _figure(len(maps), max(len(each.bands) for each in maps),
                           title or words.titled("Decision map", shared))
    found = [regions.find(each.bands) for each in maps]
    names = sorted({region[0].algorithm for its in found for region in its}, key=words.natural)
    for axes, each, its, caption in zip(made, maps, found, own):
        _paint(axes, each, [piece for region in its for piece in region])
        style.panel_title(axes, caption)
    style.legend(figure, [
        Patch(facecolor=look(name).colour, label=f"{number}  {words.shortened(name)}")
        for number, name in enumerate(names, 1)] + [
        Patch(facecolor=style.MUTED, edgecolor="white", hatch=UNMEASURED,
              label="reaches beyond the measurements")] * any(each.unmeasured for each in maps))
    style.lay_out(figure)
    for axes, its in zip(made, found):
        for region in its:
            _name_region(axes, region, names.index(region[0].algorithm) + 1)
    return figure


def _scale(pairs: Sequence[Pair]) -> Any:
    """Blue gains and red loses, with white at 1. Differences of a few percent stay pale."""
    ratios = [pair.speedup for pair in pairs]
    reach = max(max(ratios), 1 / min(ratios), 1.2)
    colours = "RdBu_r" if all(pair.is_loss for pair in pairs) else "RdBu"
    return ScalarMappable(LogNorm(1 / reach, reach), colours)


def _colour_bar(figure: style.Figure, made: list[style.Axes], scale: Any,
                pairs: Sequence[Pair]) -> None:
    is_loss = all(pair.is_loss for pair in pairs)
    reach = scale.norm.vmax
    low = min(1, *(pair.speedup for pair in pairs)) if is_loss else 1 / reach
    steps = (1.05, 1.1, 1.2, 1.5) if reach < 2 else (1.5, 2, 3, 5, 10, 20, 50, 100, 1e3, 1e4, 1e5)
    above = spread([step for step in steps if step <= reach], 4)
    ticks = [tick for tick in (*(1 / step for step in above), 1, *above) if tick >= low]
    bar = figure.colorbar(scale, ax=made, ticks=ticks, pad=0.015, fraction=0.04,
                          aspect=9 * figure.get_figheight() / 1.6,
                          label="loss" if is_loss else "speed-up")
    bar.ax.set_yticklabels([f"{words.number(tick, 3 if tick > 1 else 2)}×" for tick in ticks])
    bar.ax.set_ylim(low, reach)
    bar.minorticks_off()
    bar.outline.set_visible(False)


def speedups(panels: dict[Facts, list[Pair]], title: str = "") -> style.Figure:
    everything = [pair for pairs in panels.values() for pair in pairs]
    shared, own = captions(list(panels))
    noun = "Loss" if all(pair.is_loss for pair in everything) else "Speed-up"
    figure, made = _figure(len(panels), max(len({pair.ranks for pair in pairs})
                                            for pairs in panels.values()),
                           title or words.titled(noun, shared))
    scale = _scale(everything)
    cells = []
    for axes, pairs, caption in zip(made, panels.values(), own):
        sizes = sorted({pair.size for pair in pairs})
        rows = {ranks: row for row, ranks in enumerate(sorted({pair.ranks for pair in pairs}))}
        extent = fastest.cells(sizes)
        shapes = [_rectangle(*extent[pair.size], rows[pair.ranks]) for pair in pairs]
        colours = scale.to_rgba([pair.speedup for pair in pairs])
        roomy = max(len(rows), len(sizes)) <= MOST_OUTLINED
        axes.add_collection(PolyCollection(shapes, facecolors=colours, edgecolors="white",
                                           linewidths=0.6 if roomy else 0, antialiased=roomy,
                                           rasterized=not roomy))
        _frame(axes, sizes, (extent[sizes[0]][0], extent[sizes[-1]][1]), [(r, r) for r in rows])
        style.panel_title(axes, caption)
        if roomy:
            cells += [(axes, *cell) for cell in zip(shapes, pairs, colours)]
    _colour_bar(figure, made, scale, everything)
    style.lay_out(figure)
    for axes, corners, pair, colour in cells:
        decimals = 2 if pair.speedup < 9.995 else 1 if pair.speedup < 99.95 else 0
        texts = [f"{pair.speedup:.{fewer}f}" for fewer in (decimals, max(decimals - 1, 0))]
        _write_first_that_fits(axes, [_box(axes, corners)], texts, colour, 6.5)
    return figure
