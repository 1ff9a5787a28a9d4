"""Each library algorithm that is recorded: how to force it, and what collsim calls it."""
from dataclasses import dataclass, field


@dataclass
class Variant:
    collective: str
    algorithm: str
    choice: str
    settings: dict = field(default_factory=dict)
    applies: object = lambda ranks, count: True
    counts: tuple = (1, 3, 37, 1003)
    in_place: bool = False


def power_of_two(ranks, _count):
    return ranks & (ranks - 1) == 0


def long_enough(ranks, count):
    """Below this, MPICH refuses and UCC lowers the radix."""
    return count >= ranks * ranks


def mpich_4():
    yield Variant("allgather", "brucks", "bruck")
    yield Variant("allgather", "ring", "ring")
    yield Variant("allgather", "recursive_doubling", "recursive_doubling", applies=power_of_two)
    yield Variant("allreduce", "recursive_doubling", "recursive_doubling")
    yield Variant("allreduce", "reduce_scatter_allgather", "reduce_scatter_allgather",
                  applies=long_enough)
    yield Variant("alltoall", "brucks", "modified_bruck")
    yield Variant("alltoall", "pairwise", "pairwise_xor")
    yield Variant("alltoall", "scattered", "scattered:max_requests=4", {"THROTTLE": 4})
    yield Variant("alltoall", "pairwise_sendrecv_replace", "sendrecv_replace", in_place=True)
    yield Variant("barrier", "auto", "bruck")
    yield Variant("bcast", "binomial", "tree")
    yield Variant("bcast", "scatter_recursive_doubling_allgather", "scatter_allgather",
                  applies=power_of_two)
    yield Variant("bcast", "scatter_ring_allgather", "scatter_allgather_ring")
    yield Variant("reduce", "binomial", "stepwise:first_copy=1")
    yield Variant("reduce", "reduce_scatter_gather", "reduce_scatter_gather", applies=long_enough)
    for collective, ordered in [("reduce_scatter", "noncommutative"),
                                ("reduce_scatter_block", "butterfly")]:
        for name in ["recursive_halving", "recursive_doubling", "pairwise"]:
            yield Variant(collective, name, name)
        yield Variant(collective, "noncommutative", ordered, applies=power_of_two)
    for collective, name in [("gather", "binomial"), ("scatter", "binomial"),
                             ("scan", "recursive_doubling"), ("exscan", "recursive_doubling")]:
        yield Variant(collective, name, name)


def mpich_5():
    yield from mpich_4()
    yield Variant("allreduce", "ring", "chunked_ring:segment=32K", counts=(1, 3, 37, 32003))
    for k in [2, 3, 5]:
        exchange = {"RECEXCH_KVAL": k}
        yield Variant("allgather", "k_brucks", f"bruck:radix={k}", {"BRUCKS_KVAL": k})
        for distance in ["doubling", "halving"]:
            yield Variant("allgather", f"recexch_{distance}",
                          f"recexch:radix={k}:distance={distance}", exchange)
        for name in ["recexch", "k_reduce_scatter_allgather"]:
            yield Variant("allreduce", name, f"{name}:radix={k}", exchange)
        yield Variant("allreduce", "recursive_multiplying", f"recursive_multiplying:radix={k}",
                      {"RECURSIVE_MULTIPLYING_KVAL": k})
        yield Variant("alltoall", "k_brucks", f"k_brucks:radix={k}", {"BRUCKS_KVAL": k})
        yield Variant("barrier", "k_dissemination", f"k_dissemination:radix={k}",
                      {"DISSEM_KVAL": k})
        yield Variant("barrier", "recexch", f"recexch:radix={k}", exchange)
    for shape, k in [("kary", 3), ("knomial_1", 2), ("knomial_1", 3), ("knomial_2", 4)]:
        tree, choice = {"TREE_TYPE": shape, "TREE_KVAL": k}, f"tree:shape={shape}:radix={k}"
        chunked = {**tree, "TREE_PIPELINE_CHUNK_SIZE": 100}
        yield Variant("bcast", "tree", choice, {**tree, "IS_NON_BLOCKING": 0})
        yield Variant("bcast", "pipelined_tree", f"{choice}:overlap=1:segment=100", chunked,
                      counts=(3, 437))
        yield Variant("allreduce", "tree", f"{choice}:segment=100", chunked, counts=(3, 37))


