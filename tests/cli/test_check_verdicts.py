"""A plain `check --load` ends in the right verdict, whichever engine that takes."""
import functools
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import COLLSIM, ROOT, collsim, rows

SCRATCH = ROOT / "tests" / "faults" / "scratch.c"

# Function, kind, the smallest ranks and count as worked out from the source, and what it names.
FAULTS = [
    ("receives_past_array", "out-of-bounds", 2, 6, "40-byte local variable `scratch`"),
    ("receives_past_vla", "out-of-bounds", 2, 6, "40-byte array on the stack"),
    ("receives_past_alloca", "out-of-bounds", 2, 6, "40-byte array on the stack"),
    ("receives_past_heap", "out-of-bounds", 2, 6, "40-byte block"),
    ("copies_past_global", "out-of-bounds", 1, 6, "40-byte global `kept`"),
    ("loops_past_array", "out-of-bounds", 1, 6, "20-byte local variable `indices`"),
    ("too_few_requests", "out-of-bounds", 1, 6, "`requests`"),
    ("keeps_scratch", "leak", 1, 0, "without freeing"),
    ("adds_to_unwritten", "uninitialized", 1, 1, "written"),
    ("adds_before_wait", "buffer-race", 2, 1, "pending receive"),
    ("counts_under_send", "buffer-race", 2, 0, "send to rank"),
]
PLAIN = ["--type", "double", "--op", "sum", "--in-place", "no"]


@functools.cache
def scratch_rows(engine):
    names = ",".join(["repaired"] + [fault[0] for fault in FAULTS])
    found = rows("check", "allreduce", "--load", SCRATCH, "--algorithm", names, "--ranks", 3,
                 "--count", "5,6", "--ppn", 1, *PLAIN, "--engine", engine,
                 *(["--cflags=-DOWN_LOOP"] if engine == "smpi" else []), status=1)
    return {row["algorithm"]: row for row in found}


@pytest.mark.parametrize("engine", ["symbolic", "smpi"])
@pytest.mark.parametrize("function, kind, ranks, count, named", FAULTS)
def test_both_engines_see(engine, function, kind, ranks, count, named):
    fault = scratch_rows(engine)[function]["faults"][0]
    assert (fault["kind"], fault["ranks"], fault["count"]) == (kind, ranks, count)
    assert named in fault["message"] and fault["engine"] == engine
    assert scratch_rows(engine)["repaired"]["status"] == "pass"


def test_own_arithmetic_goes_to_real_data():
    command = ["check", "allreduce", "--load", SCRATCH, "--cflags=-DOWN_LOOP", "--ranks", "1,3",
               "--count", "0,16", *PLAIN, "--algorithm"]
    right, wrong = rows(*command, "repaired,starts_with_own", status=1)
    assert (right["status"], right["engine"]) == ("pass", "symbolic+smpi")
    assert sum(right["judged_by"].values()) == right["cases"]
    assert "scratch.c:" in right["needs_real_data"]
    fault = wrong["faults"][0]
    assert (fault["kind"], fault["ranks"], fault["engine"]) == ("rank-mismatch", 3, "smpi")
    assert "rank-mismatch" in collsim(*shlex.split(fault["reproduce"])[1:], status=1).stdout

    [asked] = rows(*command, "repaired", "--engine", "symbolic", status=2)
    assert (asked["status"], asked["engine"]) == ("undecided", "symbolic")
    assert asked["cases"] == right["judged_by"]["symbolic"]
    assert asked["undecided"] == right["judged_by"]["smpi"]


ALLREDUCE = """#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#define DEFINE(name, FIRST, LAST) \\
int name(const void *s, void *r, int n, MPI_Datatype t, MPI_Op op, MPI_Comm c) { \\
    int me, p; MPI_Comm_rank(c, &me); MPI_Comm_size(c, &p); \\
    FIRST; MPI_Allreduce(s, r, n, t, op, c); LAST; return MPI_SUCCESS; }
"""


def define(**functions):
    Path("mine.c").write_text(ALLREDUCE + "".join(
        f"DEFINE({name}, {first}, {last})\n" for name, (first, last) in functions.items()))
    return ["check", "allreduce", "--load", "mine.c", "--algorithm", ",".join(functions)]


@pytest.mark.parametrize("engine", [[], ["--engine", "smpi"]])
def test_giving_up_on_a_type_or_operation_declines(engine):
    command = define(asserts=("assert(t == MPI_DOUBLE && op == MPI_SUM)", ""),
                     aborts_late=("", "if (me == 1 && t != MPI_DOUBLE) MPI_Abort(c, 1)"),
                     errs_late=("", "if (me == 1 && t != MPI_DOUBLE) return MPI_ERR_TYPE"))
    for row in rows(*command, "--ranks", 3, "--count", 2, *engine):
        assert row["status"] == "pass" and row["declined"] > 0 and "; double;" in row["covered"]
        assert "rank " in row["unsupported"]["message"]


