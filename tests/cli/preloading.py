"""Running MPI programs under libcollsim-preload, on Debian's libraries and on shared memory."""
import itertools
import json
import re
from pathlib import Path

from harness import rows
from installed_mpi import Mpi

FORCED = {"allgather": "bruck", "allgatherv": "pipelined_ring:segment=20", "allreduce": "ring",
          "alltoall": "modified_bruck", "alltoallv": "pairwise", "barrier": "bruck",
          "bcast": "scatter_allgather", "exscan": "recursive_doubling", "gather": "binomial",
          "gatherv": "linear_nb", "reduce": "binomial", "reduce_scatter": "ring",
          "reduce_scatter_block": "pairwise", "scan": "recursive_doubling", "scatter": "binomial",
          "scatterv": "linear_nb"}
ORDERED = {"allreduce": "recursive_doubling", "reduce": "in-order_binary",
           "reduce_scatter": "non-overlapping:reduce=in-order_binary",
           "reduce_scatter_block": "basic_linear:reduce=in-order_binary"}


def row(collective, *rules, **members):
    """Each rule is its first size, its algorithm and perhaps its ordered one."""
    keys = ["min_bytes", "algorithm", "ordered_algorithm"]
    return {"collective": collective, "element_bytes": 8, "min_ranks": 1, "max_ranks": 64,
            "rules": [dict(zip(keys, rule)) for rule in rules], **members}


def write_table(*own_rows, name="table.json", **members):
    Path(name).write_text(json.dumps({"format": "collsim-table", "format_version": 2,
                                      "rows": own_rows, **members}))
    return Path(name).resolve()


def forcing_table():
    return write_table(*(row(collective, (0, algorithm, ORDERED.get(collective)))
                         for collective, algorithm in FORCED.items()))


def rule_sizes(collective):
    """Where the rules of a row start. A size that not all ranks know chooses nothing."""
    one_rule = collective in ["alltoallv", "barrier", "gatherv", "scatterv"]
    return [0] if one_rule else [0, *(8 << step for step in range(1, 16))]


def runs_every_call(algorithm, ranks):
    """Given a commutative operation. A call that it refuses would meet the library's faults."""
    holds = {"a commutative operation": True, "an even number of ranks": ranks % 2 == 0,
             "exactly two ranks": ranks == 2}
    return all(holds.get(restriction) for restriction in algorithm["restrictions"])


def catalogue_rule(size, algorithm):
    inner = {parameter["name"] for parameter in algorithm["parameters"]}
    ordered = "a commutative operation" not in algorithm["restrictions"] and "reduce" not in inner
    return size, algorithm["algorithm"], None if ordered else ORDERED.get(algorithm["collective"])


def catalogue_table(rank_counts):
    """Takes our algorithms in turn, from size to size and from one rank count to the next."""
    catalogue, table = rows("list"), []
    for collective in FORCED:
        turns = itertools.cycle(each for each in catalogue if each["collective"] == collective)
        for ranks in rank_counts:
            fitting = (each for each in turns if runs_every_call(each, ranks))
            table.append(row(collective, *map(catalogue_rule, rule_sizes(collective), fitting),
                             min_ranks=ranks, max_ranks=ranks))
    return write_table(*table)


def notices(result):
    return re.findall(r"^collsim: (.*)$", result.stderr, re.M)


def served(result):
    return served_in(result.stderr)


def served_in(reports):
    """The calls of each collective that our algorithms ran, and that they left."""
    calls = {}
    for name, n, by in re.findall(r"^collsim: (\w+): (\d+) by (.*)$", reports, re.M):
        calls.setdefault(name, [0, 0])[by.startswith("the library")] += int(n)
    return calls


class Preloading(Mpi):
    timeout = 550

    def __init__(self, name, folder):
        super().__init__(name, folder)
        self.library = self.built(f"libcollsim-preload-{name}.so")
        self.preloaded.insert(0, self.library)

    def launch(self, ranks, *command, beside=(), status=0, **settings):
        """A setting in lower case is one of COLLSIM_."""
        settings = {key if key.isupper() else f"COLLSIM_{key.upper()}": value
                    for key, value in {"report": 1, **settings}.items()}
        return super().launch(ranks, *command, beside=beside, status=status, **settings)
