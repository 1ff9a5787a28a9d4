"""Options as people type them: repeated, abbreviated, in MPI's words or in Slurm's."""
import csv
import json
import signal
import subprocess
from pathlib import Path
from typing import Any

import pytest

from harness import COLLSIM, ROOT, collsim, refusal, rows, wait_until, write_cluster

MODEL = ["--model", ROOT / "examples" / "textbook-loggp.json"]
RING = ["run", "allreduce", "--algorithm", "ring", *MODEL]


def column(key: str, *arguments: object) -> list[Any]:
    return [row[key] for row in rows(*arguments)]


def test_repeated_lists_add_up() -> None:
    found = rows(*RING, "--ranks", 2, "--size=8", "--algorithm=smp", "--ranks=3", "--size", 16)
    assert [(row["ranks"], row["bytes"], row["algorithm"]) for row in found] == [
        (ranks, size, name) for ranks in (2, 3) for size in (8, 16) for name in ("ring", "smp")]


def test_a_repeated_single_value_warns_and_the_last_holds() -> None:
    result = collsim(*RING, "--ranks", 2, "--size", 8, "--type", "int", "--type=float",
                     "--format", "json")
    assert "warning: --type is given more than once" in result.stderr
    assert json.loads(result.stdout)[0]["type"] == "float"


def test_options_that_may_repeat_do_not_warn() -> None:
    run = ["run", "barrier", "--algorithm", "linear", "--ranks", 2, "--platform",
           write_cluster("c.xml"), "--cfg", "smpi/os:0:0:0", "--cfg"]
    assert "warning" not in collsim(*run, "smpi/or:0:0:0").stderr
    assert "smpi/os is given more than once" in collsim(*run, "smpi/os=0:1:0").stderr


def test_sizes_are_rounded_up_and_said_so() -> None:
    sweep = [*RING, "--ranks", 2, "--size", "100,1..32"]
    assert column("bytes", *sweep) == [104, 8, 16, 32]
    assert "100 to 104, 1 to 8, 2 to 8, 4 to 8" in collsim(*sweep).stderr
    assert "rounded" not in collsim(*sweep, "--type", "byte").stderr


def test_an_end_that_doubling_misses_is_noted() -> None:
    sweep = [*RING, "--ranks", 2, "--size", "24..100"]
    assert "24..100 stops at 96 and does not reach 100" in collsim(*sweep).stderr
    assert "does not reach" not in collsim(*sweep, "--size", 100).stderr


def test_a_range_may_have_a_dash() -> None:
    assert column("ranks", *RING, "--ranks", "2-4,7", "--size", 8) == [2, 3, 4, 7]
    assert column("bytes", *RING, "--ranks", 2, "--size", "1K-4K") == [1024, 2048, 4096]
    assert "backwards" in refusal(*RING, "--ranks", "8-2", "--size", 8)


@pytest.mark.parametrize("name, size", [
    ("byte", 1), ("MPI_BYTE", 1), ("MPI_UINT16_T", 2), ("MPI_INTEGER", 4), ("float32", 4),
    ("MPI_DOUBLE", 8), ("long long", 8), ("MPI_DOUBLE_PRECISION", 8)])
def test_mpi_type_names(name: str, size: int) -> None:
    assert column("bytes", *RING, "--ranks", 2, "--count", 3, "--type", name) == [3 * size]


def test_a_type_of_another_size_is_not_guessed() -> None:
    assert "use double" in refusal(*RING, "--ranks", 2, "--count", 3, "--type", "MPI_LONG_DOUBLE")


@pytest.mark.parametrize("typed, name", [
    ("broadcast", "bcast"), ("MPI_Allreduce", "allreduce"), ("all-reduce", "allreduce"),
    ("all_to_all", "alltoall"), ("ReduceScatter", "reduce_scatter")])
def test_collective_names(typed: str, name: str) -> None:
    assert set(column("collective", "list", typed)) == {name}


