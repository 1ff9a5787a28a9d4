"""The library that a table of measurements names, with and against --library."""
from pathlib import Path

import pytest

from harness import ROOT, collsim, refusal, rows

LOGGP = ["--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json"]
READERS = {
    "validate": ["validate", "m.csv", *LOGGP],
    "calibrate": ["calibrate", "m.csv", "--hosts", 4, "--jobs", 1, "-o", "out"],
    "tune": ["tune", "--measured", "m.csv", "-o", "out"],
    "correct": ["tune", "bcast", "--platform", "torus", "--ranks", 4, "--size", "1K", "--budget",
                "1G", "--algorithm", "binomial", "--measured", "m.csv", "-o", "out"]}


def write(*kinds, engine=""):
    """Each kind of row is an algorithm and a library."""
    header = "collective,algorithm,engine,ranks,ppn,bytes,time_us,library\n"
    Path("m.csv").write_text(header + "".join(
        f'bcast,{algorithm},{engine},4,1,{size},{4 + size / 5000},"{library}"\n'
        for algorithm, library in kinds for size in (8, 1024, 65536, 1048576)))


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("algorithm, what", [("default", "the default"),
                                             ("binomial", "an algorithm")])
def test_another_family_is_refused(reader, algorithm, what):
    write((algorithm, "mpich-4.0"))
    assert (f"m.csv:2: this is {what} of mpich-4.0, but --library is openmpi-4.1"
            in refusal(*READERS[reader], "--library", "openmpi-4.1"))
    assert not Path("out").exists()


@pytest.mark.parametrize("text", ["MPICH Version: 4.0.2", "mpich", "MPICH 3.2", "mpich/4.2.1-gcc"])
def test_a_family_is_known_however_it_is_written(text):
    write(("default", text))
    assert "but --library is" in refusal(*READERS["validate"], "--library", "openmpi-4.1")


@pytest.mark.parametrize("reader", READERS)
def test_another_version_is_warned_of_once(reader):
    write(("default", "openmpi-5.0"), ("binomial", "openmpi-5.0"))
    said = collsim(*READERS[reader], "--library", "openmpi-4.1").stderr
    assert said.count("m.csv has times of openmpi-5.0, but --library is openmpi-4.1") == 1


@pytest.mark.parametrize("text, given, warns", [
    ("Open MPI v4.1.4, package: Debian OpenMPI", "openmpi-4.1", False),
    ("OpenMPI", "openmpi-4.1", False), ("", "openmpi-4.1", False),
    ("openmpi-5.0", "openmpi-5.0-tuned", False), ("Open MPI 3.1.6", "openmpi-4.1", True),
    ("Cray MPICH 8.1", "openmpi-4.1", True), ("Intel MPI", "mpich-4.0", True),
    ("openmpi-5.0", "ucc-1.8", True)])
def test_free_text_leaves_the_option_in_force(text, given, warns):
    write(("default", ""))
    expected = rows(*READERS["validate"], "--library", given)
    write(("default", text))
    assert rows(*READERS["validate"], "--library", given) == expected
    assert ("--library is" in collsim(*READERS["validate"], "--library", given).stderr) == warns


def simulated_as(*options):
    return [row["simulated_as"] for row in rows(*READERS["validate"], *options)]


def test_the_column_stands_in_for_the_option():
    write(("default", ""))
    open_mpi, mpich = (simulated_as("--library", name) for name in ("openmpi-4.1", "mpich-4.0"))
    assert open_mpi != mpich
    assert [row["simulated_as"] for row in rows("validate", "m.csv:library=mpich-4.0", *LOGGP)
            ] == mpich
    write(("default", "Open MPI v4.1.4, package: Debian"), ("default", "mpich-4.0"))
    assert simulated_as() == open_mpi + mpich
    assert simulated_as("--library", "mpich-4.0", "--select", "library=mpich-4.0") == mpich
    write(("default", "Intel MPI"))
    assert "give --library" in collsim(*READERS["validate"]).stderr


def test_the_benchmarks_defaults_are_those_of_the_library_that_it_forced():
    write(("default", ""), ("binomial", "openmpi-4.1"), engine="native")
    assert simulated_as() == simulated_as("--library", "openmpi-4.1")
    assert "m.csv:2: this is the default of openmpi-4.1" in refusal(
        *READERS["tune"], "--library", "mpich-4.0", "--select", "algorithm=default")


@pytest.mark.parametrize("reader", ["tune", "correct"])
def test_a_table_takes_no_other_familys_default_by_name(reader):
    write(("default:mpich-4.0", ""), ("binomial", ""))
    assert "the default of mpich-4.0" in refusal(*READERS[reader], "--library", "openmpi-4.1")
    write(("default:openmpi-5.0", ""), ("binomial", ""))
    assert "times of openmpi-5.0" in collsim(*READERS[reader], "--library", "openmpi-4.1").stderr


@pytest.mark.parametrize("reader", ["tune", "correct"])
def test_rows_that_are_not_tuned_may_be_of_any_library(reader):
    write(("default", "openmpi-4.1"), ("binomial", "openmpi-4.1"))
    with open("m.csv", "a") as file:
        file.write("reduce,default,,4,1,8,5,mpich-4.0\n")
    command = ["tune", "bcast", *READERS["tune"][1:]] if reader == "tune" else READERS[reader]
    assert "mpich" not in collsim(*command, "--library", "openmpi-4.1").stderr
