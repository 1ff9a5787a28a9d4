"""For each library, a choice of every algorithm and the function that must run for it."""
import re

import pytest


def same(*names):
    return {name: name.split(":")[0] for name in names}


OPEN_MPI_4 = {
    "allgather": {"linear": "basic_linear", **same("bruck", "ring"), "two_proc": "two_procs",
                  "recursive_doubling": "recursivedoubling", "neighbor": "neighborexchange"},
    "allgatherv": {"gatherv_bcast": "basic_default", **same("bruck", "ring"),
                   "neighbor": "neighborexchange", "two_proc": "two_procs"},
    "alltoallv": same("basic_linear", "pairwise"),
    "allreduce": {**same("basic_linear", "nonoverlapping", "ring"),
                  "recursive_doubling": "recursivedoubling", "rabenseifner": "redscat_allgather",
                  "segmented_ring:segment=64": "ring_segmented"},
    "alltoall": {"linear": "basic_linear", **same("pairwise", "linear_sync"),
                 "modified_bruck": "bruck", "two_proc": "two_procs"},
    "barrier": {"linear": "basic_linear", "double_ring": "doublering", **same("bruck", "tree"),
                "recursive_doubling": "recursivedoubling", "two_proc": "two_procs"},
    "bcast": {**same("basic_linear", "chain:fanout=3:segment=1K", "pipeline:segment=512",
                     "binomial", "knomial:radix=3:segment=2K", "scatter_allgather",
                     "scatter_allgather_ring"),
              "split_binary_tree": "split_bintree", "binary_tree:segment=256": "bintree"},
    "exscan": {"linear": "linear", "recursive_doubling": "recursivedoubling"},
    "gather": same("basic_linear", "binomial", "linear_sync:segment=128"),
    "reduce": {"linear": "basic_linear", "rabenseifner": "redscat_gather",
               **same("chain", "pipeline:segment=1K", "binary", "binomial:segment=2K"),
               "in-order_binary": "in_order_binary"},
    "reduce_scatter": {"non-overlapping": "nonoverlapping", **same("ring", "butterfly"),
                       "recursive_halving": "basic_recursivehalving"},
    "reduce_scatter_block": {**same("basic_linear", "butterfly"),
                             "recursive_doubling": "recursivedoubling",
                             "recursive_halving": "recursivehalving"},
    "scan": {"linear": "linear", "recursive_doubling": "recursivedoubling"},
    "scatter": same("basic_linear", "binomial", "linear_nb"),
}

MPICH_4 = {
    "allgather": {"bruck": "brucks", **same("ring", "recursive_doubling")},
    "allgatherv": {"bruck": "brucks", "pipelined_ring": "ring", **same("recursive_doubling")},
    "alltoallv": same("scattered"),
    "allreduce": same("recursive_doubling", "reduce_scatter_allgather"),
    "alltoall": {"modified_bruck": "brucks", "pairwise_xor": "pairwise", **same("scattered")},
    "barrier": {"bruck": "dissemination"},
    "bcast": {"tree": "binomial", "scatter_allgather": "scatter_recursive_doubling_allgather",
              "scatter_allgather_ring": "scatter_ring_allgather"},
    "exscan": same("recursive_doubling"),
    "gather": same("binomial"),
    "reduce": {"stepwise:first_copy=1": "binomial", **same("reduce_scatter_gather")},
    "reduce_scatter": same("recursive_doubling", "recursive_halving", "pairwise"),
    "reduce_scatter_block": same("recursive_doubling", "recursive_halving", "pairwise"),
    "scan": same("recursive_doubling"),
    "scatter": same("binomial"),
}

MPICH_5 = {
    **MPICH_4,
    "allgather": {**MPICH_4["allgather"], "bruck:radix=3": "k_brucks", "recexch:radix=3": "recexch",
                  "recexch:distance=halving": "recexch"},
    "allreduce": {**MPICH_4["allreduce"], "chunked_ring:segment=32K": "ring",
                  **same("recursive_multiplying:radix=3", "recexch:radix=3",
                         "k_reduce_scatter_allgather:radix=3",
                         "tree:shape=kary:radix=3:segment=1K")},
    "alltoall": {**MPICH_4["alltoall"], **same("k_brucks:radix=3")},
    "barrier": same("k_dissemination:radix=3", "recexch:radix=3"),
    "bcast": {**MPICH_4["bcast"], "tree:shape=knomial_1:radix=3:overlap=1": "tree",
              "tree:radix=4:segment=1K": "pipelined_tree"},
}

