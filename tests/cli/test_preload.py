"""libcollsim-preload under programs that know nothing of it."""
import csv
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, collsim, rows
from preloading import FORCED, Preloading, forcing_table, notices, row, served, write_table

RING = 3 * 2 * (3 - 1)  # the messages of a ring allreduce on three ranks
TWO_NODES = {"MPIR_CVAR_NUM_CLIQUES": 2, "MPIR_CVAR_CLIQUES_BY_BLOCK": 1}


@pytest.fixture(scope="module")
def openmpi(tmp_path_factory):
    return Preloading("openmpi", tmp_path_factory.mktemp("openmpi"))


@pytest.fixture(scope="module")
def mpich(tmp_path_factory):
    return Preloading("mpich", tmp_path_factory.mktemp("mpich"))


@pytest.fixture(params=["openmpi", "mpich"])
def mpi(request):
    return request.getfixturevalue(request.param)


def play(mpi, *scenes, ranks=3, wrapper=(), **settings):
    """The result, and for each scene the messages that the program saw our algorithms send."""
    result = mpi.launch(ranks, *wrapper, mpi.compile("preloaded.c"), *scenes, **settings)
    found = re.findall(r"^(\w+): 0 wrong, (\d+) sent$", result.stdout, re.M)
    assert [scene for scene, _ in found] == list(map(str, scenes)), result.stdout + result.stderr
    return result, [int(sent) for _, sent in found]


def read_profile(path="profile.csv"):
    lines = Path(path).read_text().splitlines()
    assert lines[0] == "collective,ranks,nodes,ppn,bytes,commutative,calls,time_us"
    return list(csv.reader(lines[1:]))


def test_the_table_runs_the_programs_calls(mpi):
    result, sent = play(mpi, 50, "eavesdrop", "threads", "inter", "splits", "ordered", "bottom",
                        "large", table=forcing_table())
    assert sent[:5] == [RING, RING, 30 * RING, 0, 3 * 2 * 2]
    once = ["allgatherv", "bcast", "exscan", "reduce", "reduce_scatter", "reduce_scatter_block",
            "scan"]
    assert served(result) == {"allreduce": [1 + 1 + 30 + 6 + 2, 0], **dict.fromkeys(once, [1, 0])}
    assert "allreduce: 2 by recursive_doubling" in notices(result)


def test_a_pending_copy_of_a_communicator_holds_up_no_collective(mpi):
    _, sent = play(mpi, "duplicating", table=forcing_table())
    assert sent == [RING]


def test_the_algorithms_send_only_by_the_calls_that_are_redirected(openmpi):
    symbols = subprocess.run(["nm", "-u", openmpi.library], capture_output=True, text=True).stdout
    found = re.findall(r" MPI_(\w*(?:send|recv|probe)\w*)", symbols, re.I)
    assert set(found) == {"Send", "Ssend", "Isend", "Recv", "Irecv", "Sendrecv"}


def test_collectives_within_finalize_meet_those_before_it(mpi):
    result, _ = play(mpi, "farewell", table=forcing_table(), profile="profile.csv")
    assert served(result) == {"allreduce": [1, 0]}
    assert [(cell[0], cell[6]) for cell in read_profile()] == [("allreduce", "1")]


def test_the_scenes_notice_a_wrong_result(openmpi):
    faulty = openmpi.compile("faulty_mpi.c", "-shared", "-fPIC")
    scenes = ["50", "threads", "splits", "ordered"]
    result = openmpi.launch(3, openmpi.compile("preloaded.c"), *scenes, table=forcing_table(),
                            beside=[faulty], FAULT="short-reduce")
    assert re.findall(r"^(\w+): [1-9]\d* wrong", result.stdout, re.M) == scenes


def test_types_may_differ(mpi):
    names = ["allgather", "allgatherv", "alltoall", "alltoallv", "bcast", "gather", "gatherv",
             "scatter", "scatterv"]
    result = mpi.launch(3, mpi.compile("mixed_calls.c"), *names, table=forcing_table(),
                        profile="profile.csv")
    assert result.stdout.splitlines() == [f"{name}: 0 wrong" for name in names]
    assert served(result) == dict.fromkeys(names, [30, 0])
    # All ranks filed their times under the size that one of them counted the call under.
    assert all(int(calls) > 0 for *_, calls, _ in read_profile())


