"""`collsim-bench check` and `--plan` on Debian's Open MPI and MPICH, over shared memory.

With COLLSIM_TEST_WHOLE_SWEEP set, exports and the preload meet the whole sweep, for some minutes.
"""
import csv
import json
import os
import shlex
from pathlib import Path

import pytest

from export_tables import Export, row, write_table
from harness import COLLSIM, collsim, rows
from installed_mpi import Mpi, installed
from node_tables import at, write
from preloading import FORCED, catalogue_table, rule_sizes, served_in

RELEASES = {"openmpi": "4.1.4", "mpich": "4.0.2"}
WHOLE_SWEEP = os.environ.get("COLLSIM_TEST_WHOLE_SWEEP")
ASSUMPTIONS = ["--assume-commutative", "--assume-uniform-types"]
HEADER = "collective,algorithm,ranks,ppn,bytes\n"


class Checking(Mpi):
    timeout = 3000 if WHOLE_SWEEP else 300

    def __init__(self, name, folder):
        super().__init__(name, folder)
        if RELEASES[name] not in self.run(f"mpirun.{name}", "--version").stdout:
            pytest.skip(f"the tests know the faults of {name} {RELEASES[name]}")
        self.library = installed(name)

    def launcher(self, preload=None):
        """`check` adds options of the launcher, so this cannot end in `env`."""
        objects = f"{self.idle}:{self.shared_object(preload)}" if preload else str(self.idle)
        return [*self.mpirun, *(["-x", f"LD_PRELOAD={objects}"] if self.name == "openmpi"
                                else ["-genv", "LD_PRELOAD", objects])]

    def check(self, *arguments, preload=None, wrapper=(), **options):
        launcher = shlex.join([*wrapper, *self.launcher(preload)])
        return self.run(self.program, "check", "--launcher", launcher, *arguments, **options)

    def findings(self, arguments, *more, status=1, **options):
        return json.loads(self.check(*arguments.split(), *more, "--format", "json", status=status,
                                     **options).stdout)

    def reproduces(self, finding, preload=None, **settings):
        """Compiles the finding's program, and runs it as its first comment says."""
        Path("this.c").write_text(finding["program"])
        self.run(f"mpicc.{self.name}", "-Wall", "-Werror", "-Wno-unused-variable", "this.c")
        command = finding["program"].split("&& mpirun")[1].split("*/")[0]
        return self.run(*self.launcher(preload), *shlex.split(command), status=None,
                        **settings).returncode != 0

    def plan(self, ranks, text, *arguments, preload=None, **options):
        Path("plan.csv").write_text(text)
        return self.run(*self.launcher(preload), "-n", ranks, self.program, "--plan", "plan.csv",
                        "--repetitions", 1, *arguments, **options)


@pytest.fixture(scope="module")
def openmpi(tmp_path_factory):
    return Checking("openmpi", tmp_path_factory.mktemp("openmpi"))


@pytest.fixture(scope="module")
def mpich(tmp_path_factory):
    return Checking("mpich", tmp_path_factory.mktemp("mpich"))


def test_it_finds_that_open_mpi_misplaces_far_data(openmpi):
    [found] = openmpi.findings("allreduce --algorithm default --ranks 2 --max-size 4K")
    assert (found["type"], found["op"], found["repeats"]) == ("far", "commutative", True)
    assert openmpi.reproduces(found)


def test_it_finds_that_mpich_ignores_an_extent(mpich):
    [found] = mpich.findings("reduce_scatter_block --algorithm default --ranks 2,3 --max-size 64")
    assert (found["fault"], found["type"], found["op"], found["seen_on_ranks"]) == (
        "wrong", "padded", "noncommutative", "2")
    assert mpich.reproduces(found)
    elsewhere = mpich.run(*mpich.launcher(), "-n", 3, "./a.out", status=2).stdout
    assert "needs 2 ranks" in elsewhere and "wrong" not in elsewhere


