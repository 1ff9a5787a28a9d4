"""Every engine, and a real MPI, must run small legal programs as the MPI standard says.

COLLSIM_TEST_SEEDS=FIRST:END tries other programs. A program's error code is 1000 times the round
plus the line of tests/data/random_programs.h at which it found something wrong.
"""
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import ROOT, rows, write_cluster
from installed_mpi import run_on_open_mpi
from random_programs import RANKS, Program, source_file

SEEDS = range(*map(int, os.environ.get("COLLSIM_TEST_SEEDS", "0:24").split(":")))
STEPS = ROOT / "tests" / "data" / "random_programs.h"


@dataclass
class Sample:
    programs: list[Program]
    path: Path

    def results(self, command: str, *options: object) -> list[dict]:
        found = rows(command, "bcast", "--load", self.path, "--cflags=-O0", "--algorithm",
                     ",".join(program.name for program in self.programs), "--ranks", RANKS,
                     *options, status=None)
        assert [row["algorithm"] for row in found] == [program.name for program in self.programs]
        return found


@pytest.fixture(scope="module")
def samples(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Sample]:
    """The basic programs keep to sends, receives and waits on one communicator."""
    made = {}
    for kind in ("basic", "extended"):
        programs = [Program(seed, kind == "extended") for seed in SEEDS]
        made[kind] = Sample(programs, tmp_path_factory.mktemp(kind) / "programs.c")
        made[kind].path.write_text(source_file(programs, str(STEPS)))
    return made


def two_nodes() -> list[object]:
    return ["--platform", write_cluster("cluster.xml", hosts=2), "--ppn", 2, "--placement", "block"]


@pytest.mark.parametrize("eager_limit", [0, 256])
@pytest.mark.parametrize("kind", ["basic", "extended"])
@pytest.mark.parametrize("engine", ["smpi", "flow", "loggp"])
def test_timing_runs_them_and_counts_their_traffic(samples: dict[str, Sample], engine: str,
                                                   kind: str, eager_limit: int) -> None:
    model = ["--model", ROOT / "examples" / "textbook-loggp.json", "--ppn", 2]
    found = samples[kind].results("run", "--engine", engine, "--size", 0, "--eager-limit",
                                  eager_limit, *(two_nodes() if engine != "loggp" else model))
    assert [(row["algorithm"], row["note"]) for row in found if row["status"] != "ok"] == []
    assert [(row["messages"], row["bytes_sent"]) for row in found] == [
        (program.messages, program.bytes_sent) for program in samples[kind].programs]


@pytest.mark.parametrize("eager_limit", [0, 256])
@pytest.mark.parametrize("kind", ["basic", "extended"])
def test_smpi_runs_them_with_a_node(samples: dict[str, Sample], kind: str,
                                    eager_limit: int) -> None:
    found = samples[kind].results("run", "--size", 0, "--eager-limit", eager_limit, *two_nodes(),
                                  "--cfg", "collsim/memory-bandwidth:8GBps",
                                  "--cfg", "collsim/message-rate:1e6", "--explain")
    assert [(row["algorithm"], row["note"]) for row in found if row["status"] != "ok"] == []
    assert [(row["messages"], row["bytes_sent"]) for row in found] == [
        (program.messages, program.bytes_sent) for program in samples[kind].programs]


@pytest.mark.parametrize("kind", ["basic", "extended"])
@pytest.mark.parametrize("engine", ["symbolic", "smpi"])
def test_check_passes_them(samples: dict[str, Sample], engine: str, kind: str) -> None:
    found = samples[kind].results("check", "--engine", engine, "--count", 1, "--type", "int",
                                  "--root", 0, "--ppn", 2, "--placement", "block")
    assert [row for row in found if row["status"] != "pass"] == []


@pytest.mark.parametrize("kind", ["basic", "extended"])
def test_open_mpi_runs_them(samples: dict[str, Sample], kind: str) -> None:
    printed = run_on_open_mpi(samples[kind].path, RANKS)
    assert sorted(printed.splitlines()) == sorted(
        f"{program.name} 0" for program in samples[kind].programs for _ in range(RANKS))
