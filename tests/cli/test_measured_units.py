"""Times in another unit than the one they are read in."""
from pathlib import Path

import pytest

from harness import ROOT, collsim, refusal, rows

LOGGP = ["--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json"]
READERS = {
    "validate": ["validate", "m.csv", *LOGGP],
    "calibrate": ["calibrate", "m.csv", "--hosts", 4, "-o", "out"],
    "tune": ["tune", "--measured", "m.csv", "-o", "out"],
    "correct": ["tune", "allreduce", "--platform", "torus", "--ranks", 4, "--size", "1K",
                "--measured", "m.csv", "-o", "out"]}
SIZES = [8 << step for step in range(0, 18, 2)]
HEADER = "collective,algorithm,ranks,ppn,bytes,time_us\n"


def allreduces(scale, column="time"):
    """Two rounds of 2 us and 5 GB/s, in units of 1 / `scale` microseconds."""
    Path("m.csv").write_text(HEADER.replace("time_us", column) + "".join(
        f"allreduce,recursive_doubling,4,1,{size},{2 * (2 + size / 5000) * scale:.6g}\n"
        for size in SIZES))
    return "m.csv"


def pingpong():
    Path("pairs.csv").write_text("bytes,time_us\n" + "".join(
        f"{size},{2 + size / 10000}\n" for size in SIZES))
    return "pairs.csv"


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("scale", [1e-3, 1e-6, 1e-9])
def test_a_larger_unit_is_refused_with_its_place_and_the_remedy(reader, scale):
    allreduces(scale)
    said = refusal(*READERS[reader])
    assert "m.csv:2: column time:" in said and "time_s or time_ms" in said
    assert not Path("out").exists()


@pytest.mark.parametrize("scale, column", [(1e-6, "time_s"), (1e-3, "time_ms"), (1e3, "time_ns")])
def test_the_remedy_works(scale, column):
    assert rows("validate", allreduces(scale, column), *LOGGP)[0]["measured_us"] == pytest.approx(
        4.003, abs=0.001)


@pytest.mark.parametrize("text, words", [
    (HEADER + "bcast,binomial,4,4,8,2\nbcast,binomial,4,4,64M,3\n", "m.csv:3: column time_us"),
    (HEADER + "barrier,bruck,4,1,0,0.05\n", "several nodes"),
    ("collective,algorithm,ranks,count,time\nbcast,binomial,4,8,2e-6\n", "several ranks"),
    ("8 2e-6\n1024 3e-6\n", "m.csv:1: column 2"),
    ("bytes,bandwidth (GB/s)\n1M,12000\n", "column bandwidth (GB/s)"),
    ("collective,bytes,time\ncopy,1M,1e-4\n", "1048576 bytes"),
    ("# OSU MPI Latency Test v7.3\n# Size Latency (us)\n8 2.00\n16 0.002\n", "time in line 4"),
    ("# Benchmarking Bcast\n# #processes = 4\n#bytes #repetitions t_max[usec]\n8 9 0.002\n",
     "time in line 4")])
def test_each_kind_of_row_has_its_limit(text, words):
    Path("m.csv").write_text(text)
    said = refusal(*READERS["calibrate"], "--ppn", 4, "--algorithm", "binomial")
    assert words in said and "no machine" in said


@pytest.mark.parametrize("text", [
    HEADER + "allreduce,ring,1,1,1M,0.002\n", HEADER + "allreduce,ring,4,1,0,0.002\n",
    HEADER + "reduce,binomial,4,1,8,0.05\n", HEADER + "barrier,bruck,2,2,0,0.05\n",
    "collective,algorithm,ranks,total_bytes,time_us\ngather,binomial,16,16M,1\n",
    "collective,algorithm,engine,ranks,bytes,time_us\nbcast,binomial,loggp,4,8,0.002\n"])
def test_what_can_be_so_quick_is_read(text):
    Path("m.csv").write_text(text)
    assert len(rows(*READERS["validate"])) == 1


def test_a_fit_that_misses_many_times_over_writes_no_platform():
    allreduces(1e3, "time_us")
    said = refusal(*READERS["calibrate"], pingpong(), "--jobs", 1)
    assert "m.csv: measured and simulated" in said and "no platform is written" in said
    assert not Path("out").exists()


def test_a_fit_names_the_one_file_that_it_misses():
    allreduces(1)
    Path("odd.csv").write_text(HEADER + "bcast,binomial,4,1,1K,4200\n")
    said = collsim(*READERS["calibrate"], pingpong(), "odd.csv", "--jobs", 1).stderr
    assert "odd.csv: measured and simulated" in said and "m.csv" not in said


def test_validate_warns_of_times_far_from_the_platforms():
    command = ["--platform", "fat-tree-100g", "--engine", "flow"]
    assert "warning" not in collsim("validate", allreduces(1), *command).stderr
    assert "check the unit" in collsim("validate", allreduces(1e3, "time_us"), *command).stderr


@pytest.mark.parametrize("scale, column, warns", [(1e3, "time", True), (1e3, "time_us", False),
                                                  (1e3, "time_ns", False), (1, "time", False)])
def test_slow_times_without_a_unit_may_be_nanoseconds(scale, column, warns):
    allreduces(scale, column)
    assert ("name their column time_ns" in collsim(*READERS["tune"]).stderr) == warns
