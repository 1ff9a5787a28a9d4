"""The loggp engine and `fit`, as users meet them."""
import json
import shutil
from pathlib import Path

import pytest
from harness import ROOT, collsim, refusal, rows, write_cluster

TEXTBOOK = ROOT / "examples" / "textbook-loggp.json"
PING = ["run", "bcast", "--algorithm", "basic_linear", "--ranks", 2, "--type", "char"]

FUNCTIONS = """
#include <mpi.h>
#include <stdlib.h>
#define BCAST(name) int name(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm)
static int me(MPI_Comm comm) { int rank; MPI_Comm_rank(comm, &rank); return rank; }
static int deep(int n) {
    volatile char frame[999] = {1};
    return n < 0 ? 0 : deep(n + 1) + frame[n % 9];
}

BCAST(outside) { return MPI_Win_fence(0, MPI_WIN_NULL); }
BCAST(overflows) { return deep(root); }
BCAST(crashes) { return *(volatile int *)(size_t)(8 + root); }
BCAST(hangs) { return MPI_Recv(data, count, type, (me(comm) + 1) % 3, 0, comm, MPI_STATUS_IGNORE); }
BCAST(declines) { return MPI_ERR_COUNT; }

/* The others tell rank 0 at once how much to send them. A second start would find `starts` used. */
BCAST(asks) {
    static int starts;
    int rank = me(comm), wanted = 100 * rank;
    if (++starts > 3)
        abort();
    if (rank > 0)
        return MPI_Sendrecv(&wanted, 1, MPI_INT, 0, 0, data, count, type, 0, 0, comm,
                            MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++) {
        MPI_Status status;
        MPI_Recv(&wanted, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &status);
        MPI_Send(data, wanted, MPI_BYTE, status.MPI_SOURCE, 0, comm);
    }
    return MPI_SUCCESS;
}
"""


def fit(platform, *options):
    result = collsim("fit", "--platform", platform, "-o", "model.json", "--format", "json",
                     *options)
    return json.loads(Path("model.json").read_text()), json.loads(result.stdout), result.stderr


def times(*arguments):
    return [row["time_us"] for row in rows(*arguments)]


def test_a_model_needs_no_platform_and_options_override_it():
    assert times(*PING, "--size", 1024, "--model", TEXTBOOK) == [11.638]
    assert times(*PING, "--size", 1024, "--model", TEXTBOOK, "--send-overhead", "0") == [10.138]
    assert times("run", "allreduce", "--algorithm", "recursive_doubling", "--ranks", 65536,
                 "--size", 8, "--model", TEXTBOOK, "--reduce-rate", "1GBps") == [16 * 5550 / 1000]
    assert "--cfg" in refusal(*PING, "--size", 8, "--model", TEXTBOOK, "--cfg", "smpi/os:0:0:0")
    assert "not both" in refusal(*PING, "--size", 8, "--model", TEXTBOOK, "--platform", "torus")


@pytest.mark.parametrize("old, new, message", [
    ('"g_ns"', '"gap_ns"', 'inter_node: segment 1: unknown key "gap_ns"'),
    ('"L_ns": 2500,', "", "L_ns"),
    ("2500", "-1", "L_ns"),
    ("2500", '"2.5us"', "L_ns"),
    ('{"L_ns"', '{"min_bytes": 8, "L_ns"', "first segment"),
    ('"serial"', '"fifo"', "serial, shared or unlimited"),
    ('"format_version": 1', '"format_version": 2', "version"),
])
def test_a_bad_model_is_refused(old, new, message):
    Path("bad.json").write_text(TEXTBOOK.read_text().replace(old, new))
    error = refusal(*PING, "--size", 8, "--model", "bad.json")
    assert "bad.json" in error and message in error


