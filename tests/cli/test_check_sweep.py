"""Each dimension of the default sweep finds the fault that needs it, and shrinks to just that."""
import functools
import shlex
from pathlib import Path

import pytest
from harness import ROOT, collsim, refusal, rows, shared

FAULTS = ROOT / "tests" / "faults"
DIMENSIONS = {"layouts", "ignored", "calls", "comm", "ppn"}
SEGMENT = 512 << 10
SIZES = {"char": 1, "short": 2, "int": 4, "double": 8, "padded": 12, "shifted": 12}

# Collective, function, kind, and what the smallest case has, as worked out from the source. It
# has none of the other DIMENSIONS. `above` is the most bytes at which the function is right.
CASES = [
    ("bcast", "stale_after_segment", "wrong-result", {"ranks": 2, "above": SEGMENT}),
    ("bcast", "stale_after_megabytes", "wrong-result", {"ranks": 2, "above": 4 << 20}),
    ("bcast", "whole_last_segment", "wrong-result", {"ranks": 2}),
    ("bcast", "bytes_in_int", "bad-argument", {"ranks": 1, "above": 2**31 - 1}),
    ("bcast", "cuts_elements", "truncation", {"ranks": 2, "layouts": "grouped-ranks"}),
    ("bcast", "world_rank", "deadlock", {"ranks": 1, "comm": "other"}),
    ("bcast", "keeps_root", "input-modified", {"ranks": 2, "calls": "varied"}),
    ("bcast", "tag_is_offset", "bad-argument", {"ranks": 2, "above": SEGMENT}),
    ("bcast", "trusts_error_field", "uninitialized", {"ranks": 2, "count": 1}),
    ("bcast", "trusts_send_status", "uninitialized", {"ranks": 3, "count": 1}),
    ("bcast", "writes_root", "input-modified", {"ranks": 1, "count": 1}),
    ("bcast", "other_signature", "type-mismatch", {"ranks": 2, "count": 1}),
    ("gather", "offset_in_int", "out-of-bounds", {"ranks": 3}),
    ("gather", "index_in_int", "out-of-bounds", {"ranks": 3, "count": 2**30}),
    ("gather", "send_extent", "out-of-bounds", {"ranks": 2, "layouts": "spaced-send"}),
    ("gather", "send_count", "truncation", {"ranks": 1, "layouts": "grouped-send"}),
    ("gather", "reads_ignored_type", "bad-argument", {"ranks": 2, "ignored": "null"}),
    ("gather", "tests_ignored_count", "wrong-result", {"ranks": 2, "ignored": "nonsense"}),
    ("gather", "in_place_by_count", "bad-argument", {"ranks": 1, "ignored": "nonsense"}),
    ("gather", "tests_ignored_buffer", "wrong-result", {"ranks": 2, "ignored": "null"}),
    ("gather", "equal_nodes", "deadlock", {"ranks": 3, "ppn": 2}),
    ("gather", "any_source", "wrong-result", {"ranks": 3, "calls": "repeated"}),
    ("gatherv", "offset_in_int", "out-of-bounds", {"ranks": 2}),
    ("gatherv", "send_as_received", "out-of-bounds", {"ranks": 1, "layouts": "spaced-receive"}),
    ("gatherv", "reads_ignored_type", "bad-argument", {"ranks": 2, "ignored": "null"}),
    ("gatherv", "any_source", "wrong-result", {"ranks": 3, "calls": "repeated"}),
    ("gatherv", "world_size", "bad-argument", {"ranks": 1, "comm": "other"}),
    ("allreduce", "always_sum", "wrong-result", {"ranks": 2, "count": 1}),
    ("allreduce", "starts_from_zero", "wrong-result", {"ranks": 1, "count": 1}),
    ("allreduce", "pairs_by_size", "out-of-bounds", {"type": "pair", "op": "sum"}),
    ("allreduce", "own_order", "rank-mismatch", {"ranks": 3, "type": "double"}),
    ("allreduce", "own_twice", "wrong-result", {"ranks": 1, "op": "prod"}),
]