def mpich_smp():
    """Short vectors, for which the inner algorithms are known."""
    stepwise = "stepwise:{0}.first_copy=1"
    yield Variant("allreduce", "smp", f"smp:reduce={stepwise.format('reduce')}:bcast=tree",
                  counts=(1,))
    yield Variant("barrier", "smp", "smp")
    yield Variant("bcast", "smp", "smp:bcast=tree:local=tree")
    yield Variant("reduce", "smp", f"smp:reduce={stepwise.format('reduce')}", counts=(1, 37))


def v_defaults():
    """Nothing is forced, so these also show what the library chooses."""
    yield Variant("allgatherv", "auto", "default", counts=(3, 37, 600, 1003))
    yield Variant("allgatherv", "auto", "default", counts=(2500, 5003, 20011, 32003))
    for in_place in [False, True]:
        yield Variant("alltoallv", "auto", "default", in_place=in_place)


def mpich_v():
    yield Variant("allgatherv", "brucks", "bruck")
    yield Variant("allgatherv", "recursive_doubling", "recursive_doubling", applies=power_of_two)
    yield Variant("allgatherv", "ring", "pipelined_ring", counts=(1, 37, 9001, 20011))
    yield Variant("alltoallv", "scattered", "scattered")
    yield Variant("alltoallv", "pairwise_sendrecv_replace", "sendrecv_replace", in_place=True)
    yield Variant("gatherv", "auto", "linear_nb")
    yield Variant("scatterv", "auto", "linear_nb")
    yield from v_defaults()


def open_mpi_v():
    for name in ["bruck", "ring", "sparbit"]:
        yield Variant("allgatherv", name, name)
    yield Variant("allgatherv", "neighbor", "neighbor", applies=lambda ranks, _: ranks % 2 == 0)
    yield Variant("allgatherv", "two_proc", "two_proc", applies=lambda ranks, _: ranks == 2)
    yield Variant("allgatherv", "default", "gatherv_bcast:bcast=knomial", {"bcast": "knomial"})
    for name in ["basic_linear", "pairwise"]:
        yield Variant("alltoallv", name, name)
    yield Variant("alltoallv", "auto", "basic_inplace", in_place=True)
    yield Variant("gatherv", "auto", "basic_linear")
    yield Variant("scatterv", "auto", "basic_linear")
    yield from v_defaults()


def ucc():
    for name in ["ring", "bruck", "sparbit"]:
        yield Variant("allgather", name, name)
    yield Variant("allgather", "neighbor", "neighbor", applies=lambda ranks, _: ranks % 2 == 0)
    yield Variant("allgather", "linear", "direct-messaging")
    yield Variant("allreduce", "ring", "two_way_ring", counts=(13, 24, 720, 1001),
                  applies=lambda ranks, count: count % ranks == 0)
    yield Variant("alltoall", "pairwise", "linear")
    yield Variant("reduce_scatter", "ring", "two_way_ring")
    yield Variant("reduce_scatter_block", "ring", "two_way_ring")
    for collective in ["allreduce", "bcast", "reduce"]:
        yield Variant(collective, "dbt", "dbt")
    for k in [2, 3, 4]:
        for collective, name, choice, variable in [
                ("allgather", "knomial", "knomial", "ALLGATHER_KN"),
                ("allreduce", "knomial", "knomial", "ALLREDUCE_KN"),
                ("barrier", "knomial", "knomial", "BARRIER_KN"),
                ("bcast", "knomial", "tree:overlap=1", "BCAST_KN"),
                ("gather", "knomial", "knomial", "GATHER_KN"),
                ("reduce", "knomial", "stepwise", "REDUCE_KN")]:
            yield Variant(collective, name, f"{choice}:radix={k}", {f"{variable}_RADIX": k})
        for collective, name, variable in [
                ("allreduce", "sra_knomial", "ALLREDUCE_SRA_KN"),
                ("bcast", "sag_knomial", "BCAST_SAG_KN"), ("reduce", "srg", "REDUCE_SRG_KN"),
                ("reduce_scatter_block", "knomial", "REDUCE_SCATTER_KN")]:
            yield Variant(collective, name, f"{name}:radix={k}", {f"{variable}_RADIX": k},
                          counts=(13, 37, 1003))
