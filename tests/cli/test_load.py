"""Users' files in their own styles, on every engine."""
from pathlib import Path

import pytest
from harness import ROOT, collsim, refusal, rows, write_cluster

EXAMPLE = ROOT / "examples" / "checker" / "allreduce.c"

# Gathers at rank 0, reduces there and sends the result back. Each style fills in the blanks.
TEMPLATE = """#define _GNU_SOURCE
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static const char *const names[] = {"linear"};
#define COPY(from, to) MPI_Sendrecv(from, n, t, me, 9, to, n, t, me, 9, c, MPI_STATUS_IGNORE)
#define LINEAR(name, COUNT, declare, release) \\
static int name(const void *s, void *r, COUNT n, MPI_Datatype t, MPI_Op op, MPI_Comm c) { \\
    int me, p; MPI_Aint lb, ext; \\
    MPI_Comm_rank(c, &me); MPI_Comm_size(c, &p); MPI_Type_get_extent(t, &lb, &ext); \\
    assert(p > 0 && names[0]); \\
    if (s == MPI_IN_PLACE) s = r; \\
    if (me) { MPI_Send(s, n, t, 0, 0, c); return MPI_Recv(r, n, t, 0, 0, c, MPI_STATUS_IGNORE); } \\
    size_t slot = n * ext; \\
    declare; \\
    COPY(s, all); \\
    for (int i = 1; i < p; i++) MPI_Irecv(all + i * slot, n, t, i, 0, c, &reqs[i - 1]); \\
    MPI_Waitall(p - 1, reqs, MPI_STATUSES_IGNORE); \\
    for (int i = 1; i < p; i++) MPI_Reduce_local(all + (i - 1) * slot, all + i * slot, n, t, op); \\
    COPY(all + (p - 1) * slot, r); \\
    for (int i = 1; i < p; i++) MPI_Send(r, n, t, i, 0, c); \\
    release; \\
    return MPI_SUCCESS; }
LINEAR(heap, int, char *all = malloc(p * slot); MPI_Request *reqs = calloc(p, sizeof *reqs),
       free(all); free(reqs))
LINEAR(wide, size_t, char *all = calloc(p, slot); MPI_Request reqs[p], free(all))
LINEAR(stack, int, char all[p * slot + 1]; MPI_Request reqs[p], (void)0)
LINEAR(mixed, int, MPI_Request *reqs = malloc(p * (sizeof *reqs + slot));
       char *all = (char *)(reqs + p); for (int i = 0; i < p; i++) reqs[i] = MPI_REQUEST_NULL,
       free(reqs))
LINEAR(grown, int, char *all = realloc(aligned_alloc(64, 64), p * slot + 1);
       memset(all, 0, p * slot); int *a = malloc(p * 4); int b[p]; MPI_Request reqs[p];
       for (int i = 0; i < p; i++) a[i] = i;
       memcpy(b, a, sizeof b); assert(b[p - 1] == p - 1 && !memcmp(a, b, sizeof b)),
       free(all); free(a); free(strdup("libc's own")))
int main(int argc, char **argv) { MPI_Init(&argc, &argv); printf("hi"); return MPI_Finalize(); }
"""

HEADER_FIRST = """#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int chain(void *b, int n, MPI_Datatype t, int root, MPI_Comm c) {
    int me, p, told = n, *boxed = malloc(sizeof *boxed);
    MPI_Comm_rank(c, &me); MPI_Comm_size(c, &p);
    if (me != root) {
        MPI_Recv(&told, 1, MPI_INT, (me + p - 1) % p, 0, c, MPI_STATUS_IGNORE);
        MPI_Recv(b, told - 1, t, (me + p - 1) % p, 0, c, MPI_STATUS_IGNORE);
    }
    *boxed = n + 1;
    if ((me + 1) % p != root) {
        MPI_Send(boxed, 1, MPI_INT, (me + 1) % p, 0, c);
        MPI_Send(b, n, t, (me + 1) % p, 0, c);
    }
    if (p == 2 && n == 1) printf("rank %d is through\\n", me);
    free(boxed);
    return 0;
}
"""