def test_a_forced_algorithm_is_told_from_the_default(openmpi):
    [found] = openmpi.findings("allreduce --algorithm ring --ranks 2 --count 2 --type long")
    assert (found["algorithm"], found["op"], found["by_default"]) == ("ring", "noncommutative",
                                                                      False)
    assert "exports know this limit" in found["note"] and openmpi.reproduces(found)


@pytest.mark.parametrize("flaw, arguments, fault, words", [
    ("gap", "bcast --count 5 --type wide", "wrong", "a write into a gap, at byte 8"),
    ("guard", "bcast --count 5 --type int", "wrong", "outside the elements, at byte -1"),
    ("error", "bcast --count 5 --type long", "error", "truncated"),
    ("input", "allreduce --count 1 --type long --op sum", "wrong", "a changed input"),
    ("order", "allreduce --count 1 --type long", "wrong", "a wrong result"),
    ("early", "barrier", "wrong", "a rank left before rank 0 came")])
def test_each_kind_of_fault_is_seen(mpich, flaw, arguments, fault, words):
    options = {"preload": "flawed_library.c", "FLAW": flaw}
    [found] = mpich.findings(f"{arguments} --algorithm default --ranks 2", **options)
    assert found["fault"] == fault and words in found["detail"]
    if fault == "wrong":
        assert mpich.reproduces(found, **options)
    if flaw in ["gap", "order", "early"]:
        assert not mpich.reproduces(found)


@pytest.mark.parametrize("flaw", ["crash", "hang"])
def test_the_sweep_goes_on_after_a_job_dies(mpich, flaw):
    result = mpich.check(*"bcast gather --algorithm default --ranks 2 --count 4,5 --type long "
                         "--timeout 1 --programs found".split(), preload="flawed_library.c",
                         FLAW=flaw, status=1)
    assert f"Finding 1: bcast (default) {flaw}" in result.stdout
    assert "With 5 elements of MPI_UINT64_T, root 0:" in result.stdout
    assert "5 calls passed and 1 failed" in result.stderr
    assert os.listdir("found") == ["1-bcast.c"]


def test_a_late_crash_is_traced_to_its_cause(mpich):
    [found] = mpich.findings("scan --algorithm default --ranks 2 --count 2..5 --type long --op sum",
                             preload="flawed_library.c", FLAW="delayed")
    assert (found["fault"], found["count"], found["repeats"]) == ("crash", 3, True)


def test_a_tuning_answers_only_for_what_it_adds(mpich):
    arguments = "--ranks 2 --count 1 --type padded --op noncommutative --tuning FLAW=order"
    found = mpich.findings(f"allreduce {arguments}", preload="flawed_library.c")
    assert {each["by_default"] for each in found} == {False}
    [shared] = mpich.findings(f"reduce_scatter_block {arguments}", status=0)
    assert shared["by_default"]


def every_algorithm(library, ranks):
    """Rows that take the library's algorithms in turn, from size to size and rank to rank."""
    names = {}
    for each in rows("list", "--library", library):
        if each["algorithm"]:
            names.setdefault(each["collective"], []).append(each["algorithm"])
    return [row(collective, turn, turn, {size: own[(step + turn) % len(own)]
                                         for step, size in enumerate(rule_sizes(collective))})
            for collective, own in names.items() for turn in ranks]


def sweep(small):
    return ["--ranks", "2..5", "--max-size", "256K"] if WHOLE_SWEEP else small.split()


