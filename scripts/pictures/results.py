"""What collsim's results hold, whichever command wrote them."""
import dataclasses
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from .facts import Facts

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

# The keys of `run --explain`, without their "_us".
PARTS = ("latency", "overhead", "bandwidth", "reduction", "copy", "waiting")
# Likewise those of --samples: the least time, the quartiles and the greatest.
SPREAD = ("min", "q1", "q3", "max")


class BadInput(Exception):
    """Its text is for the user, and names the cause and the place."""


@dataclass(frozen=True)
class Run:
    facts: Facts
    algorithm: str
    ranks: int
    size: int
    time: float  # microseconds, as all times here
    traffic: Sequence[Sequence[int]] | None = None
    parts: Sequence[float] = ()  # in the order of PARTS
    is_measured: bool = False  # one of the times that `validate` holds a simulation against
    spread: Sequence[float] = ()  # in the order of SPREAD
    export_runs: str = ""  # in its place, where the library's file gives up a table's rule


@dataclass(frozen=True)
class Untimed:
    facts: Facts
    algorithm: str
    status: str
    note: str


@dataclass(frozen=True)
class Pair:
    """Two algorithms on one case. In a loss, the baseline is what a library chooses."""
    facts: Facts
    ranks: int
    size: int
    baseline: str
    baseline_time: float
    candidate: str
    candidate_time: float
    is_loss: bool = False

    @property
    def speedup(self) -> float:
        return self.baseline_time / self.candidate_time if self.candidate_time else 1


@dataclass(frozen=True)
class Calls:
    """An application's calls of one kind, and their time in all under each way to run them."""
    facts: Facts
    ranks: int
    sizes: tuple[int, int]  # the least and the greatest
    is_ordered: bool
    number: int
    times: dict[str, float]


@dataclass(frozen=True)
class Band:
    """For a range of rank counts: stretches of sizes, each from, to and its algorithm."""
    min_ranks: int
    max_ranks: int
    stretches: Sequence[tuple[float, float, str]]


@dataclass(frozen=True)
class Map:
    facts: Facts
    sizes: Sequence[int]  # sampled, or the ends of the tuned range
    bands: Sequence[Band]
    unmeasured: Sequence[tuple[int, float, float]] = ()  # a band's index, and sizes from and to
    ppn: int = 1  # above 1, the bands are labelled with the nodes that they fill


@dataclass(frozen=True)
class Rule:
    facts: Facts
    min_ranks: int
    max_ranks: int
    min_bytes: int
    algorithm: str
    ordered_algorithm: str
    evidence: str
    worst_case: str = ""
    measured: str = ""


@dataclass(frozen=True)
class Table:
    name: str
    library: str
    text: str


@dataclass(frozen=True)
class Span:
    rank: int
    kind: str
    start: float
    end: float
    critical: bool


@dataclass(frozen=True)
class Message:
    source: int
    sent: float
    destination: int
    arrived: float
    critical: bool


@dataclass(frozen=True)
class Link:
    name: str
    carried: int
    utilization: float


@dataclass(frozen=True)
class Trace:
    facts: Facts
    ranks: int
    spans: Sequence[Span]
    messages: Sequence[Message]
    links: Sequence[Link]

    @property
    def time(self) -> float:
        return max((span.end for span in self.spans), default=0)


@dataclass(frozen=True)
class Fault:
    kind: str
    ranks: int
    count: int
    message: str
    reproduce: str


@dataclass(frozen=True)
class Check:
    facts: Facts
    algorithm: str
    status: str
    cases: int
    faults: Sequence[Fault]


@dataclass
class Results:
    runs: list[Run] = field(default_factory=list)
    measured: list[Run] = field(default_factory=list)
    untimed: list[Untimed] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    calls: list[Calls] = field(default_factory=list)
    maps: list[Map] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    def _lists_with_facts(self) -> list[str]:
        return [each.name for each in dataclasses.fields(self) if each.name != "tables"]

    def all_facts(self) -> list[Facts]:
        return list(dict.fromkeys(item.facts for name in self._lists_with_facts()
                                  for item in getattr(self, name)))

    def of_collectives(self, names: Sequence[str]) -> "Results":
        return Results(tables=self.tables, **{
            kind: [item for item in getattr(self, kind) if item.facts.get("collective") in names]
            for kind in self._lists_with_facts()})

    def only(self, collectives: str, ranks: Sequence[int], sizes: Sequence[int]) -> "Results":
        """What --collective, --ranks and --size leave. An empty list leaves everything."""
        names = [name.strip().lower().removeprefix("mpi_") for name in collectives.split(",")
                 if name.strip()]
        present = dict.fromkeys(facts.get("collective") for facts in self.all_facts())
        for name in names:
            if name not in present:
                raise BadInput(f"--collective: the results have no {name}, only "
                               f"{', '.join(present)}")
        kept = self.of_collectives(names or list(present))
        for key, wanted in (("ranks", set(ranks)), ("size", set(sizes))):
            if wanted:
                kept.runs = [run for run in kept.runs if getattr(run, key) in wanted]
                kept.measured = [run for run in kept.measured if getattr(run, key) in wanted]
                kept.pairs = [pair for pair in kept.pairs if getattr(pair, key) in wanted]
                kept.calls = [each for each in kept.calls if wanted & (
                    {each.ranks} if key == "ranks" else set(each.sizes))]
                if not (kept.runs or kept.measured or kept.calls):
                    raise BadInput(f"--{key}: the results have no time there")
        return kept


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In the order of first appearance."""
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(index * (len(items) - 1) / max(most - 1, 1))] for index in range(most)]
