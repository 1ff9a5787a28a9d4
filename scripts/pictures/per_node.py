"""Curves along the ranks per node, which is otherwise a fact that sets panels apart."""
import dataclasses
from collections.abc import Sequence
from typing import TypeVar

from . import words
from .results import Pair, Run, grouped

Point = TypeVar("Point", Run, Pair)

LABEL = "ranks per node"


def along_ppn(points: Sequence[Point]) -> list[Point]:
    """With the ppn in place of the ranks. What the sweep held fixed, nodes or ranks, is a fact."""
    known = [(point, int(point.facts.get("ppn"))) for point in points
             if point.facts.get("ppn").isdecimal() and int(point.facts.get("ppn"))]
    by_nodes = [words.counted(-(-point.ranks // ppn), "node") for point, ppn in known]
    by_ranks = [words.counted(point.ranks, "rank") for point, _ in known]
    has_whole_nodes = all(point.ranks % ppn == 0 for point, ppn in known)
    jobs = by_nodes if has_whole_nodes and len(set(by_nodes)) < len(set(by_ranks)) else by_ranks
    return [dataclasses.replace(point, ranks=ppn, facts=point.facts.plus(ppn="", job=job))
            for (point, ppn), job in zip(known, jobs)]


def most_values(points: Sequence[Point], axis: str) -> int:
    """The most sizes, or rank counts, that any one set of circumstances has."""
    return max((len({getattr(point, axis) for point in alike})
                for alike in grouped(points, lambda point: point.facts).values()), default=0)


def is_longest_axis(points: Sequence[Point]) -> bool:
    return most_values(along_ppn(points), "ranks") > max(most_values(points, "size"),
                                                         most_values(points, "ranks"))


def along_ppn_where_longest(points: Sequence[Point]) -> list[Point]:
    """Each sweep for itself, as a report may hold several."""
    sweeps = grouped(points, lambda point: point.facts.plus(ppn="")).values()
    return [point for sweep in sweeps
            for point in (along_ppn(sweep) if is_longest_axis(sweep) else sweep)]
