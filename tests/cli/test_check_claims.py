"""`check` claims only what it ran."""
import csv
import json
import resource
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import COLLSIM, collsim, rows, wait_until

ENGINES = pytest.mark.parametrize("engine", ["symbolic", "smpi"])

BCAST = """
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int linear(void *b, int n, MPI_Datatype t, int root, MPI_Comm c)
{
    int me, p;
    MPI_Comm_rank(c, &me);
    MPI_Comm_size(c, &p);
    %s;
    if (me != root)
        return MPI_Recv(b, n, t, root, 0, c, MPI_STATUS_IGNORE);
    for (int i = 0; i < p; i++)
        if (i != root)
            MPI_Send(b, n, t, i, 0, c);
    return MPI_SUCCESS;
}
"""


def bcast(first: str) -> list[str]:
    Path("mine.c").write_text(BCAST % first)
    return ["bcast", "--load", "mine.c"]


@pytest.mark.parametrize("options, leaders, claim", [
    ([], "0 1 2 3", None),
    (["--ppn", "2", "--placement", "block"], "0 0 2 2", "block placement of up to 2 "),
    (["--ppn", "3", "--placement", "cyclic"], "0 1 0 1", "cyclic placement of up to 2 "),
    (["--ppn", "8", "--placement", "block"], "0 0 0 0", "block placement of up to 4 "),
    (["--hostfile", "hosts"], "0 0 0 3", "block placement of up to 3 "),
    (["--hostfile", "hosts", "--placement", "cyclic"], "0 1 0 0", "cyclic placement of up to 3 ")])
def test_ranks_are_placed_without_a_platform(options: list[str], leaders: str,
                                             claim: str | None) -> None:
    Path("hosts").write_text("a:3\nb:1\n")
    result = collsim("check", *bcast("""
        MPI_Comm node;
        int leader;
        MPI_Comm_split_type(c, MPI_COMM_TYPE_SHARED, me, MPI_INFO_NULL, &node);
        MPI_Allreduce(&me, &leader, 1, MPI_INT, MPI_MIN, node);
        MPI_Comm_free(&node);
        printf("leader of %d is %d\\n", me, leader)"""), "--engine", "smpi", "--ranks", 4,
                     "--count", 1, "--type", "int", "--root", 0, "--plain", *options)
    assert {line for line in result.stderr.splitlines() if line.startswith("leader")} == {
        f"leader of {rank} is {leader}" for rank, leader in enumerate(leaders.split())}
    assert claim in result.stdout if claim else "placement" not in result.stdout


@ENGINES
def test_declined_cases_are_not_covered(engine: str) -> None:
    [row] = rows("check", *bcast("if (p % 2 || n > 5 || t != MPI_INT || root != 1) return 1"),
                 "--engine", engine, "--ranks", "1..5", "--count", "3,9", "--type", "int",
                 "--plain")
    assert row["covered"] == "ranks 2 to 4 (2 of them); counts from 3; int; roots 1"
    assert (row["status"], row["cases"]) == ("pass", 2) and row["declined"] > 0


@ENGINES
@pytest.mark.parametrize("condition, covered", [("1", "nothing"), ("p > 1", "ranks 1;"),
                                                ("n > 0", "ranks 1 to 3; counts from 0;")])
def test_declining_all_that_matters_is_no_verdict(engine: str, condition: str,
                                                  covered: str) -> None:
    [row] = rows("check", *bcast(f"if ({condition}) return 1"), "--engine", engine, "--ranks",
                 "1..3", "--count", "0,4", status=2)
    assert row["status"] == "undecided" and "declined" in row["reason"]
    assert row["covered"].startswith(covered)


def limited(mebibytes: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))


@pytest.mark.parametrize("options", [
    ["allreduce", "--algorithm", "recursive_doubling", "--ranks", "190000", "--count", "1"],
    ["allreduce", "--algorithm", "ring", "--engine", "smpi", "--ranks", "4", "--count", "16000000"],
    ["bcast", "--algorithm", "binomial", "--engine", "smpi", "--ranks", "4000", "--count", "1"],
    ["bcast", "--load", "mine.c", "--engine", "smpi", "--ranks", "2", "--count", "1"],
    ["bcast", "--load", "mine.c", "--engine", "smpi", "--ranks", "200", "--count", "0"]])
