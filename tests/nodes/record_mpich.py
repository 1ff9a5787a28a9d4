#!/usr/bin/python3
"""Records what MPICH's defaults send between nodes, as JSON lines. Its cliques stand for nodes."""
import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parent.parent / "ucx"))
import record  # noqa: E402

# Both sides of each threshold. A bcast counts chars, and the others doubles.
COUNTS = {"allreduce": [1, 5, 3000], "barrier": [0], "bcast": [64, 12287, 12288, 524287, 524288],
          "reduce": [1, 256, 257, 5000], "scan": [10]}


def cases_for(options: argparse.Namespace, placement: str) -> list[dict[str, Any]]:
    generator = random.Random(options.seed)
    ranks = options.nodes * options.ppn
    return [{"library": options.library, "collective": collective, "ranks": ranks,
             "ppn": options.ppn, "placement": placement, "count": count,
             "root": generator.randrange(ranks) * (collective in record.ROOTED)}
            for collective, counts in COUNTS.items() for count in counts]


def traffic(sends: list[list[list[int]]]) -> list[list[int]]:
    messages: Counter[tuple[int, int]] = Counter()
    volume: Counter[tuple[int, int]] = Counter()
    for source, of_rank in enumerate(sends):
        for destination, size in of_rank:
            messages[source, destination] += 1
            volume[source, destination] += size
    return [[*pair, messages[pair], volume[pair]] for pair in sorted(messages)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("--mpicc", default="mpicc")
    parser.add_argument("--mpirun", default="mpirun")
    parser.add_argument("--nodes", type=int, default=3)
    parser.add_argument("--ppn", type=int, default=3)
    parser.add_argument("--placement", choices=["block", "cyclic"], default="block")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases = cases_for(options, options.placement)
    flags = ["-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1"]
    settings = {"MPIR_CVAR_CH4_NETMOD": "ucx", "MPIR_CVAR_NUM_CLIQUES": str(options.nodes),
                "MPIR_CVAR_CLIQUES_BY_BLOCK": str(int(options.placement == "block"))}
    with tempfile.TemporaryDirectory() as scratch:
        program = record.build(options.mpicc, Path(scratch))
        observed = record.sends(program, [{**case, "in_place": 0, "choice": "-"} for case in cases],
                                options.mpirun, options.nodes * options.ppn, (flags, settings))
    for case, sends in zip(cases, observed, strict=True):
        print(json.dumps({**case, "traffic": traffic(sends)}, separators=(",", ":")))


if __name__ == "__main__":
    main()
