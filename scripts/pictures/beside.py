"""Measured times beside the simulated times of the same calls."""
import dataclasses
import statistics
from collections.abc import Hashable

from .results import Results, Run, grouped

MEASURED = ("native", "measured")


def _call(run: Run) -> Hashable:
    """Without its size, so that measurements between the simulated sizes join the curve."""
    facts, ppn = run.facts, run.facts.get("ppn")
    default = run.algorithm.partition(":")[0] == "default"
    return (facts.get("collective"), facts.get("type") or "double", facts.get("root") or "0",
            facts.get("in_place"), "default" if default else run.algorithm, run.ranks,
            min(int(ppn), run.ranks) if ppn.isdecimal() else ppn)


def joined(results: Results) -> Results:
    """A benchmark's runs join the simulated ones, where just one simulation is of their call."""
    simulated = grouped((run for run in results.runs if run.facts.get("engine") not in MEASURED),
                        _call)
    twins = {call: runs[0] for call, runs in simulated.items()
             if len({(run.facts, run.algorithm) for run in runs}) == 1}
    runs, measured = [], list(results.measured)
    for run in results.runs:
        if run.facts.get("engine") in MEASURED and (twin := twins.get(_call(run))):
            measured.append(Run(twin.facts, twin.algorithm, run.ranks, run.size, run.time,
                                is_measured=True))
        else:
            runs.append(run)
    return dataclasses.replace(results, runs=runs, measured=list(dict.fromkeys(measured)))


def pairs(results: Results) -> list[tuple[Run, float]]:
    """Each simulated run that was also measured, with the median of those times."""
    def case(run: Run) -> Hashable:
        return run.facts, run.algorithm, run.ranks, run.size

    measured = grouped((run for run in results.measured if run.time), case)
    simulated = {case(run): run for run in results.runs if run.time}
    return [(simulated[key], statistics.median(run.time for run in runs))
            for key, runs in measured.items() if key in simulated]