def test_loaded_functions_fail_with_a_cause_and_their_bookkeeping_arrives():
    Path("mine.c").write_text(FUNCTIONS)
    causes = {"outside": "MPI_Win_fence, which this engine lacks; use --engine smpi",
              "overflows": "overflowed its stack", "crashes": "invalid memory access",
              "hangs": "rank 0 waits to receive from rank 1", "declines": "declined"}
    functions = ",".join([*causes, "asks"])
    *refused, asks = rows("run", "bcast", "--load", "mine.c", "--algorithm", functions,
                          "--ranks", 3, "--size", "1K", "--model", TEXTBOOK, status=3)
    for row, cause in zip(refused, causes.values()):
        assert cause in row["note"]
        assert row["status"] == ("not-applicable" if row["algorithm"] == "declines" else "failed")
    assert (asks["status"], asks["bytes_sent"]) == ("ok", 4 + 4 + 100 + 200)


def test_fit_finds_the_platform_s_parameters_and_breakpoints():
    platform = write_cluster("p.xml", 8, 'loopback_bw="4GBps" loopback_lat="70ns"', config={
        "smpi/lat-factor": "0:1;3000:2", "smpi/bw-factor": "0:1;500000:0.5"})
    model, residuals, notes = fit(platform, "--eager-limit", 10000, "--send-overhead", "123ns",
                                  "--copy-rate", "2GBps")
    assert model["eager_limit"] == 9999
    assert model["copy_ns_per_byte"] == pytest.approx(0.5)
    assert model["inter_node"]["link"] == "shared"
    segments = model["inter_node"]["segments"]
    # SMPI adds 16 bytes to a message, and a factor applies above its size.
    assert [each["min_bytes"] for each in segments] == [0, 2985, 10000, 499985]
    assert [each["G_ns_per_byte"] for each in segments] == pytest.approx([0.08, 0.08, 0.08, 0.16])
    assert [each["L_ns"] for each in segments] == pytest.approx(
        [1001.36, 2001.36, 2001.36, 2002.72])
    assert segments[0]["o_send_ns"] == pytest.approx(123)
    assert model["intra_node"]["segments"][0]["G_ns_per_byte"] == pytest.approx(0.25)
    assert max(abs(row["error_percent"]) for row in residuals) < 1
    assert "warning" not in notes


def test_fit_warns_of_contention_and_runs_repeat_it():
    _, residuals, notes = fit(write_cluster("p.xml", 8, 'bb_bw="12.5GBps" bb_lat="0"'))
    assert "contended" in notes
    assert min(row["error_percent"] for row in residuals) < -50
    assert "contended" in collsim(*PING, "--size", 8, "--model", "model.json").stderr


def test_a_fit_is_remembered_until_the_platform_or_a_setting_changes():
    logged = [*PING, "--size", 1, "--engine", "loggp", "--platform", write_cluster("p.xml", 2),
              "--launcher", """sh -c 'echo "$0" >> started; exec "$0" "$@"'"""]

    def fits_anew(*options):
        Path("started").write_text("")
        time, = times(*logged, *options)
        return "smpi" in Path("started").read_text(), time

    assert fits_anew() == (True, 1.40136)
    assert fits_anew() == (False, 1.40136)
    assert fits_anew("--no-cache") == (True, 1.40136)
    assert fits_anew("--send-overhead", "0") == (True, 1.20136)
    shutil.move(write_cluster("q.xml", 2, config={"smpi/lat-factor": "0:2"}), "p.xml")
    assert fits_anew() == (True, 2.40136)


@pytest.mark.parametrize("collective, algorithms, options", [
    ("allreduce", "ring,rabenseifner", []),
    ("bcast", "binomial,scatter_allgather", ["--ppn", 3]),
    ("allreduce", "recursive_doubling", ["--cfg", "collsim/serial-exchange:64K"]),
    ("bcast", "pipeline:segment=16K", ["--cfg", "collsim/send-queue:yes"]),
])
def test_a_fitted_model_tracks_smpi(collective, algorithms, options):
    sweep = ["run", collective, "--algorithm", algorithms, "--ranks", "6,8", "--size", "64,1M",
             "--platform", write_cluster("p.xml", 8), *options]
    assert times(*sweep, "--engine", "loggp") == pytest.approx(times(*sweep), rel=0.03)


def test_fit_refuses_before_it_works():
    assert "--platform" in refusal("fit", "-o", "model.json")
    assert "-o" in refusal("fit", "--platform", "torus")
    assert "absent" in refusal("fit", "--platform", "torus", "-o", "absent/model.json")