@pytest.mark.parametrize("assumed", [[], ASSUMPTIONS] if WHOLE_SWEEP else [[]])
@pytest.mark.parametrize("name", RELEASES)
def test_an_export_adds_no_finding(request, name, assumed):
    mpi = request.getfixturevalue(name)
    table = write_table(every_algorithm(mpi.library, range(2, 6)))
    flags = shlex.join(Export(table, mpi.library, *assumed, path=Path("rules").resolve()).flags)
    if assumed and name == "openmpi":  # its ring then runs, and the export warns of the other types
        assumed = [*assumed, "--type", "long,char,int,double,triple,padded,wide,strided"]
    result = mpi.check(*sweep("allreduce bcast reduce_scatter --ranks 2 --max-size 1K "
                              "--op sum,commutative"), *assumed, "--tuning", flags)
    print(result.stdout, result.stderr)
    assert "The tuning adds no finding" in result.stderr


def test_an_export_that_assumes_too_much_adds_one(openmpi):
    table = write_table([row("allreduce", 2, 2, {0: "ring"})])
    exported = Export(table, openmpi.library, "--assume-commutative")
    assert "whose data does not begin at its start" in exported.notes
    [found] = openmpi.findings("allreduce --ranks 2 --count 2 --type long --tuning",
                               shlex.join(exported.flags))
    assert (found["op"], found["by_default"]) == ("noncommutative", False)


def test_an_export_for_mpichs_device_adds_no_finding(mpich):
    """MPICH's reduce through rank 0 crashes in place at another root, by default above 2K."""
    rules = {"reduce": {0: "smp_via_first", 64: "smp", 512: "reduce_scatter_gather"},
             "allreduce": {0: "smp", 512: "recursive_doubling"}, "barrier": {0: "smp"},
             "bcast": {0: "smp", 64: "smp:root_node=first", 512: "tree"}, "scan": {0: "smp"}}
    table = write(mpich.library, [at(2, name, (2, 2), own) for name, own in rules.items()])
    exported = Export(table, mpich.library, path=Path("rules").resolve())
    assert "would fail on some legal calls" in exported.notes
    scope = [*rules, "--max-size", "64K"] if WHOLE_SWEEP else (
        "reduce --count 1..4,9,65 --type long --op sum".split())
    mpich.check(*scope, "--ranks", 4, "--tuning", shlex.join(exported.flags),
                MPIR_CVAR_NUM_CLIQUES="2", MPIR_CVAR_CLIQUES_BY_BLOCK="1")


@pytest.mark.parametrize("name", RELEASES)
def test_the_preload_gives_no_finding(request, name):
    mpi = request.getfixturevalue(name)
    preload = Path(COLLSIM).with_name(f"libcollsim-preload-{name}.so")
    tuning = shlex.join([f"LD_PRELOAD={preload}:{mpi.idle}", "COLLSIM_REPORT=1",
                         f"COLLSIM_TABLE={catalogue_table(range(2, 6))}"])
    some = ["allreduce", "alltoallv", "reduce_scatter_block"]
    result = mpi.check(*sweep(f"{' '.join(some)} --ranks 2 --count 0,3,600"), "--tuning", tuning,
                       "--format", "json", wrapper=["sh", "-c", 'exec "$@" 2>>reports', "sh"],
                       MPIR_CVAR_NUM_CLIQUES="2")
    assert json.loads(result.stdout) == []
    calls = served_in(Path("reports").read_text())
    print(result.stderr, calls)
    assert set(calls) == set(FORCED if WHOLE_SWEEP else some)
    assert all(ours > 0 and left == 0 for ours, left in calls.values())


@pytest.mark.parametrize("arguments, words", [
    ("alreduce", "did you mean 'allreduce'"),
    ("allreduce --algorithm recursive_dubling", "did you mean 'recursive_doubling'"),
    ("--type paded", "did you mean 'padded'"),
    ("--tuning rules.json", "neither --mca NAME VALUE nor NAME=VALUE"),
    ("allreduce --type int --op commutative", "no call to make"),
    ("--launcher no-such-launcher", "no-such-launcher")])
def test_bad_usage_is_explained(mpich, arguments, words):
    assert words in mpich.run(mpich.program, "check", *arguments.split(), status=2).stderr


