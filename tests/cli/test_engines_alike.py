"""Corners in which the timing engines must say the same, against times worked out by hand."""
import json
from pathlib import Path

import pytest
from harness import collsim, rows, write_cluster

FREE = ("--send-overhead", "0", "--receive-overhead", "0")
NODE = {"collsim/sockets": 1}
each_engine = pytest.mark.parametrize("engine", ["smpi", "flow"])


def own(body, *options, command="run", status=0):
    Path("own.c").write_text(f"""#include <mpi.h>
int own(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{{
    int rank;
    MPI_Comm_rank(comm, &rank);
    {body};
    return MPI_SUCCESS;
}}
""")
    (row,) = rows(command, "bcast", "--load", "own.c", "--algorithm", "own", "--ranks", 2,
                  "--count", 1, "--platform", write_cluster("cluster.xml", properties=NODE),
                  *options, status=status, timeout=120)
    return row


def message(platform, *options):
    (row,) = rows("run", "bcast", "--algorithm", "basic_linear", "--platform", platform, *FREE,
                  *options)
    return row


@each_engine
def test_a_loop_on_the_clock_lasts_as_long_as_it_asks(engine):
    row = own("for (double start = MPI_Wtime(); MPI_Wtime() - start < 1e-5;)", "--engine", engine,
              "--explain")
    assert row["time_us"] == pytest.approx(10, rel=2e-3)
    assert row["waiting_us"] == pytest.approx(row["time_us"])


@each_engine
def test_readings_of_the_clock_are_free(engine):
    assert own("for (int i = 0; i < 1000; i++) MPI_Wtime()", "--engine", engine)["time_us"] == 0


@each_engine
def test_an_abort_is_no_deadlock(engine):
    row = own("if (rank) MPI_Abort(comm, 0)", "--engine", engine, status=3)
    assert row["note"].startswith("rank 1 ") and "abort" in row["note"].lower()


@pytest.mark.parametrize("body, evidence", [
    ("while (MPI_Wtime() >= 0)", "MPI_Wtime"),
    ("while (!rank) MPI_Send(buffer, count, type, 1, 0, comm)", "rank 1, which has returned"),
    ("for (;;) MPI_Sendrecv_replace(buffer, count, type, rank, 0, rank, 0, comm, "
     "MPI_STATUS_IGNORE)", "sends")])
def test_an_endless_loop_ends_on_smpi(body, evidence):
    note = own(body, status=3)["note"]
    assert "seems to loop forever" in note and evidence in note


@each_engine
def test_the_bandwidth_factor_scales_the_limit_of_one_flow(engine):
    platform = write_cluster("cluster.xml", config={"smpi/bw-factor": "0:0.5"},
                             properties={"collsim/flow-limit": "2GBps"})
    row = message(platform, "--engine", engine, "--ranks", 2, "--size", 40000)
    assert row["time_us"] == pytest.approx(1 + 40016 / 1000)


@pytest.mark.parametrize("engine", ["smpi", "flow", "loggp"])
def test_more_ranks_than_cores_are_remarked_on(engine):
    platform = write_cluster("cluster.xml", 2, 'core="3"', properties=NODE)
    fitting, crowded = rows("run", "barrier", "--algorithm", "linear", "--platform", platform,
                            "--engine", engine, "--nodes", 1, "--ppn", "3,4")
    assert "note" not in fitting and "more ranks than cores" in crowded["note"]


def test_smpi_says_that_a_profile_overrides_the_ports():
    Path("wire.profile").write_text("0.000001 1e9\n")
    Path("pair.xml").write_text("""<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="z" routing="Full">
  <host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>
  <link id="wire" bandwidth="1GBps" latency="1us" bandwidth_file="wire.profile"/>
  <route src="a" dst="b"><link_ctn id="wire"/></route>
</zone></platform>
""")
    one, two = (message("pair.xml", "--ranks", 2, "--size", "1M", "--cfg", f"collsim/ports:{ports}",
                        "--cfg", "collsim/flow-limit:2GBps") for ports in (1, 2))
    assert two["time_us"] == pytest.approx(one["time_us"], rel=0.01)
    assert "note" not in one and "collsim/ports does not multiply" in two["note"]


def test_a_trace_tells_a_late_rank_from_one_that_waits():
    collsim("run", "barrier", "--algorithm", "linear", "--platform", write_cluster("cluster.xml"),
            "--ranks", 5, "--skew", "10us", "--trace", "trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    late = [event for event in events if event.get("cat") == "late"]
    assert len({event["tid"] for event in late}) == len(late) == 4
    assert all(event["ts"] < 1e-3 and 0 < event["dur"] < 10 for event in late)