@pytest.mark.parametrize("binding", [77, 90, 2008])
def test_fortran(mpi, binding):
    if not shutil.which("gfortran"):
        pytest.skip("gfortran is not installed")
    program = mpi.compile("preloaded.F90", f"-DBINDING={binding}", "-w",
                          "-fallow-argument-mismatch", compiler="mpifort", name=f"f{binding}")
    result = mpi.launch(3, program, table=forcing_table(), profile="profile.csv")
    assert result.stdout == "0 wrong\n" * 3
    assert served(result) == dict.fromkeys(FORCED, [1, 0])
    sizes = {"allreduce": "12", "barrier": "0", "bcast": "8"}
    assert [(cell[0], cell[4], cell[6]) for cell in read_profile()] == [
        (name, sizes.get(name, "4"), "1") for name in FORCED]


def test_what_goes_to_the_library(mpich):
    table = write_table(row("allreduce", (0, "ring"), (800, "default")),
                        row("scan", (0, "linear"), min_ranks=4),
                        row("bcast", (0, "binomial"), max_ranks=2),
                        library="mpich-4.0", source={"min_bytes": 4, "max_bytes": 2400})
    result, sent = play(mpich, 99, 100, 301, 0, "ordered", "large", "many", table=table)
    assert sent == [RING] + 6 * [0]
    no_row = "1 by the library, as the table has no row for the collective at these ranks and nodes"
    assert set(notices(result)) >= {
        "allreduce: 768 by ring", f"scan: {no_row}", f"bcast: {no_row}", f"reduce: {no_row}",
        "allreduce: 1 by the library, as the rule says so",
        "allreduce: 2 by the library, as the size is outside those that were tuned",
        "allreduce: 1 by the library, as the rule's algorithm does not apply",
        "allreduce: 6 by the library, as too many communicators are in use"}


def test_sizes_that_only_some_ranks_know_choose_nothing(mpich):
    names = ["alltoallv", "gatherv", "scatterv"]
    table = write_table(*(row(name, (0, FORCED[name]), (100, "basic_linear")) for name in names))
    result = mpich.launch(3, mpich.compile("mixed_calls.c"), *names, table=table)
    assert served(result) == dict.fromkeys(names, [0, 30])


def test_device_memory_on_one_rank_goes_to_the_library(mpich):
    """The driver is an empty library under CUDA's name."""
    subprocess.run(["cc", "-shared", "-x", "c", "/dev/null", "-o", "libcuda.so.1"], check=True)
    settings = {"table": forcing_table(), "beside": [Path("libcuda.so.1").resolve()]}
    result, sent = play(mpich, "device", 50, **settings)
    assert sent == [0, RING]
    assert "allreduce: 1 by the library, as a buffer is in device memory" in notices(result)
    assert play(mpich, "device", host_memory=1, **settings)[1] == [RING]


def test_a_tuned_table_holds_on_the_nodes_it_was_tuned_for(mpich):
    collsim("tune", "allreduce", "--platform", "ethernet-10g", "--nodes", 2, "--ppn", 2, "--size",
            "64,256K", "--jobs", 1, "-o", "table.json")
    chosen = rows("select", "table.json", "allreduce", "--ranks", 4, "--ppn", 2, "--size",
                  "64,256K")
    result, _ = play(mpich, 8, 32768, "splits", ranks=4, table="table.json", profile="profile.csv",
                     **TWO_NODES)
    assert {line.split(" by ")[1] for line in notices(result) if "library" not in line} == {
        each["algorithm"] for each in chosen}
    assert served(result) == {"allreduce": [2, 8]}
    assert [cell[:-1] for cell in read_profile()] == [
        ["allreduce", *cell.split(), "yes", calls] for cell, calls in [
            ("1 1 1 400", "4"), ("3 2 2 400", "4"), ("4 2 2 64", "1"), ("4 2 2 262144", "1")]]
    for elsewhere in [{}, {"MPIR_CVAR_NUM_CLIQUES": 2}]:
        result, _ = play(mpich, 8, ranks=4, table="table.json", **elsewhere)
        assert served(result) == {"allreduce": [0, 1]}


def test_a_table_from_a_profile_holds_the_profiled_calls(mpich):
    """The blocks have 1, 7 and 13 bytes, and `tune` rounds their mean up to a double."""
    play(mpich, "uneven", profile="profile.csv")
    assert [(cell[0], cell[4]) for cell in read_profile()] == [("allgatherv", "7")]
    collsim("tune", "--profile", "profile.csv", "--platform", "ethernet-10g", "--jobs", 1,
            "--library", "mpich-4.0", "-o", "rules.json", "--preload", "table.json")
    assert served(play(mpich, "uneven", table="table.json")[0]) == {"allgatherv": [1, 0]}