def test_jobs_that_do_not_start_are_no_finding(mpich):
    result = mpich.run(mpich.program, "check", "--launcher", "sh -c 'echo no nodes; exit 1'",
                       status=3)
    assert "did not start 2 ranks" in result.stderr and "no nodes" in result.stderr
    result = mpich.run(*mpich.launcher(), "-n", 2, mpich.program, "check", status=2)
    assert result.stderr.count("start it without mpirun") == 1


def test_a_plan_forces_open_mpi_and_tune_reads_the_rows(openmpi):
    result = openmpi.plan(3, HEADER + "bcast,openmpi-4.1:chain:fanout=2:segment=1K,3,,8000\n"
                          "bcast,default,3,,16\nbcast,default,3,,8000\nbcast,binomial,2,2,8K\n"
                          "allreduce,openmpi-4.1:ring,3,,8\nbcast,default,3,2,8\n",
                          "-o", "rows.csv", preload="witness.c")
    assert {line for line in result.stderr.splitlines() if line.startswith("chain")} == {
        "chain of 1000: segment 1024, fanout 2"}
    measured = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    assert [(each["algorithm"], each["library"], each["status"]) for each in measured] == [
        ("chain:fanout=2:segment=1K", "openmpi-4.1", "ok"), ("default", "", "ok"),
        ("default", "", "ok"), ("binomial", "", "ok"), ("ring", "openmpi-4.1", "not-applicable"),
        ("default", "", "not-applicable")]
    assert "fewer elements than ranks" in measured[4]["note"]
    collsim("tune", "--measured", "rows.csv", "--library", "openmpi-4.1", "-o", "table.json")


def test_a_plan_forces_mpich_and_lets_go(mpich):
    """Of 4 ranks, each sends 2 messages in Bruck's alltoall, 3 pairwise, and 4 by default."""
    result = mpich.plan(4, HEADER + "alltoall,mpich-4.0:brucks,4,,8\nalltoall,default,4,,16\n"
                        "alltoall,mpich-4.0:pairwise,4,,24\n", preload="witness.c",
                        MPIR_CVAR_NOLOCAL="1")
    assert set(result.stderr.splitlines()) == {
        "alltoall of 1: 2 sends", "alltoall of 2: 4 sends", "alltoall of 3: 3 sends"}


def test_a_plan_takes_its_ppn_from_the_nodes(mpich):
    """The nodes are {0 2} and {1 3}."""
    result = mpich.plan(4, "Bytes;Ranks;PPN;Algorithm;Collective;Why\r\n8;2;2;default;bcast;a\r\n"
                        "8;2;1;Default;bcast;b\r\n8;4;2;chain;bcast;c\r\n8;4;;chain;bcast;\r\n",
                        "--format", "json", MPIR_CVAR_NUM_CLIQUES="2")
    assert [(each["ppn"], each["placement"]) for each in json.loads(result.stdout)] == [
        (2, "block"), (1, "block"), (2, "block"), (2, "cyclic")]


def test_rows_outlast_a_crash(mpich):
    mpich.plan(2, HEADER + "bcast,default,2,,8\nbcast,default,2,,40\n", "-o", "rows.csv",
               preload="flawed_library.c", FLAW="crash", status=None)
    [kept] = csv.DictReader(Path("rows.csv").read_text().splitlines())
    assert (kept["bytes"], kept["status"]) == ("8", "ok")


@pytest.mark.parametrize("line, words", [
    ("bcast,openmpi-4.1:chain,2,,8", "plan.csv:2: the row is for Open MPI 4.1"),
    ("bcast,mpich-4.0:binomal,2,,8", "did you mean 'binomial'"),
    ("bcast,default,3,,8", "no row fits the 2 ranks")])
def test_a_bad_plan_is_explained_once(mpich, line, words):
    result = mpich.plan(2, f"{HEADER}{line}\n", status=2)
    assert result.stderr.count(words) == 1 and result.stdout == ""