def check(collective, functions, *options, status):
    found = rows("check", collective, "--load", FAULTS / f"sweep_{collective}.c", "--algorithm",
                 functions, "--jobs", 1, *options, status=status)
    return {row["algorithm"]: row for row in found}


@functools.cache
def sweep(collective):
    functions = ["repaired"] + [case[1] for case in CASES if case[0] == collective]
    return check(collective, ",".join(functions), "--ranks", "1..3", status=1)


def smallest(collective, function, kind):
    [fault] = [fault for fault in sweep(collective)[function]["faults"]
               if fault["smallest"] and fault["kind"] == kind]
    return fault


@pytest.mark.parametrize("collective, function, kind, wanted", CASES)
def test_fault_is_caught_and_shrunk(collective, function, kind, wanted):
    fault = smallest(collective, function, kind)
    if "above" in wanted:
        fault["above"] = wanted["above"]
        assert fault["count"] == wanted["above"] // SIZES[fault["type"]] + 1
    assert {key: fault[key] for key in fault.keys() & (DIMENSIONS | wanted.keys())} == wanted


@pytest.mark.parametrize("collective, words", [
    ("bcast", ["counts from 0 to 1073741827", "grouped-ranks layouts", "other communicator"]),
    ("gather", ["spaced-receive", "null, nonsense ignored", "varied calls", "shuffled placement"]),
    ("gatherv", ["shuffled blocks", "spaced-ranks layouts", "nonsense ignored", "varied calls"]),
    ("allreduce", ["pair; sum, prod, max, min, band, maxloc, commutative"])])
def test_repair_passes_and_says_what_was_covered(collective, words):
    row = sweep(collective)["repaired"]
    assert (row["status"], row["warnings"], row["over_budget"]) == ("pass", [], 0)
    assert [word for word in words if word not in row["covered"]] == []


# One for each dimension.
@pytest.mark.parametrize("collective, function, kind", [
    case[:3] for case in CASES if case[1] in {
        "world_rank", "keeps_root", "send_extent", "send_count", "tests_ignored_count",
        "equal_nodes", "own_twice", "any_source", "send_as_received", "writes_root",
        "tag_is_offset"}])
def test_real_data_reproduces_the_fault(collective, function, kind):
    words = shlex.split(smallest(collective, function, kind)["reproduce"])[1:]
    words[words.index("--algorithm") + 1] += ",repaired"
    if function == "world_rank":  # there the world has no process more
        words[words.index("--ranks") + 1] = "2"
    faulty, repaired = rows(*words, "--engine", "smpi", "--jobs", 1, status=1)
    assert [(row["status"], row["cases"]) for row in (faulty, repaired)] == [("fail", 1),
                                                                             ("pass", 1)]


@pytest.mark.parametrize("op", ["max", "min", "band", "maxloc"])
def test_zero_is_no_identity_with_real_data(op):
    found = check("allreduce", "starts_from_zero,repaired", "--ranks", 2, "--count", 2, "--op", op,
                  "--in-place", "no", "--plain", "--engine", "smpi", status=1)
    assert [row["status"] for row in found.values()] == ["fail", "pass"]


def test_options_narrow_the_sweep():
    found = check("bcast", "stale_after_segment,cuts_elements,world_rank,keeps_root", "--ranks", 2,
                  "--max-size", "512K", "--layouts", "same,spaced-ranks", "--comm", "world",
                  "--calls", "single,repeated", status=0)
    assert "same, spaced-ranks layouts; single, repeated calls" in found["world_rank"]["covered"]
    assert "communicator" not in found["world_rank"]["covered"]


@pytest.mark.parametrize("option", ["--root", "--count"])
def test_the_first_of_two_calls_keeps_to_what_was_named(option):
    [row] = check("bcast", "keeps_root", "--ranks", 1, option, 0, "--max-size", 1,
                  status=0).values()
    assert "single, repeated calls" in row["covered"]


def test_a_case_over_the_budget_is_not_covered():
    [row] = check("bcast", "stale_after_megabytes", "--ranks", 2, "--message-budget", 8,
                  "--type", "char", "--max-size", "1G", status=0).values()
    assert row["over_budget"] > 0 and "counts from 0 to 2097152;" in row["covered"]