GATHER = """#include <assert.h>
#include <mpi.h>
#define DEFINE(name, CONDITION) \\
int name(const void *s, int sn, MPI_Datatype st, void *r, int rn, MPI_Datatype rt, MPI_Comm c) \\
{ assert(CONDITION); return MPI_Allgather(s, sn, st, r, rn, rt, c); }
DEFINE(separate, s != MPI_IN_PLACE)
DEFINE(in_place, s == MPI_IN_PLACE)
DEFINE(uses_ignored, sn == rn)
DEFINE(one_type, s == MPI_IN_PLACE || st == rt)
DEFINE(late, MPI_Barrier(c) == MPI_SUCCESS && (s == MPI_IN_PLACE || st == rt))
"""


def test_giving_up_on_a_kind_of_call_declines_unless_over_an_ignored_argument():
    Path("mine.c").write_text(GATHER)
    separate, in_place, uses_ignored, *one_type = rows(
        "check", "allgather", "--load", "mine.c", "--ranks", 3, "--count", 2, "--algorithm",
        "separate,in_place,uses_ignored,one_type,late", "--calls", "single,varied", status=1)
    assert all(row["status"] == "pass" and row["declined"] > 0 for row in one_type)
    assert separate["status"] == "pass" and "in place" not in separate["covered"]
    assert in_place["status"] == "pass" and "separate" not in in_place["covered"]
    assert [(fault["kind"], fault["in_place"]) for fault in uses_ignored["faults"][:1]
            ] == [("crash", True)]


def test_one_element_past_2_gib_in_an_inner_collective():
    command = define(whole=("", "MPI_Datatype all; MPI_Type_contiguous(n, t, &all); "
                            "MPI_Type_commit(&all); MPI_Bcast(r, 1, all, 0, c); "
                            "MPI_Type_free(&all)"))
    [row] = rows(*command, "--ranks", 3, "--count", 300000007, *PLAIN)
    assert row["status"] == "pass" and row["cases"] > 0


def test_short_sleeps_are_skipped():
    command = define(naps=("for (int i = 0; i < 1000000; i++) usleep(1000)", ""))
    [row] = rows(*command, "--ranks", 1, "--count", 1, *PLAIN, "--plain")
    assert row["status"] == "pass"


def test_a_restriction_that_explains_the_failures_is_offered():
    command = [*define(doubles=("assert((p & (p - 1)) == 0)", ""), odd_one=("assert(p != 5)", "")),
               "--ranks", "2..7", "--count", "1..4"]
    offered = [line for line in collsim(*command, status=1).stdout.splitlines() if "/*" in line]
    assert offered == ["  /* collsim doubles: needs power-of-two */"]
    Path("mine.c").write_text(Path("mine.c").read_text() + offered[0])
    assert [row["status"] for row in rows(*command, status=1)] == ["pass", "fail"]


def test_lost_objects_of_mpi_are_leaks_and_kept_ones_are_not():
    made = {"comm": ("MPI_Comm", "MPI_Comm_dup(c, &x)", "MPI_Comm_free"),
            "type": ("MPI_Datatype", "MPI_Type_contiguous(2, t, &x); MPI_Type_commit(&x)",
                     "MPI_Type_free"),
            "request": ("MPI_Request", "MPI_Recv_init(r, 0, t, 0, 0, c, &x)", "MPI_Request_free")}
    functions = {}
    for name, (kind, make, free) in made.items():
        functions[f"frees_{name}"] = (f"{kind} x; {make}", f"{free}(&x)")
        functions[f"keeps_{name}"] = (f"static {kind} x; if (!x) {{ {make}; }}", "")
        functions[f"loses_{name}"] = (f"{kind} x; {make}", "")
        functions[f"loses_old_{name}"] = (f"static {kind} x; {make}", "")
    attach = ("static int key = MPI_KEYVAL_INVALID; int has; MPI_Comm *x; "
              "if (key == MPI_KEYVAL_INVALID) "
              "MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, 0); "
              "MPI_Comm_get_attr(c, key, &x, &has); if (!has) "
              "{ x = malloc(sizeof *x); MPI_Comm_dup(c, x); MPI_Comm_set_attr(c, key, x); }")
    functions.update(attaches=(attach, ""), loses_beside=(attach, "(void)malloc(8)"))
    for row in rows(*define(**functions), "--ranks", 2, "--count", 1, status=1):
        assert {fault["kind"] for fault in row["faults"]} == (
            {"leak"} if row["algorithm"].startswith("loses") else set()), row["algorithm"]


