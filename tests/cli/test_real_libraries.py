"""Exports and collsim's knowledge of libraries, held against the running libraries.

Debian's Open MPI 4.1 and MPICH 4.0 take part if they are installed; for the others see real_mpi.py.
"""
import json
import re
from pathlib import Path

import pytest
from export_tables import Export, row, write_table
from harness import ROOT, collsim, rows
from library_functions import ALGORITHMS, assert_ran
from real_mpi import Call, Installation
from rules_files import MISTAKES

OPEN_MPI = ["openmpi-4.1", "openmpi-5.0"]
MPICH = ["mpich-4.0", "mpich-5.0"]
LIBRARIES = [*OPEN_MPI, *MPICH, "ucc-1.8"]
REDUCTIONS = ["allreduce", "reduce", "reduce_scatter", "reduce_scatter_block", "scan", "exscan"]
ASSUME_ALL = ["--assume-commutative", "--assume-uniform-types"]
SIZELESS = ["barrier", "gather", "scatter", "scan", "exscan", "allgatherv", "alltoallv"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    built = {}

    def get(library):
        if library not in built:
            built[library] = Installation(library, tmp_path_factory.mktemp(library))
        return built[library]
    return get


def export_for(mpi, table, *options):
    return Export(table, mpi.library, *options, *(["--mpich", mpi.prefix] if mpi.prefix else []))


def predictions(table, ranks, calls):
    """What collsim says runs, for each call."""
    said = {}
    for key in {(c.collective, c.element_bytes, "n" in c.flags) for c in calls}:
        counts = {c.count for c in calls if c.collective == key[0]}
        for found in rows("select", table, key[0], "--ranks", ",".join(map(str, ranks)), "--count",
                          ",".join(map(str, counts)), "--type", {1: "char", 8: "double"}[key[1]],
                          *(["--op", "noncommutative"] if key[2] else [])):
            said[key, found["ranks"], found["count"]] = found.get("runs", found["algorithm"])
    return lambda c, p: said[(c.collective, c.element_bytes, "n" in c.flags), p, c.count]


def staircase(library, spans):
    """A table that names every algorithm, in another order and at other sizes in each row."""
    table = []
    for collective, algorithms in ALGORITHMS[library].items():
        for turn, (low, high) in enumerate(spans):
            names = [name for name in algorithms if not name.startswith("smp")
                     and (name != "two_proc" or high == 2)
                     and (low == high != 3
                          or (collective, name) not in NEED_POWER_OF_TWO[library[0]])]
            names = names[turn % len(names):] + names[:turn % len(names)]
            names = names[-1:] if collective in SIZELESS else names
            table.append(row(collective, low, high, {
                step and (step + 8) * 480 + 8 * turn: name for step, name in enumerate(names)}))
    return table


# Rows with these are kept to one rank count, a power of two.
NEED_POWER_OF_TWO = {
    "o": [("allgather", "recursive_doubling"), ("allgather", "neighbor"),
          ("allgatherv", "neighbor")],
    "m": [("allgather", "recursive_doubling"), ("allgatherv", "recursive_doubling")],
    "u": [("allgather", "neighbor"), ("allreduce", "two_way_ring")]}


def edges(table_row):
    """The last count of each rule and the first of the next, with the algorithm there."""
    rules = table_row["rules"]
    yield rules[-1]["min_bytes"] // 8 + 600, rules[-1]["algorithm"]
    for before, after in zip(rules, rules[1:]):
        yield after["min_bytes"] // 8 - 1, before["algorithm"]
        yield after["min_bytes"] // 8, after["algorithm"]


@pytest.mark.parametrize("library", LIBRARIES)
def test_both_sides_of_every_threshold(installed, library):
    mpi = installed(library)
    table = staircase(library, [(2, 2), (3, 3), (4, 4), (5, 6)])
    flags = export_for(mpi, write_table(table), *ASSUME_ALL).flags
    for ranks in range(2, 7):
        wanted = [(Call(each["collective"], count), name) for each in table
                  if each["min_ranks"] <= ranks <= each["max_ranks"] for count, name in edges(each)
                  if name != "two_way_ring" or each["collective"] != "allreduce"
                  or count % ranks == 0]
        seen = mpi.observe(ranks, [call for call, _ in wanted], flags)
        assert mpi.messages == ""
        for (call, name), what in zip(wanted, seen):
            assert what.right, (ranks, call, name)
            assert_ran(library, call.collective, name, what.functions, (ranks, call))


@pytest.mark.parametrize("library", LIBRARIES)
def test_outside_the_tuned_ranks_the_library_decides(installed, library):
    mpi = installed(library)
    name = "dbt" if library == "ucc-1.8" else "scatter_allgather_ring"
    table = write_table([row("bcast", 3, 3, {0: name})], assume_uniform_types=True)
    for options, ranks, obeyed in [([], 2, False), ([], 3, True), ([], 4, False),
                                   (["--extrapolate"], 4, True)]:
        [seen] = mpi.observe(ranks, [Call("bcast", 100)], export_for(mpi, table, *options).flags)
        assert seen.right and seen.functions[0].endswith(("dbt_init", "_ring",
                                                          "ring_allgather")) == obeyed


@pytest.mark.parametrize("library", LIBRARIES)
def test_an_export_keeps_every_legal_call_right(installed, library):
    mpi = installed(library)
    table = staircase(library, [(2, 2)])
    table = [{**each, "min_ranks": 2, "max_ranks": 7} for each in table]
    for each in table:
        if each["collective"] in ["gather", "scatter"]:
            each["rules"] = row("", 0, 0, {0: "binomial", 64: "basic_linear"})["rules"]
        if library in MPICH and each["collective"] in ["allreduce", "reduce"]:
            each["rules"].append({"min_bytes": 20000, "algorithm": "smp"})
    calls = [Call(each["collective"], count, 8, flags) for each in table
             for count in [0, 1, 3, *(count for count, _ in edges(each))]
             for flags in (["n", "u", "i"]
                           if each["collective"] in REDUCTIONS else ["-", "z", "iz"])
             if "i" not in flags or each["collective"] not in ["reduce", "bcast", "scatter"]]
    flags = export_for(mpi, write_table(table), "--assume-uniform-types").flags
    for ranks in [4, 7]:
        assert [call for call, seen in zip(calls, mpi.observe(ranks, calls, flags))
                if not seen.right] == []


@pytest.mark.parametrize("library", OPEN_MPI)
def test_exactly_the_unsafe_algorithms_give_wrong_results(installed, library):
    mpi = installed(library)
    table = [row(collective, 7, 7, {step * 4000: name for step, name in enumerate(
        ALGORITHMS[library][collective])}) for collective in ["allreduce", "reduce_scatter"]]
    for table_rows in [table, [row("reduce", 7, 7, {
            step * 4000: name for step, name in enumerate(ALGORITHMS[library]["reduce"])})]]:
        wanted = [(each["collective"], rule) for each in table_rows for rule in each["rules"]]
        calls = [Call(collective, rule["min_bytes"] // 8 + 400, 8, "n") for collective,
                 rule in wanted]
        flags = export_for(mpi, write_table(table_rows), "--assume-commutative").flags
        listed = {(each["collective"], each["name"]): "wrong" in (each["restrictions"] or "")
                  for each in rows("list", "--library", library)}
        for (collective, rule), seen in zip(wanted, mpi.observe(7, calls, flags)):
            assert seen.right != listed[collective, rule["algorithm"].split(":")[0]], rule


@pytest.mark.parametrize("library", OPEN_MPI)
def test_redirects_and_inner_calls(installed, library):
    mpi = installed(library)
    table = write_table([
        row("allgather", 2, 9, {0: "recursive_doubling", 32: "neighbor", 64: "linear"}),
        row("allreduce", 2, 9, {0: "ring", 64: "segmented_ring:segment=20", 160: "nonoverlapping"}),
        row("allreduce", 2, 9, {0: "rabenseifner"}, 1),
        row("bcast", 2, 9, {0: "scatter_allgather", 56: "split_binary_tree:segment=40",
                            240: "knomial:radix=3"}),
        row("reduce", 2, 9, {0: "rabenseifner", 168: "chain:fanout=2", 400: "default"}),
        row("reduce_scatter", 2, 9, {0: "non-overlapping"}),
        row("reduce_scatter_block", 2, 9, {0: "basic_linear"})], library=library)
    calls = [Call(collective, count) for count in range(1, 24) for collective in
             ["allgather", "allreduce", "bcast", "reduce", "reduce_scatter",
              "reduce_scatter_block"]]
    said = predictions(table, [5, 6], calls)
    flags = export_for(mpi, table, *ASSUME_ALL).flags
    for ranks in [5, 6]:
        for call, seen in zip(calls, mpi.observe(ranks, calls, flags)):
            assert_ran(library, call.collective, said(call, ranks), seen.functions, (ranks, call))


def default_table(library, **members):
    return write_table([row(collective, 1, 1, {0: "default"})
                        for collective in ALGORITHMS[library]],
                       library=library, **members)


def after_redirects(function, ranks, count):
    """The substitutions that the built-in decision can meet, as recorded from both releases."""
    name = function.split(",")[0].removeprefix("ompi_coll_base_")
    power = 1 << ranks.bit_length() - 1
    applies, instead = {
        "allreduce_intra_ring_segmented": (True, "ring"),
        "allreduce_intra_ring": (count < ranks, "recursivedoubling"),
        "allreduce_intra_redscat_allgather": (count < power, "basic_linear"),
        "reduce_intra_redscat_gather": (count < power, "basic_linear"),
        "bcast_intra_scatter_allgather": (count < ranks, "basic_linear"),
        "allgather_intra_recursivedoubling": (ranks != power, "bruck"),
        "allgatherv_intra_neighborexchange": (ranks % 2, "ring"),
        "allgather_intra_neighborexchange": (ranks % 2, "ring")}.get(name, (False, ""))
    other = re.sub("_intra_.*", f"_intra_{instead}", function)
    return after_redirects(other, ranks, count) if applies else function


@pytest.mark.parametrize("library", OPEN_MPI)
def test_open_mpi_defaults_at_every_threshold(installed, library):
    """The library decides for pretended rank counts, on both sides of every power of two."""
    mpi = installed(library)
    ranks = sorted({2 ** k - below for k in range(2, 14) for below in [0, 1]} | {2})
    counts = sorted({2 ** k - below for k in range(1, 24) for below in [0, 1]})
    calls = [Call(collective, count, 1, flags, p) for collective in ALGORITHMS[library]
             for flags in ["-", "n"][:1 + (collective in REDUCTIONS)] for p in ranks
             for count in ([0] if collective == "barrier" else counts) if count * p < 2 ** 31]
    said = predictions(default_table(library), ranks, calls)
    for call, seen in zip(calls, mpi.observe(2, calls, [])):
        ran = after_redirects(seen.functions[0], call.pretended_ranks, call.count)
        outer = re.sub(r":(reduce|bcast|gatherv?|scatter)[.=][^:]*", "",
                       said(call, call.pretended_ranks))
        assert_ran(library, call.collective, outer, [ran], call)


@pytest.mark.parametrize("library", [*MPICH, "ucc-1.8"])
def test_other_defaults_on_both_sides(installed, library):
    mpi = installed(library)
    sizes = {"allgather": [4096, 81920, 524288], "allreduce": [9, 4096],
             "alltoall": [129, 257, 32769], "bcast": [12289, 32768, 524289],
             "reduce": [2049, 32768], "reduce_scatter": [524288], "reduce_scatter_block": [524288],
             **({"allgatherv": [81920, 524288]} if library in MPICH else {})}
    flags = export_for(mpi, default_table(library), "--extrapolate").flags
    for ranks in [4, 8, 9]:
        table = default_table(library, source={"settings": {"ppn": ranks}})
        calls = [Call(collective, max(1, -(-size // divisor) - below), 1)
                 for collective, thresholds in sizes.items() for size in thresholds
                 for divisor in {ranks if "_s" in collective or "gather" in collective else 1}
                 for below in [0, 1]]
        said = predictions(table, [ranks], calls)
        for call, seen in zip(calls, mpi.observe(ranks, calls, flags)):
            assert_ran(library, call.collective, said(call, ranks), seen.functions, (ranks, call))


def test_ucc_radices_change_at_the_thresholds(installed):
    """Rank 0 of a k-nomial allreduce on 4 ranks sends 2 messages with radix 2, and 3 with 4."""
    mpi = installed("ucc-1.8")
    table = write_table([
        row("allreduce", 4, 4, {0: "knomial:radix=2", 1024: "knomial", 2048: "default",
                                8192: "knomial:radix=2"}),
        row("bcast", 4, 4, {0: "knomial:radix=2"}), row("barrier", 4, 4, {0: "knomial:radix=2"})],
        library="ucc-1.8")
    calls = [*(Call("allreduce", size, 1) for size in [1023, 1024, 4095, 8191, 8192]),
             Call("bcast", 1), Call("barrier", 0)]
    seen = mpi.observe(4, calls, export_for(mpi, table).flags)
    assert [each.functions.count("ucp_tag_send_nbx") for each in seen[:3] + seen[4:]] == [2, 3, 3,
                                                                                          2, 2, 2]
    assert "sra_knomial" in seen[3].functions[0]


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_tuned_table_is_obeyed(installed, library):
    mpi = installed(library)
    collsim("tune", "allreduce", "bcast", "allgather", "--model",
            ROOT / "examples/textbook-loggp.json",
            "--ranks", "4..5", "--size", "8..256K", "--library", library, "--jobs", 1, "-o",
            "t.json")
    table = json.loads(Path("t.json").read_text())["rows"]
    flags = export_for(mpi, "t.json").flags
    named = 0
    for ranks in [4, 5]:
        wanted = [(Call(each["collective"], count), name) for each in table
                  if each["min_ranks"] <= ranks <= each["max_ranks"] for count, name in edges(each)
                  if name != "default" and count]
        said = predictions("t.json", [ranks], [call for call, _ in wanted])
        for (call, _), seen in zip(wanted, mpi.observe(ranks, [call for call, _ in wanted], flags)):
            assert seen.right
            assert_ran(library, call.collective, said(call, ranks), seen.functions, (ranks, call))
        named += len(wanted)
    assert named > 0


@pytest.mark.parametrize("library", OPEN_MPI)
def test_open_mpi_reads_mistakes_as_audit_says(installed, library):
    mpi = installed(library)
    flags = export_for(mpi, default_table(library)).flags
    for name, mistake in MISTAKES.items():
        Path("exported").write_bytes(mistake.text.encode())
        if mistake.ran is None:
            assert mpi.launch(4, [Call("bcast", 100)], flags).returncode != 0
        elif mistake.kind != "caution":
            [seen] = mpi.observe(4, [Call("bcast", 100)], flags)
            assert_ran(library, "bcast", mistake.ran, seen.functions, name)


@pytest.mark.parametrize("library", MPICH)
def test_mpich_runs_two_levels_only_where_it_may(installed, library):
    mpi = installed(library)
    collectives = ["allreduce", "barrier", "bcast", "reduce"]
    flags = export_for(mpi,
                       write_table([row(each, 2, 4, {0: "smp"}) for each in collectives])).flags
    *plain, ordered = mpi.observe(4, [*(Call(each, 9) for each in collectives),
                                      Call("allreduce", 9, 8, "n")], flags)
    assert all(seen.right and "_smp" in seen.functions[0] for seen in plain)
    assert ordered.right and ordered.functions == ["MPIR_Allreduce_intra_recursive_doubling"]


def test_ucc_obeys_a_table_too_long_for_its_file(installed):
    mpi = installed("ucc-1.8")
    each = row("allreduce", 2, 3, {step * 1000: ["dbt", "knomial"][step % 2] for step in range(90)})
    exported = export_for(mpi, write_table([each]))
    assert "narrowest" in exported.notes
    calls = [Call("allreduce", count) for count, _ in edges(each)]
    for (count, name), seen in zip(edges(each), mpi.observe(3, calls, exported.flags)):
        assert_ran("ucc-1.8", "allreduce", name, seen.functions, (3, count))
