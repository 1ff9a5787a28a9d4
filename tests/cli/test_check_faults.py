"""Reconstructions of real bugs, and synthetic ones, are caught; their repairs pass."""
import functools
import shlex

import pytest
from harness import ROOT, collsim, rows

FAULTS = ROOT / "tests" / "faults"
RECONSTRUCTIONS = ROOT / "examples" / "reconstructions"

# File, function, kind, and the smallest ranks and count as worked out from the source.
# The comment names the reconstructed bug.
CASES = [
    ("allreduce_ring", "no_in_place", "bad-argument", 1, 1),  # Open MPI 9385
    ("allreduce_ring", "claims_any_op", "wrong-result", 2, 1),  # Open MPI 8010
    ("allreduce_ring", "scratch_without_padding", "out-of-bounds", 2, 1),  # MPICH 1b47bb5b0f
    ("allreduce_ring", "step_without_padding", "wrong-result", 2, 2),  # Open MPI e193d625bc
    ("allreduce_ring", "no_single_rank", "bad-argument", 1, 0),  # MPICH a40fee0cb4
    ("allreduce_ring", "borrowed_scratch", "out-of-bounds", 2, 1),  # UCC 447
    ("allreduce_ring", "short_receive", "truncation", 2, 1),  # synthetic
    ("allreduce_ring", "scratch_kept", "leak", 1, 0),  # synthetic
    ("allreduce_ring", "scratch_freed_early", "out-of-bounds", 2, 1),  # synthetic
    ("allreduce_direct", "own_order", "rank-mismatch", 3, 1),  # Open MPI 12258
    ("allreduce_direct", "output_is_late_input", "wrong-result", 9, 1),  # UCC 823
    ("allreduce_direct", "shift_by_memcpy", "overlap", 1, 2),  # UCC 827
    ("allreduce_direct", "last_round_missed", "wrong-result", 3, 1),  # UCC 604
    ("allreduce_direct", "sends_first", "deadlock", 2, 0),  # synthetic, after Open MPI 11168
    ("allreduce_direct", "reduces_into_input", "input-modified", 1, 1),  # synthetic
    ("allreduce_direct", "fanout_of_one", "crash", 2, 0),  # Open MPI a74927fc72
    ("allreduce_direct", "exits", "crash", 3, 2),  # synthetic
    ("reduce", "uses_output_everywhere", "out-of-bounds", 2, 1),  # Open MPI 6efca498ec
    ("reduce", "overwrites_own_input", "wrong-result", 2, 1),  # Open MPI 2824
    ("reduce", "short_for_other_roots", "wrong-result", 2, 1),  # MPICH 4413
    ("reduce", "own_segments", "truncation", 2, 1),  # Open MPI 1763
    ("reduce_scatter", "skips_both_directions", "uninitialized", 2, 1),  # Open MPI b202bb0d63
    ("reduce_scatter", "one_side_skips_empty", "leak", 1, 0),  # MPICH 6ccee8e2b6
    ("reduce_scatter", "scratch_from_another_block", "out-of-bounds", 2, 1),  # Open MPI a488936c0e
    ("alltoall", "reads_ignored_type", "bad-argument", 1, 0),  # Open MPI 540c2d1617
    ("alltoall", "last_send_forgotten", "leak", 2, 0),  # Open MPI 79006f4e5a
    ("alltoall", "unscaled_after_window", "wrong-result", 5, 1),  # MPICH 3606
    ("alltoall", "no_staging", "buffer-race", 2, 1),  # Open MPI 6802702a11
    ("barrier", "left_of_zero", "bad-argument", 2, 0),  # Open MPI b682b635c1
    ("barrier", "one_lap", "early-exit", 3, 0),  # synthetic
    ("gather", "assumes_rank_order", "wrong-result", 3, 1),  # synthetic
    ("gather", "reads_before_wait", "buffer-race", 2, 1),  # synthetic
]

# What real data cannot show: nothing wrong reaches a buffer, or the harm depends on the heap.
UNSEEN_ON_SMPI = {"scratch_without_padding", "scratch_kept", "scratch_freed_early",
                  "shift_by_memcpy", "scratch_from_another_block", "last_send_forgotten",
                  "no_staging", "assumes_rank_order", "reads_before_wait", "reads_ignored_type"}
KIND_ON_SMPI = {"skips_both_directions": "wrong-result"}


def check(file, functions, *options, status):
    collective = "allreduce" if file.startswith("allreduce") else file
    found = rows("check", collective, "--load", FAULTS / f"{file}.c", "--algorithm", functions,
                 "--jobs", 1, "--plain", *options, status=status)
    return {row["algorithm"]: row for row in found}


@functools.cache
def sweep(file):
    functions = ["repaired"] + [case[1] for case in CASES if case[0] == file]
    return check(file, ",".join(functions), "--ranks", "1..9", status=1)


def smallest(row):
    return {fault["kind"]: fault for fault in row["faults"] if fault["smallest"]}


@pytest.mark.parametrize("file, function, kind, ranks, count", CASES)
def test_fault_is_caught_and_shrunk(file, function, kind, ranks, count):
    row = sweep(file)[function]
    assert row["status"] == "fail"
    fault = smallest(row)[kind]
    assert (fault["ranks"], fault["count"]) == (ranks, count)


@pytest.mark.parametrize("file", sorted({case[0] for case in CASES}))
def test_repair_passes(file):
    row = sweep(file)["repaired"]
    assert (row["status"], row["warnings"]) == ("pass", [])
    assert row["cases"] >= 9


