"""Which algorithm is fastest where."""
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .facts import Facts
from .results import Band, Map, Results, Run, grouped

# The times of the algorithms at each size, or at each rank count.
Sweep = Mapping[int, Mapping[str, float]]


@dataclass(frozen=True)
class Crossover:
    below: int
    above: int
    estimate: float
    loser: str
    winner: str


def sweep(runs: Sequence[Run], axis: str) -> Sweep:
    """`axis` is "size" or "ranks"."""
    points = grouped(runs, lambda run: int(getattr(run, axis)))
    return {x: {run.algorithm: run.time for run in points[x]} for x in sorted(points)}


def winners(times: Sweep) -> dict[int, str]:
    """A tie goes to the algorithm that stays fastest longest, so that it makes no crossover."""
    tied = [[name for name, time in point.items() if time <= min(point.values()) * (1 + 1e-9)]
            for point in times.values()]
    names: list[str] = []
    while len(names) < len(tied):
        lasting, end = tied[len(names)], len(names) + 1
        while end < len(tied) and (still := [name for name in lasting if name in tied[end]]):
            lasting, end = still, end + 1
        names += [lasting[0]] * (end - len(names))
    return dict(zip(times, names))


def _meeting(times: Sweep, below: int, above: int, loser: str, winner: str) -> float:
    """Where the two straight lines of a log-log plot meet; midway if either lacks a point."""
    share = 0.5
    if all(times[x].get(name) for x in (below, above) for name in (loser, winner)):
        lead, lag = (abs(math.log(times[x][winner] / times[x][loser])) for x in (below, above))
        share = lead / (lead + lag) if lead + lag else share
    return below * math.pow(above / below, share) if below else above * share


def crossovers(times: Sweep) -> list[Crossover]:
    best = list(winners(times).items())
    return [Crossover(below, above, _meeting(times, below, above, loser, winner), loser, winner)
            for (below, loser), (above, winner) in zip(best, best[1:]) if loser != winner]


def cells(sizes: Sequence[int]) -> dict[int, tuple[float, float]]:
    """The stretch of a logarithmic axis that is nearest to each of the sorted sizes."""
    inner = [math.sqrt(low * high) if low else high / 2 for low, high in zip(sizes, sizes[1:])]
    if not inner:
        only = sizes[0]
        return {only: (only / 2 ** 0.5, only * 2 ** 0.5) if only else (-0.5, 0.5)}
    edges = [sizes[0] ** 2 / inner[0] if sizes[0] else -inner[0], *inner,
             sizes[-1] ** 2 / inner[-1]]
    return dict(zip(sizes, zip(edges, edges[1:])))


def _map(facts: Facts, choices: Mapping[tuple[int, int], str]) -> Map:
    sizes = sorted({size for _, size in choices})
    extent = cells(sizes)
    bands = []
    for ranks, points in grouped(sorted(choices), lambda point: point[0]).items():
        stretches: list[tuple[float, float, str]] = []
        for point in points:
            start, end = extent[point[1]]
            if stretches and stretches[-1][1:] == (start, choices[point]):
                start = stretches.pop()[0]
            stretches.append((start, end, choices[point]))
        bands.append(Band(ranks, ranks, stretches))
    return Map(facts, sizes, bands)


def maps(results: Results) -> list[Map]:
    """Each table's map; a library's choices beside the best; and the fastest of other runs."""
    found = list(results.maps)
    tabled = {each.facts.plus(engine="") for each in found}
    audits = grouped((pair for pair in results.pairs
                      if pair.is_loss and not pair.facts.get("subject")), lambda pair: pair.facts)
    for facts, pairs in audits.items():
        found += [_map(facts.plus(subject="the library's choice"),
                       {(pair.ranks, pair.size): pair.baseline for pair in pairs}),
                  _map(facts.plus(subject="its best algorithm"),
                       {(pair.ranks, pair.size): pair.candidate for pair in pairs})]
    for facts, runs in grouped(results.runs, lambda run: run.facts).items():
        if (facts not in audits and facts.plus(engine="") not in tabled
                and not facts.get("subject")):
            found.append(_map(facts, {
                (ranks, size): name for ranks, row in grouped(runs, lambda run: run.ranks).items()
                for size, name in winners(sweep(row, "size")).items()}))
    return found