def test_other_assertions_fail_and_the_sweep_goes_on():
    command = define(
        power_of_two=("assert(t == MPI_DOUBLE); assert(p != 3)", "if (p == 5) (void)malloc(8)"),
        by_size=("int size; MPI_Type_size(t, &size); assert(n * size < 64)", ""),
        divides=("me /= p - 2", "if (p == 5) (void)malloc(8)"))
    asserting, by_size, crashing = rows(*command, "--ranks", "1..5", "--count", "1,9", status=1)
    assert [(fault["kind"], fault["ranks"]) for fault in asserting["faults"] if fault["smallest"]
            ] == [("crash", 3), ("leak", 5)]
    assert "`p != 3`" in asserting["faults"][0]["message"]
    assert by_size["status"] == "fail" and by_size["declined"] == 0
    assert {fault["kind"] for fault in crashing["faults"]} == {"crash", "leak"}


def test_a_type_outside_the_sweep_is_found():
    [row] = rows(*define(shorts=("if (t != MPI_SHORT) return 1", "")), "--ranks", 2, "--count", 3)
    assert row["status"] == "pass" and "; short;" in row["covered"]


def test_mpi_that_only_smpi_has():
    command = define(uses=("MPI_File file = MPI_FILE_NULL; (void)file", ""))
    result = collsim(*command, "--ranks", 2, "--count", 1, *PLAIN)
    assert "smpi judged" in result.stdout and "error" not in result.stderr


@pytest.mark.parametrize("key, status", [(0, 0), (1, 1)])
def test_payload_that_passes_through_a_library(key, status):
    Path("code.c").write_text("void code(char *to, char *from, int n, int key)\n"
                              "{ while (n--) to[n] = from[n] ^ key; }\n")
    subprocess.run(["cc", "-c", "-fPIC", "code.c"], check=True)
    command = define(coded=("", "void code(char *, char *, int, int); char *a = malloc(16 * n); "
                            f"memcpy(a, r, 8 * n); code(a + 8 * n, a, 8 * n, {key}); "
                            "memcpy(r, a + 8 * n, 8 * n); free(a)"))
    [row] = rows(*command, "--cflags=code.o", "--ranks", 2, "--count", 2, *PLAIN, status=status)
    assert row["engine"] == "smpi"


def test_too_much_for_real_data_is_undecided():
    command = define(reads=("", "if (n && *(double *)r < 0) puts(\"negative\")"))
    [row] = rows(*command, "--ranks", 2, "--count", 2000000011, *PLAIN, status=2)
    assert row["status"] == "undecided" and "2 GiB" in row["reason"]


def test_a_row_is_printed_before_the_next_algorithm_ends():
    command = define(quick=("", ""), held=('while (access("go", F_OK)) usleep(10000)', ""))
    with subprocess.Popen(["timeout", "60", COLLSIM, *command, "--ranks", "1", "--count", "1"],
                          stdout=subprocess.PIPE, text=True) as process:
        first = [process.stdout.readline().split() for _ in range(2)]
        Path("go").touch()
        rest = process.stdout.read().split()
    assert first[1][:3] == ["allreduce", "quick", "pass"] and rest[1:3] == ["held", "pass"]


@pytest.mark.parametrize("element", ["padded", "shifted", "pair"])
def test_real_data_follows_groups_of_a_type_with_gaps(element):
    [row] = rows("check", "bcast", "--algorithm", "basic_linear", "--engine", "smpi", "--ranks", 2,
                 "--count", "4,6,9", "--type", element, "--layouts", "grouped-ranks", "--strict")
    assert row["status"] == "pass" and row["cases"] > 0


REDUCTION = "const void *s, void *r, int n, MPI_Datatype t, MPI_Op op"


@pytest.mark.parametrize("collective, parameters, options", [
    ("scan", REDUCTION, "--count 3 --op noncommutative"),
    ("exscan", REDUCTION, "--count 3 --op noncommutative"),
    ("alltoall", "const void *s, int m, MPI_Datatype t, void *r, int n, MPI_Datatype u",
     "--size 512K --type char"),
    ("alltoallv", "const void *s, const int *m, const int *at, MPI_Datatype t, void *r, "
     "const int *n, const int *to, MPI_Datatype u", "--count 3 --type shifted --in-place yes")])
def test_simgrids_faults_are_not_blamed_on_the_caller(collective, parameters, options):
    arguments = ", ".join(each.split()[-1].strip("*") for each in parameters.split(","))
    Path("mine.c").write_text(f"""#include <mpi.h>
        int own({parameters}, MPI_Comm c) {{ return MPI_{collective.title()}({arguments}, c); }}""")
    [row] = rows("check", collective, "--load", "mine.c", "--engine", "smpi", "--ranks", 3,
                 *options.split())
    assert row["status"] == "pass" and row["cases"] > 0


def test_types_of_one_signature_pack_into_as_many_bytes():
    command = define(packs=("int bytes; int size; MPI_Pack_size(n, t, c, &bytes); "
                            "MPI_Type_size(t, &size); if (bytes != n * size) return 0", ""))
    [row] = rows(*command, "--engine", "smpi", "--ranks", 2, "--count", 3, "--type", "padded")
    assert row["status"] == "pass"