def test_cfg_takes_an_equals_sign_and_several_settings() -> None:
    [settings] = column("settings", "run", "barrier", "--algorithm", "linear", "--ranks", 2,
                        "--platform", write_cluster("c.xml"),
                        "--cfg", "smpi/os=0:1e-06:0 network/model=CM02")
    assert settings["network/model"] == "CM02"
    assert [float(term) for term in settings["smpi/os"].split(":")] == [0, 1e-6, 0]


def test_results_go_to_a_file_in_the_format_of_its_name() -> None:
    run = [*RING, "--ranks", "2,3", "--size", 8]
    for name, printed in ("r.csv", "csv"), ("r.JSON", "json"), ("r.txt", "table"):
        assert collsim(*run, "-o", name).stdout == ""
        assert Path(name).read_text() == collsim(*run, "--format", printed).stdout
    collsim(*run, "--format", "csv", "-o", "r.json")
    assert [row["ranks"] for row in csv.DictReader(open("r.json"))] == ["2", "3"]


@pytest.mark.parametrize("command", [
    ["list", "bcast"], ["platform", "--describe", "torus"],
    ["compare", "allreduce", "ring", "smp", *MODEL, "--ranks", 2, "--size", 8],
    ["check", "barrier", "--algorithm", "linear", "--ranks", 2]])
def test_other_commands_write_their_results_too(command: list[object]) -> None:
    collsim(*command, "-o", "out.txt")
    assert Path("out.txt").read_text() == collsim(*command).stdout != ""


def test_an_interrupted_check_writes_what_it_has() -> None:
    Path("slow.c").write_text("""#include <mpi.h>
        #include <stdio.h>
        #include <unistd.h>
        int slow(MPI_Comm comm)
        {
            fclose(fopen("started", "w"));
            usleep(10000);
            return MPI_Barrier(comm);
        }
        """)
    process = subprocess.Popen([COLLSIM, "check", "barrier", "--load", "slow.c", "--jobs", "1",
                                "-o", "r.json"])
    wait_until(Path("started").exists, 30)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert [row["algorithm"] for row in json.loads(Path("r.json").read_text())] == ["slow"]


def test_a_refused_run_leaves_the_file_alone() -> None:
    Path("old.csv").write_text("old")
    refusal(*RING, "--ranks", 0, "--size", 8, "-o", "old.csv")
    assert "would overwrite an input" in refusal(*RING, "--hostfile", "old.csv", "-o", "old.csv")
    assert Path("old.csv").read_text() == "old"
    assert "cannot write" in refusal(*RING, "--ranks", 2, "--size", 8, "-o", "no/such.csv")


def test_a_host_list_serves_as_a_hostfile() -> None:
    run = ["run", "bcast", "--algorithm", "binomial", "--size", "1M", "--platform",
           write_cluster("c.xml"), "--ranks", 6, "--hostfile"]
    Path("plain").write_text("n1\nn1\nn2\nn2\nn7\nn7\n")
    Path("listed").write_text("n[1-2,7] slots=2\n")
    expected = column("time_us", *run, "plain")
    assert column("time_us", *run, "listed") == expected
    assert column("time_us", *run, "n[1-2],n7", "--ppn", 2) == expected
    assert column("time_us", *run, "n[1-6]") != expected
    assert "cannot read hosts.txt" in refusal(*run, "hosts.txt")
    assert "'n01'" in refusal(*run, "n[01-06]")


def test_tune_adds_up_types_and_says_how_it_rounded() -> None:
    tune = ["tune", "bcast", "--algorithm", "binomial", *MODEL, "--ranks", "2-3", "--size", "1..16"]
    said = collsim(*tune, "--type", "int", "--type", "MPI_DOUBLE", "-o", "twice.json").stderr
    assert "more than once" not in said and "1 to 4" in said and "1 to 8" in said