@pytest.mark.parametrize("on_rank_1, words", [
    ("COLLSIM_TABLE=absent.json", "rank 1 cannot use absent.json: No such file"),
    ("COLLSIM_TABLE=other.json", "ranks 0 and 1 have different tables"),
    ("COLLSIM_TABLE=", "is set on rank 0 but not on rank 1"),
    ("COLLSIM_TABLE=.", "it is not an ordinary file")])
def test_ranks_that_disagree_use_the_library(mpich, on_rank_1, words):
    write_table(row("allreduce", (0, "dbt")), name="other.json")
    script = f'if [ $PMI_RANK = 1 ]; then export {on_rank_1}; fi; exec "$0" "$@"'
    result, sent = play(mpich, 50, wrapper=["sh", "-c", script], table=forcing_table())
    [notice] = notices(result)
    assert words in notice and sent == [0]


def test_a_bad_table_is_explained_once_and_the_profile_is_still_taken(openmpi):
    table = write_table(row("allreduce", (0, "ring")), row("bcast", (0, "binomal")))
    Path("profile.csv").write_text("an earlier profile\n" * 100)
    result, sent = play(openmpi, 50, 50, "late", "ordered", table=table, profile="profile.csv")
    [notice] = notices(result)
    assert "row 2: rule 1: unknown bcast algorithm 'binomal'; did you mean" in notice
    assert sent == [0] * 4
    profile = read_profile()
    assert [cell[:-1] for cell in profile[:3]] == [
        ["allreduce", "3", "1", "3", "4", "no", "1"],
        ["allreduce", "3", "1", "3", "400", "yes", "2"],
        ["barrier", "3", "1", "3", "0", "", "1"]]
    # Two of three ranks wait for a rank that sleeps 0.3 s.
    assert float(profile[2][-1]) > 0.1e6


def test_a_profile_of_a_million_sizes_stays_small(mpich):
    play(mpich, "sizes", 12345, profile="profile.csv")
    cells = [(int(cell[4]), int(cell[6])) for cell in read_profile() if cell[0] == "bcast"]
    assert 1000 < len(cells) <= 8192 and cells[0] == (8, 1)
    assert sum(calls for _, calls in cells) == 10**6
    assert sum(size * calls for size, calls in cells) == pytest.approx(4 * 10**12, rel=1e-5)
    assert read_profile()[0][:-1] == ["allreduce", "3", "1", "3", str(8 * 12345), "yes", "1"]


def test_a_profile_that_cannot_be_written_is_said_at_once(mpich):
    result, _ = play(mpich, 50, profile="nowhere/profile.csv")
    [notice] = notices(result)
    assert "cannot write nowhere/profile.csv: No such file" in notice


def test_the_library_of_another_mpi_is_refused(openmpi, mpich):
    result = openmpi.launch(1, mpich.compile("preloaded.c"), status=None)
    assert result.returncode != 0 and "built for another MPI" in result.stderr


def test_it_needs_and_exports_only_mpi(mpi):
    def output(*command):
        return subprocess.check_output([*command, mpi.library], text=True)

    needed = re.findall(r"NEEDED\s+(\w+)\.so", output("objdump", "-p"))
    assert set(needed) - {"libc", "libm"} == {"libmpi" if mpi.name == "openmpi" else "libmpich"}
    exported = output("nm", "-D", "--defined-only", "--format=just-symbols").split()
    assert "MPI_Allreduce" in exported and all(name.lower().startswith("mpi_") for name in exported)


@pytest.mark.parametrize("hidden, built, not_built", [
    ("simgrid", "collsim-bench", "collsim-smpi"), ("", "collsim-preload", "collsim-bench")])
def test_less_is_built_where_libraries_are_absent(openmpi, hidden, built, not_built):
    """pkg-config knows all but SimGrid, or nothing. Only the build's plan is made."""
    Path("known").mkdir()
    folders = subprocess.check_output(["pkg-config", "--variable=pc_path", "pkg-config"], text=True)
    for folder in folders.strip().split(":") if hidden else []:
        for file in Path(folder).glob("*.pc"):
            if file.stem != hidden and file.exists():
                shutil.copy(file, "known")
    subprocess.run(["env", f"PKG_CONFIG_LIBDIR={Path('known').resolve()}", "cmake", "-G", "Ninja",
                    "-S", ROOT, "-B", "build"], check=True, capture_output=True)
    plan = Path("build/build.ninja").read_text()
    assert built in plan and not_built not in plan
    assert "libsimgrid" not in plan and ("glib" in plan) == bool(hidden)