UCC = {
    "allgather": {**same("knomial:radix=2", "ring", "neighbor", "bruck", "sparbit"),
                  "direct-messaging": "linear"},
    "allreduce": {**same("knomial:radix=3", "sra_knomial:radix=3", "dbt"), "two_way_ring": "ring"},
    "alltoall": {"linear": "pairwise", "modified_bruck": "bruck"},
    "barrier": same("knomial:radix=3"),
    "bcast": same("knomial:radix=3", "sag_knomial:radix=3", "dbt"),
    "gather": same("knomial:radix=3"),
    "reduce": {"stepwise:radix=3": "knomial", "dbt": "dbt", "srg:radix=3": "srg_knomial"},
    "reduce_scatter": {"two_way_ring": "ring"},
    "reduce_scatter_block": {"two_way_ring": "ring", **same("knomial:radix=3")},
}

ALGORITHMS = {
    "openmpi-4.1": OPEN_MPI_4,
    "openmpi-5.0": {**OPEN_MPI_4, "allgather": {**OPEN_MPI_4["allgather"], **same("sparbit")}},
    "mpich-4.0": MPICH_4, "mpich-5.0": MPICH_5, "ucc-1.8": UCC}


def parameters(algorithm):
    return dict(part.split("=") for part in algorithm.split(":")[1:])


def number(text):
    return int(text.rstrip("KM")) << {"K": 10, "M": 20}.get(text[-1], 0)


def function_of(library, collective, algorithm):
    """Where one collsim algorithm stands for several of MPICH's, the parameters tell which."""
    name, given = algorithm.split(":")[0], parameters(algorithm)
    if library.startswith("mpich") and (collective, name) == ("bcast", "tree") and given:
        return "pipelined_tree" if "segment" in given else "tree"
    if library.startswith("mpich") and (collective, name) == ("allgather", "bruck") and given:
        return "k_brucks"
    return next(function for text, function in ALGORITHMS[library][collective].items()
                if text.split(":")[0] == name)


def assert_open_mpi_ran(library, collective, algorithm, functions, where):
    """After a redirect, the last function of the collective is the one that did the work."""
    own = [match for function in functions if (match := re.fullmatch(
        f"ompi_coll_base_{collective}_(?:intra_|(?=basic_linear))(.*)", function))]
    name, *numbers = own[-1][1].removesuffix("_pof2").split(",")
    given = parameters(algorithm)
    wanted = function_of(library, collective, algorithm)
    if wanted == "pipeline" and name == "chain" and numbers[1] == "1":
        name, numbers = "pipeline", numbers[:1]
    assert name == wanted, (where, algorithm, functions)
    values = [number(given.get("segment", "0")), int(given.get("fanout", given.get("radix", 4)))]
    assert [max(int(n), i) for i, n in enumerate(numbers)] == values[:len(numbers)], (where,
                                                                                      algorithm)
    for inner in given.keys() & OPEN_MPI_4.keys():
        settings = [f"{key.split('.')[1]}={value}" for key, value in given.items()
                    if key.startswith(inner + ".")]
        assert_open_mpi_ran(library, inner, ":".join([given[inner], *settings]), functions, where)


def assert_ucc_ran(collective, algorithm, functions, where):
    """A collective's plain initialiser stands for its first algorithm, also as a fallback."""
    prefix = "ucc_tl_ucp_" + {"reduce_scatter": "reduce_scatterv",
                              "reduce_scatter_block": "reduce_scatter"}.get(collective, collective)
    first = "pairwise" if collective == "alltoall" else "knomial"
    ran = f"{prefix}_{first}_init" if f"{prefix}_init" in functions else functions[0]
    assert ran == f"{prefix}_{function_of('ucc-1.8', collective, algorithm)}_init", (where,
                                                                                     functions)
    radices = {int(function.split(",")[1]) for function in functions if "," in function}
    assert radices <= {min(int(parameters(algorithm).get("radix", 4)), where[0])}, (where,
                                                                                    algorithm)


def assert_ran(library, collective, algorithm, functions, where):
    if not functions:
        pytest.fail(f"no algorithm ran for {where}")
    if library.startswith("openmpi"):
        assert_open_mpi_ran(library, collective, algorithm, functions, where)
    elif library.startswith("ucc"):
        assert_ucc_ran(collective, algorithm, functions, where)
    else:
        function = function_of(library, collective, algorithm)
        wanted = f"MPIR_{collective.capitalize()}_intra_{function}"
        name, *numbers = functions[0].split(",")
        assert name == wanted, (where, algorithm, functions)
        assert numbers in ([], [parameters(algorithm).get("radix", "2")]), (where, algorithm)