def test_a_lack_of_memory_is_no_verdict(options: list[str]) -> None:
    bcast("char *scratch = malloc(n * (1L << 30) + 1); *scratch = 1; free(scratch)")
    [row] = rows("check", *options, "--type", "int", "--jobs", 1, preexec_fn=limited(400), status=2)
    assert (row["status"], row["faults"], row["covered"]) == ("undecided", [], "nothing")
    assert "out of memory under `ulimit -v 409600`" in row["reason"]


def test_loading_needs_no_room_for_a_thread() -> None:
    def limit() -> None:
        limited(400)()
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, 1 << 30))  # each thread's stack too

    [row] = rows("check", *bcast(""), "--ranks", 2, "--count", 1, preexec_fn=limit, timeout=60)
    assert row["status"] == "pass"


def test_a_crash_on_a_failed_allocation_is_no_verdict() -> None:
    [row] = rows("check", *bcast("*(char *)aligned_alloc(64, 1 << 30) = 1"), "--engine", "smpi",
                 "--ranks", 2, "--count", 1, preexec_fn=limited(400), status=2)
    assert "out of memory" in row["reason"]


@pytest.mark.parametrize("engine, code", [("symbolic", "abort()"),
                                          ("smpi", "*(char *)malloc(-p) = 1")])
def test_a_crash_is_still_a_crash_under_a_limit(engine: str, code: str) -> None:
    [row] = rows("check", *bcast(code), "--engine", engine, "--ranks", 2, "--count", 1,
                 preexec_fn=limited(400), status=1)
    assert {fault["kind"] for fault in row["faults"]} == {"crash"}


@pytest.mark.parametrize("engine", ["smpi", "loggp"])
def test_timing_names_a_lack_of_memory_and_does_not_remember_it(engine: str) -> None:
    command = ["run", *bcast("for (int i = 0; i < 100; i++) *(char *)malloc(8 << 20) = 1"),
               "--engine", engine, "--platform", "ethernet-10g", "--ranks", "2", "--size", "8"]
    [row] = rows(*command, preexec_fn=limited(600), status=3)
    assert "out of memory" in row["note"] and "crash" not in row["note"]
    assert rows(*command)[0]["status"] == "ok"


def interrupted(first: str, number: int, *options: str) -> str:
    """The output of a check that is interrupted on reaching 4 ranks."""
    stall = 'if (p == 4) fclose(fopen("reached", "w")), sleep(100);'
    process = subprocess.Popen([COLLSIM, "check", *bcast(stall + first), "--junit", "junit.xml",
                                "--ranks", "1..4", *options], stdout=subprocess.PIPE, text=True)
    wait_until(Path("reached").exists)
    process.send_signal(number)
    output = process.communicate(timeout=20)[0]
    assert process.returncode == 128 + number
    return output


@pytest.mark.parametrize("form, number, engine", [("json", signal.SIGINT, "symbolic"),
                                                  ("csv", signal.SIGTERM, "smpi"),
                                                  ("table", signal.SIGINT, "symbolic")])
def test_an_interrupted_check_prints_what_it_has(form: str, number: int, engine: str) -> None:
    output = interrupted("", number, "--format", form, "--engine", engine, "--count", "1")
    assert "ranks 1 to 3;" in output and "incomplete" in output and "pass" not in output
    if form != "table":
        [row] = json.loads(output) if form == "json" else csv.DictReader(output.splitlines())
        assert row["status"] == "incomplete" and int(row["cases"]) > 0
    assert ElementTree.parse("junit.xml").find(".//error") is not None


def test_an_interrupted_check_keeps_its_faults() -> None:
    [row] = json.loads(interrupted("if (p == 3) return 0", signal.SIGINT, "--format", "json"))
    assert row["status"] == "fail" and row["incomplete"]
    assert [(fault["ranks"], fault["smallest"]) for fault in row["faults"]] == [(3, False)]