def bcast_of(body):
    Path("mine.c").write_text("""#include <mpi.h>
        #include <stdlib.h>
        int mine(void *b, int n, MPI_Datatype t, int root, MPI_Comm c) {
            int me, p; MPI_Comm_rank(c, &me); MPI_Comm_size(c, &p);
            if (p == 1) return 0; %s }""" % body)
    return ["check", "bcast", "--load", "mine.c", "--ranks", 2, "--type", "int"]


def test_tags_up_to_a_library_s_limit_are_a_warning():
    command = bcast_of("""return me == root ? MPI_Send(b, n, t, !root, 32767 + n, c)
                              : MPI_Recv(b, n, t, root, 32767 + n, c, MPI_STATUS_IGNORE);""")
    [row] = rows(*command, "--count", "0,1")
    assert [(each["kind"], each["count"]) for each in row["warnings"]] == [("large-tag", 1)]
    [row] = rows(*command, "--count", 9, "--tag-limit", 32770, status=1)
    assert row["faults"][0]["count"] == 4
    collsim(*shlex.split(row["faults"][0]["reproduce"])[1:], status=1)


@pytest.mark.parametrize("allocation, status", [("malloc(", 1), ("calloc(1, ", 0)])
def test_real_data_leaves_the_error_field_unset(allocation, status):
    command = bcast_of("""if (me == root) return MPI_Send(b, n, t, !root, 0, c);
        MPI_Status *s = %ssizeof *s); MPI_Recv(b, n, t, root, 0, c, s);
        int code = s->MPI_ERROR; free(s); return code;""" % allocation)
    collsim(*command, "--count", 1, "--root", 0, "--plain", "--engine", "smpi", status=status)


def test_the_limit_of_packing_is_a_warning_unless_the_count_was_asked_for():
    [row] = rows(*bcast_of("""
        int room, at = 0; MPI_Pack_size(n, t, c, &room); char *flat = malloc(room);
        if (me == root) MPI_Pack(b, n, t, flat, room, &at, c);
        MPI_Bcast(flat, room, MPI_PACKED, root, c);
        if (me != root) MPI_Unpack(flat, room, &at, b, n, t, c);
        free(flat); return MPI_SUCCESS;"""))
    [warning] = row["warnings"]
    assert warning["kind"] == "int-count" and 4 * warning["count"] > 2**31
    collsim(*shlex.split(warning["reproduce"])[1:], status=1)


def test_a_second_barrier_must_hear_from_the_second_entries():
    Path("once.c").write_text("""#include <mpi.h>
        int once(MPI_Comm c) { static int calls; return calls++ ? 0 : MPI_Barrier(c); }""")
    [row] = rows("check", "barrier", "--load", "once.c", "--ranks", 2, status=1)
    assert [(each["kind"], each["calls"]) for each in row["faults"]] == [("early-exit", "repeated")]


@pytest.mark.parametrize("collective, file, options", [
    ("alltoall", "send-and-receive-types.c", []), ("alltoall", "two-calls.c", []),
    ("reduce", "second-segment.c", ["--cflags=-DSEGMENT=524288"])])
def test_reported_bugs(collective, file, options):
    found = rows("check", collective, "--load", shared(f"cases/{file}"), "--algorithm",
                 "faulty,repaired", "--ranks", 3, *options, status=1)
    assert [row["status"] for row in found] == ["fail", "pass"]


def test_an_exact_operation_may_be_grouped_freely():
    for engine in "symbolic", "smpi":
        [row] = check("allreduce", "own_order", "--ranks", 3, "--count", 5, "--type", "int",
                      "--op", "sum", "--plain", "--engine", engine, status=0).values()
        assert row["cases"] > 0


@pytest.mark.parametrize("arguments, cause", [
    ("--layouts spaced", "--layouts"), ("--calls 2", "--calls"), ("--comm ,", "--comm"),
    ("--op band --type double", "band"), ("--max-size lots", "--max-size"),
    ("--message-budget 0", "--message-budget"), ("--tag-limit 100", "--tag-limit")])
def test_bad_input(arguments, cause):
    assert cause in refusal("check", "allreduce", *arguments.split())