SCAN = """#include <mpi.h>
#include <stdlib.h>
#include <string.h>
%s
int scan(const void *s, void *r, int n, MPI_Datatype t, MPI_Op op, MPI_Comm c) {
    int me, p; MPI_Aint lb, ext;
    MPI_Comm_rank(c, &me); MPI_Comm_size(c, &p); MPI_Type_get_extent(t, &lb, &ext);
    double *in = malloc(n * ext);
    if (s != MPI_IN_PLACE) memcpy(r, s, n * ext);
    if (me) { MPI_Recv(in, n, t, me - 1, 0, c, MPI_STATUS_IGNORE); %s; }
    if (me + 1 < p) MPI_Send(r, n, t, me + 1, 0, c);
    free(in);
    return 0;
}
"""
REDUCE = "MPI_Reduce_local(in, r, n, t, op)"
DOUBLES = ["--type", "double", "--op", "sum", "--ranks", "1..3"]


def write(text, name="mine.c"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize("engine", ["symbolic", "smpi"])
def test_styles_pass(engine):
    result = rows("check", "allreduce", "--load", write(TEMPLATE, "my files/it's mine.c"),
                  "--algorithm", "heap,wide,stack,mixed,grown", "--ranks", "1,2,5", "--count",
                  "0,1,9", "--engine", engine, "--strict")
    assert [row["status"] for row in result] == ["pass"] * 5


def test_bookkeeping_messages_really_arrive():
    result = collsim("check", "bcast", "--load", write(HEADER_FIRST), "--ranks", "1..4",
                     "--layouts", "same")
    assert "rank 1 is through" in result.stderr and "through" not in result.stdout


def test_whole_element_memcpy_warns_of_gaps():
    [row] = rows("check", "scan", "--load", write(SCAN % ("", REDUCE)), "--ranks", "1..4")
    assert [warning["kind"] for warning in row["warnings"]] == ["gaps-written"]


def test_sending_unwritten_memory_warns():
    code = ("char *a = malloc(8), b[8]; MPI_Sendrecv(a, 8, MPI_BYTE, 1 - me, 1, b, 8, MPI_BYTE, "
            "1 - me, 1, c, MPI_STATUS_IGNORE); free(a);")
    text = (SCAN % ("", REDUCE)).replace("free(in);", "free(in); if (p == 2) {" + code + "}")
    [row] = rows("check", "scan", "--load", write(text), *DOUBLES)
    assert [warning["kind"] for warning in row["warnings"]] == ["unwritten-sent"]


@pytest.mark.parametrize("code, on_smpi", [
    ("for (int i = 0; i < n; i++) ((double *)r)[i] += in[i]", 0),
    ("for (int i = 0; i < n; i++) ((double *)r)[i] -= in[i]", 1),
    (f"if (n && in[0] < 0) return 1; {REDUCE}", 0),
    (f"if (n && memchr(r, 0, 1) == (void *)&n) return 1; {REDUCE}", 0),
    (f"int size; MPI_Win w; MPI_Win_create(&size, 4, 4, MPI_INFO_NULL, MPI_COMM_SELF, &w); "
     f"MPI_Win_free(&w); {REDUCE}", 0),
])
def test_what_symbolic_cannot_judge_goes_to_smpi(code, on_smpi):
    command = ["check", "scan", "--load", write(SCAN % ("", code)), *DOUBLES]
    message = refusal(*command, "--engine", "symbolic")
    assert "mine.c:10" in message and "--engine smpi" in message
    [row] = rows(*command, "--count", 3, status=on_smpi)
    assert row["judged_by"]["smpi"] > 0 and "mine.c:10" in row["needs_real_data"]


@pytest.mark.parametrize("code, kind", [
    ("int *a = malloc(8); a[2] = 1; free(a)", "out-of-bounds"),
    ("char *a = malloc(8); free(a); free(a)", "crash"),
    ("if (n && s != MPI_IN_PLACE) *(char *)s = 0", "input-modified"),
    ("MPI_Request q; MPI_Isend(in, n, t, 0, 5, c, &q); memset(in, 0, n); MPI_Wait(&q, 0)",
     "buffer-race"),
    ("MPI_Reduce_local(in, r, n, t, MPI_MAX)", "wrong-result"),
    ("return 5", "wrong-result"),
    ("for (;;) MPI_Sendrecv(0, 0, t, me, 1, 0, 0, t, me, 1, c, MPI_STATUS_IGNORE)", "crash"),
])
def test_faults_in_bookkeeping(code, kind):
    [row] = rows("check", "scan", "--load", write(SCAN % ("", code)), *DOUBLES, status=1)
    assert kind in [fault["kind"] for fault in row["faults"]]


CHURN = """
    int *kept = calloc(8, sizeof *kept), *stale = malloc(32);
    free(stale);
    for (int i = 1; i <= %d; i++) {
        int *fresh = calloc(8, sizeof *fresh);
        if (fresh[0] || fresh == kept || kept[0] != i - 1) return 5;
        fresh[0] = kept[0] = i;
        free(fresh);
    }
    free(kept);
    int *next = malloc(32); %s; free(next)"""


@pytest.mark.parametrize("rounds, last_step, kinds", [
    (300_000, "*next = 1", []), (300_000, "*stale = 1", ["out-of-bounds"]),
    (1, "*kept = 1", ["out-of-bounds"])])
def test_addresses_are_reused_only_after_many_allocations(rounds, last_step, kinds):
    source = write(SCAN % ("", CHURN % (rounds, last_step) + "; " + REDUCE))
    [row] = rows("check", "scan", "--load", source, "--ranks", 2, "--count", 1, "--type", "double",
                 "--op", "sum", "--in-place", "no", status=1 if kinds else 0)
    assert {fault["kind"] for fault in row.get("faults", [])} == set(kinds)


def test_several_files_flags_and_globals():
    write("int calls;\nint pass(int value) { calls++; return value * FACTOR; }\n", "helper.c")
    write(SCAN % ("int pass(int);", "MPI_Reduce_local(in, r, pass(n), t, op)"))
    command = ["check", "scan", "--load", "mine.c", "--load", "helper.c", "--algorithm", "scan"]
    collsim(*command, *DOUBLES, "--cflags", "-DFACTOR=1 -Wall")
    collsim(*command, *DOUBLES, "--cflags", "-DFACTOR=0", status=1)


def test_bad_files_are_refused():
    assert "mine.c:4:" in refusal("check", "scan", "--load", write(SCAN % ("oops;;(", "")))
    write(SCAN % ("", REDUCE))
    assert "int root" in refusal("check", "bcast", "--load", "mine.c")
    assert "mean scan" in refusal("check", "scan", "--load", "mine.c", "--algorithm", "scna")
    assert "absent.c" in refusal("check", "scan", "--load", "absent.c")
    assert "collective" in refusal("check", "--load", "mine.c")
    assert "--engine smpi" in refusal("check", "scan", "--engine", "symbolic", "--load",
                                      write(SCAN % ("", "MPI_Win_flush_local_all(0)")))
    declining = "#include <mpi.h>\nint f(MPI_Comm comm) { return MPI_ERR_OTHER; }\n"
    assert "declined every case" in refusal("check", "barrier", "--load", write(declining))


@pytest.mark.parametrize("engine", ["smpi", "loggp"])
def test_timed_like_a_built_in(engine):
    machine = (["--platform", write_cluster("cluster.xml")] if engine == "smpi" else
               ["--model", ROOT / "examples" / "textbook-loggp.json"])
    options = ["--load", EXAMPLE, *machine, "--ranks", 6, "--size", "1K"]
    mine, built_in = rows("run", "allreduce", "--algorithm", "second_try,recursive_doubling",
                          "--traffic", *options)
    assert mine["traffic"] == built_in["traffic"] and mine["messages"] == 12
    collsim("compare", "allreduce", "recursive_doubling", "second_try", *options)


def test_more_ranks_than_a_process_may_have_mappings():
    [row] = rows("check", "allreduce", "--load", EXAMPLE, "--algorithm", "second_try", "--ranks",
                 70000, "--count", 1025, "--type", "int", "--op", "sum", "--in-place", "no",
                 "--plain")
    assert (row["status"], row["cases"]) == ("pass", 1)
