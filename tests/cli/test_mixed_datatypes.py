"""Ranks that describe the same data with different datatypes, under exported rules."""
import json
import re
from pathlib import Path

import pytest
from export_tables import Export, row, write_table
from harness import ROOT, collsim, rows
from library_functions import ALGORITHMS
from real_mpi import Installation

MODEL = ["--model", ROOT / "examples/textbook-loggp.json", "--jobs", 1]
FLAG = "--assume-uniform-types"

# What tests/libraries/mixed_types.c broke on the running libraries.
OPEN_MPI = [*(("bcast", name) for name in [
    "chain:fanout=3:segment=1K", "pipeline:segment=512", "binary_tree:segment=256",
    "knomial:radix=3:segment=2K", "split_binary_tree", "scatter_allgather",
    "scatter_allgather_ring"]), ("gather", "linear_sync:segment=128")]
BROKEN = {"openmpi-4.1": [*OPEN_MPI, ("alltoall", "modified_bruck")],
          "openmpi-5.0": [*OPEN_MPI, ("allgather", "sparbit")],
          "mpich-4.0": [],
          "mpich-5.0": [("allgather", "recexch:radix=3"), ("allgather", "recexch:distance=halving"),
                        ("alltoall", "k_brucks:radix=3")],
          "ucc-1.8": [("bcast", "sag_knomial:radix=3"), ("bcast", "dbt")]}
TYPED_BY_RANK = ["allgather", "alltoall", "bcast", "gather", "scatter"]


def export_for(mpi, table, *options):
    return Export(table, mpi.library, *options, *(["--mpich", mpi.prefix] if mpi.prefix else []))


def passes(mpi, ranks, calls, flags, seconds=60):
    """UCC takes no derived types, with or without a file."""
    forms = ":predefined" if mpi.library.startswith("ucc") else ""
    done = mpi.run(ranks, flags, mpi.compile("mixed_types.c"), str(seconds),
                   *(f"{collective}:{doubles}{forms}" for collective, doubles in calls))
    assert (done.returncode == 0) == (done.stdout.count(" ok\n") == len(calls)), done.stderr
    return done.returncode == 0


def test_the_demos_rules_pass_and_fail_only_under_the_flag(tmp_path):
    mpi = Installation("openmpi-4.1", tmp_path)
    scope = ["tune", "bcast", "--platform", "fat-tree-100g", "--ranks", 5, "--size", "8K..128K",
             "--library", "openmpi-4.1", "--jobs", 1]
    calls = [("bcast", doubles) for doubles in [3, 1023, 4095, 16383]]
    assert f"{FLAG} would gain" in collsim(*scope, "-o", "safe.json").stderr
    safe = export_for(mpi, "safe.json")
    assert f"tune {FLAG} would gain" in safe.notes and passes(mpi, 5, calls, safe.flags)
    assert "would gain" not in collsim(*scope, FLAG, "-o", "fast.json").stderr
    fast = export_for(mpi, "fast.json")
    assert "HANGS" in fast.notes and not passes(mpi, 5, calls, fast.flags, seconds=2)

    # Earlier releases wrote such rules without being asked to.
    old = json.loads(Path("fast.json").read_text())
    del old["assume_uniform_types"]
    Path("old.json").write_text(json.dumps(old))
    mended = export_for(mpi, "old.json")
    assert re.search(rf"x as long; {FLAG} would keep it", mended.notes)
    assert passes(mpi, 5, calls, mended.flags)


@pytest.mark.parametrize("library", BROKEN)
def test_a_table_of_every_algorithm_exports_safely(tmp_path, library):
    mpi = Installation(library, tmp_path)
    table, calls = [], []
    for collective in set(TYPED_BY_RANK) & set(ALGORITHMS[library]):
        names = list(ALGORITHMS[library][collective])
        names = names[-1:] if collective in ["gather", "scatter"] else names
        table.append(row(collective, 2, 2 if mpi.is_mpich else 4,
                         {step and 2400 + 24 * step: name for step, name in enumerate(names)}))
        calls += [(collective, 300 + 3 * step) for step in range(len(names))]
    exported = export_for(mpi, write_table(table))
    assert set(re.findall(r"^(\w+): .* mixed datatypes with (\S+);", exported.notes, re.M)) == set(
        BROKEN[library])
    # MPICH spins while it waits, so it gets few ranks.
    assert passes(mpi, table[0]["max_ranks"], calls, exported.flags)


@pytest.mark.parametrize("library", [library for library in BROKEN if BROKEN[library]])
def test_what_is_held_back_does_fail(tmp_path, library):
    mpi = Installation(library, tmp_path)
    for collective, name in BROKEN[library]:
        flags = export_for(mpi, write_table([row(collective, 6, 6, {0: name})]), FLAG).flags
        assert not passes(mpi, 6, [(collective, 3), (collective, 1023)], flags, seconds=2), name


def test_linear_allgather_is_held_back_where_its_broadcast_may_split():
    table = write_table([row("allgather", 2, 255, {0: "linear"}),
                         row("allgather", 256, 256, {0: "linear"})])
    assert Export(table, "openmpi-4.1").text.count("# linear") == 1
    assert Export(table, "openmpi-4.1", FLAG).text.count("# linear") == 2


def test_reductions_keep_their_segments():
    table = write_table([row("reduce", 4, 4, {0: "in-order_binary:segment=1K"})])
    assert " 6 0 1024 " in Export(table, "openmpi-4.1").text


@pytest.mark.parametrize("rules, cautioned", [
    ("7 1 1 1 0 6 0 1024", True), ("7 1 1 1 0 4 0 0", True), ("7 1 1 1 0 9 0 0", True),
    ("9 1 1 1 0 3 0 1024", True), ("3 1 1 1 0 3 0 0", True), ("1 1 1 2 0 2 0 0 64 3 0 0", True),
    ("7 1 1 1 0 6 0 0", False), ("7 1 1 1 0 1 0 1024", False), ("11 1 1 1 0 6 0 1024", False),
    ("7 1 1 2 0 6 0 1024 1024 6 0 0", False)])
def test_audit_cautions(rules, cautioned):
    Path("rules").write_text(f"1 {rules}\n")
    said = collsim("audit", "--library", "openmpi-4.1", "--rules", "rules").stderr
    assert bool(re.search("rules:1: caution: .*mixed datatypes", said)) == cautioned


def test_audit_counts_segments_only_under_the_flag():
    scope = ["audit", "bcast", "--library", "openmpi-4.1", *MODEL, "--ranks", 8, "--size", "1M"]
    [safe], [uniform] = rows(*scope), rows(*scope, FLAG)
    splits = re.compile("segment|split|scatter")
    assert not splits.search(safe["best_algorithm"]) and splits.search(uniform["best_algorithm"])
    assert uniform["best_time_us"] < safe["best_time_us"]
