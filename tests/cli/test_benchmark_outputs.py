"""The commands on the raw output of OSU's and Intel's benchmarks."""
import json
from pathlib import Path

from harness import ROOT, collsim, refusal, rows, shared

LOGGP = ["--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json"]


def osu(path: str, times: dict[int, float]) -> str:
    Path(path).write_text("# OSU MPI Allreduce Latency Test v7.3\n# Size  Avg Latency(us)\n" +
                          "".join(f"{size}  {time}\n" for size, time in times.items()))
    return path


def test_validate_asks_for_one_fact_after_another() -> None:
    command = ["validate", osu("a.txt", {64: 7.5}), *LOGGP]
    for option, value in [("--ranks", "4"), ("--ppn", "2"), ("--algorithm", "ring")]:
        assert option in refusal(*command)
        command += [option, value]
    [row] = rows(*command)
    assert [row[key] for key in ["collective", "algorithm", "ranks", "ppn", "bytes", "measured_us"]
            ] == ["allreduce", "ring", 4, 2, 64, 7.5]


def test_a_files_own_facts_beat_the_options() -> None:
    measured = rows("validate", osu("a.txt", {64: 7.5}),
                    osu("b.txt", {64: 9}) + ":ranks=6,algorithm=recursive_doubling",
                    "--ranks", 4, "--ppn", 1, "--algorithm", "ring", *LOGGP)
    assert [(row["ranks"], row["algorithm"]) for row in measured] == [
        (4, "ring"), (6, "recursive_doubling")]


def test_tune_takes_the_faster_of_two_runs() -> None:
    collsim("tune", "--measured", osu("a.txt", {64: 9, 65536: 50}) + ":algorithm=ring",
            "--measured", osu("b.txt", {64: 3, 65536: 90}) + ":algorithm=recursive_doubling",
            "--ranks", 4, "--ppn", 2, "-o", "table.json")
    [row] = json.loads(Path("table.json").read_text())["rows"]
    assert [rule["algorithm"] for rule in row["rules"]] == ["recursive_doubling", "ring"]


def test_tune_warns_of_gpu_buffers() -> None:
    path = Path(osu("a.txt", {64: 9}))
    path.write_text(path.read_text().replace("MPI", "MPI-CUDA"))
    assert "GPU" in collsim("tune", "--measured", "a.txt:algorithm=ring,ranks=4,ppn=1",
                            "-o", "table.json").stderr


def test_a_whole_run_of_imb() -> None:
    """Its sections hold 290.69 us for allreduce of 4 bytes, and 287.38 us for the barrier."""
    command = ["validate", shared("measurements/pingpong/imb-4.1_all-benchmarks.txt"), *LOGGP,
               "--library", "openmpi-4.1"]
    assert "--ppn" in refusal(*command)
    times = {(row["collective"], row["bytes"]): row["measured_us"]
             for row in rows(*command, "--ppn", 1)}
    assert (times["allreduce", 4], times["barrier", 0]) == (290.69, 287.38)