@pytest.mark.parametrize("file, function, kind", [case[:3] for case in CASES
                                                  if case[1] not in UNSEEN_ON_SMPI])
def test_smpi_fails_the_same_case(file, function, kind):
    words = shlex.split(smallest(sweep(file)[function])[kind]["reproduce"])[1:]
    if kind == "rank-mismatch":
        words[words.index("--count") + 1] = "64"  # one sum may round alike by chance
    [faulty] = rows(*words, "--engine", "smpi", "--jobs", 1, status=1)
    assert KIND_ON_SMPI.get(function, kind) in smallest(faulty)


@pytest.mark.parametrize("file", sorted({case[0] for case in CASES}))
def test_repair_passes_on_smpi(file):
    check(file, "repaired", "--ranks", "1,3", "--count", "0,5", "--engine", "smpi", status=0)


def test_overflow_needs_no_memory():
    found = check("allreduce_ring", "int_overflow,repaired", "--ranks", 3, "--count", 2000000011,
                  status=1)
    assert found["repaired"]["status"] == "pass"
    # With two ranks the product is count * 2. With one it cannot overflow.
    assert {(fault["ranks"], fault["count"])
            for fault in smallest(found["int_overflow"]).values()} == {(2, 2**30)}


@pytest.mark.parametrize("engine", ["symbolic", "smpi"])
def test_endless_loop_is_a_crash(engine):
    row = check("allreduce_direct", "spins", "--ranks", 1, "--count", 0, "--type", "int", "--op",
                "sum", "--in-place", "no", "--engine", engine, status=1)["spins"]
    assert "forever" in smallest(row)["crash"]["message"]


def test_messages_name_ranks_and_lines():
    missed = smallest(sweep("allreduce_direct")["last_round_missed"])["wrong-result"]
    assert "lacks the input of rank 0" in missed["message"]
    assert "MPI_Reduce_local" in open(missed["file"]).read().splitlines()[missed["line"] - 1]
    order = smallest(sweep("allreduce_ring")["claims_any_op"])["wrong-result"]
    assert "in the order of ranks 1, 0" in order["message"]
    deadlock = smallest(sweep("allreduce_direct")["sends_first"])["deadlock"]["message"]
    assert "rank 0 waits to send to rank 1" in deadlock and "eager" in deadlock


def test_negative_count_in_scatter_allgather():
    faulty, wide, repaired = rows(
        "check", "bcast", "--load", RECONSTRUCTIONS / "scatter_allgather_bcast.c", "--algorithm",
        "faulty,posted_wide,repaired", "--ranks", 7, "--count", 10, "--root", 0, status=1)
    shrunk, reported = faulty["faults"]
    assert (shrunk["kind"], shrunk["ranks"], shrunk["count"]) == ("bad-argument", 5, 6)
    assert (reported["ranks"], reported["count"]) == (7, 10)
    assert "rank 5 " in reported["message"] and "-2" in reported["message"]
    assert "MPI_Recv(" in collsim(*shlex.split(shrunk["reproduce"])[1:], status=1).stdout
    assert (wide["status"], wide["warnings"][0]["kind"]) == ("pass", "wide-receive")
    assert (repaired["status"], repaired["warnings"]) == ("pass", [])
    collsim(*shlex.split(wide["warnings"][0]["reproduce"])[1:], "--strict", status=1)


def test_shifted_overlap_in_last_step():
    faulty, repaired = rows("check", "allreduce", "--load", RECONSTRUCTIONS / "sra_last_step.c",
                            "--algorithm", "faulty,repaired", "--ranks", "1..16", status=1)
    [fault] = faulty["faults"]
    assert (fault["kind"], fault["ranks"], fault["count"]) == ("overlap", 8, 14)
    assert "rank 2 " in fault["message"] and "elements 3 to 4" in fault["message"]
    assert repaired["status"] == "pass" and repaired["declined"] > 0


# A linear broadcast whose root keeps its requests and statuses on the heap.
BOOKKEEPING = """#include <mpi.h>
#include <stdlib.h>
#define LINEAR(name, REQUESTS, STATUSES, WAITED) \\
int name(void *b, int n, MPI_Datatype t, int root, MPI_Comm c) { \\
    int me, p, k = 0; \\
    MPI_Comm_rank(c, &me); MPI_Comm_size(c, &p); \\
    if (me != root) return MPI_Recv(b, n, t, root, 0, c, MPI_STATUS_IGNORE); \\
    MPI_Request *requests = malloc((REQUESTS) * sizeof *requests); \\
    MPI_Status *statuses = malloc((STATUSES) * sizeof *statuses); \\
    for (int i = 0; i < p; i++) if (i != me) MPI_Isend(b, n, t, i, 0, c, &requests[k++]); \\
    MPI_Waitall(WAITED, requests, statuses); \\
    free(requests); free(statuses); \\
    return MPI_SUCCESS; }
LINEAR(exact, p - 1, p - 1, k)
LINEAR(two_requests, 2, p, k)
LINEAR(three_statuses, p, 3, k)
LINEAR(waits_for_more, p - 1, p, p)
"""


def test_requests_and_statuses_must_fit_their_arrays(tmp_path):
    source = tmp_path / "linear.c"
    source.write_text(BOOKKEEPING)
    exact, *faulty = rows("check", "bcast", "--load", source, "--ranks", "1..6", "--count", 1,
                          "--algorithm", "exact,two_requests,three_statuses,waits_for_more",
                          "--jobs", 1, status=1)
    assert exact["status"] == "pass"
    assert [smallest(row)["out-of-bounds"]["ranks"] for row in faulty] == [4, 5, 1]
