"""Benchmarks' output as it gets saved: from a killed job, or a whole session of several runs."""
import json
import re
from pathlib import Path

import pytest

from harness import ROOT, collsim

LOGGP = ["--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json"]
JOB = ["--ranks", 4, "--ppn", 2, "--algorithm", "ring"]
TIMES = {8: 15.47, 64: 18.4, 1024: 25.07, 8192: 64.5}


def osu(factor=1, times=TIMES):
    return "# OSU MPI Allreduce Latency Test v7.3\n# Size       Avg Latency(us)\n" + "".join(
        f"{size:<10}{time * factor:>18.2f}\n" for size, time in times.items())


def imb(factor=1, ranks=4):
    return (f"# Benchmarking Allreduce\n# #processes = {ranks}\n"
            "       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]\n" + "".join(
                f"{size:>13}{1000:>13}{1:>13.2f}{time * factor:>13.2f}{2:>13.2f}\n"
                for size, time in TIMES.items()))


def bench():
    return ("collective,algorithm,engine,ranks,count,bytes,type,root,status,time_us,note,ppn,"
            "placement\n" + "".join(
                f'allreduce,ring,native,4,{size // 8},{size},double,0,ok,{time},"late, twice",2,'
                "cyclic\n" for size, time in TIMES.items()))


def validate(text, options=JOB):
    Path("out.txt").write_text(text)
    result = collsim("validate", "out.txt", *options, *LOGGP, "--format", "json")
    return json.loads(result.stdout), result.stderr


def times_in(text):
    found, said = validate(text)
    return {row["bytes"]: row["measured_us"] for row in found}, said


WRITERS = pytest.mark.parametrize("text", [osu(), imb(), bench()], ids=["osu", "imb", "bench"])
BUT_THE_LAST = dict(list(TIMES.items())[:-1])


@WRITERS
def test_a_row_cut_anywhere_is_left_out(text):
    start, line = len(text) - len(text.splitlines()[-1].lstrip()) - 1, text.count("\n")
    for end in range(start + 1, len(text) - 1):
        if text[end - 1] == " " == text[end - 2] or text[:end].endswith(",2,"):
            continue  # more of the same blanks; an empty placement, which whole rows have too
        times, said = times_in(text[:end])
        assert times == BUT_THE_LAST and f"out.txt:{line}: left out" in said, text[start:end]


@WRITERS
@pytest.mark.parametrize("after", ["\n", "\nslurmstepd: error: *** JOB 7 CANCELLED ***\n"])
def test_a_cut_row_may_have_been_given_a_line_end(text, after):
    cut = text[:text.index("64.5") + 1]
    times, said = times_in(cut + after)
    assert times == BUT_THE_LAST and "cut short" in said


@pytest.mark.parametrize("text", [
    osu(), imb(), bench(), re.sub(" +", " ", osu()), osu().replace(".", ","),
    "# OSU MPI Allreduce Latency Test\n# Size,Avg Latency(us)\n"
    "8,15.47\n64,18.4\n1024,25.07\n8192,64.5\n",
    "collective,bytes,time_us,note\n" + "".join(
        f"allreduce,{size},{time},a\n" for size, time in TIMES.items()).replace("64.5,a", "64.5")])
def test_a_whole_row_counts_without_a_line_end(text):
    times, said = times_in(text.rstrip())
    assert times == TIMES and "left out" not in said


def test_the_only_row_of_a_table_may_be_cut():
    text = osu() + "# OSU MPI Barrier Latency Test v7.3\n# Avg Latency(us)\n             12.50"
    assert times_in(text)[0] == {**TIMES, 0: 12.5}
    assert times_in(text[:-4])[0] == TIMES


def jobs(found):
    return [(row["ranks"], row["ppn"]) for row in found[::len(TIMES)]]


@pytest.mark.parametrize("command", [
    "$ mpirun -np {} osu_allreduce", "+ srun -N 2 --ntasks={} ./osu_allreduce -m 8:8192",
    "me@login:~> /opt/bin/mpiexec.hydra -n {} -genv A 1 /opt/osu/osu_allreduce -n 3",
    "srun -n{} osu_allreduce"])
def test_a_launcher_that_contradicts_the_ranks_is_named(command):
    found, said = validate(f"{command.format(4)}\n{osu()}{command.format(8)}\n{osu(3)}")
    assert jobs(found) == [(4, 2), (4, 2)]
    assert "out.txt:8: this command starts 8 ranks" in said and "out.txt:1:" not in said


@pytest.mark.parametrize("option", ["--map-by ppr:3:node", "-ppn 3", "--ntasks-per-node=3"])
def test_a_launcher_that_contradicts_the_ppn_is_named(option):
    text = f"mpirun -n 6 {option} osu_allreduce\n{osu()}"
    found, said = validate(text, ["--ranks", 6, *JOB[2:]])
    assert jobs(found) == [(6, 2)] and "out.txt:1: this command starts 3 ranks a node" in said


@pytest.mark.parametrize("commands", [
    "mpirun -np 8 hostname", "mpirun -np 8 osu_bcast", "mpirun -np $N osu_allreduce",
    "mpirun -np 2 osu_allreduce : -np 2 osu_allreduce",
    "mpirun -np 4 osu_allreduce\nmpirun -np 8 osu_allreduce"])
def test_a_command_that_is_not_plainly_the_runs_says_nothing(commands):
    found, said = validate(f"{commands}\n{osu()}")
    assert jobs(found) == [(4, 2)] and "this command" not in said


def test_a_launchers_line_holds_for_one_run():
    said = validate(f"mpirun -np 8 osu_allreduce\n{osu()}{osu()}")[1]
    assert said.count("this command starts 8 ranks") == 1


@pytest.mark.parametrize("text, warning", [
    (osu() + osu(1.5), "out.txt:9: the file holds several runs"),
    (imb(3) + imb(), "line 4 disagree by a factor of 3.0"),
    (osu() + osu(1.1), None), (osu() + osu(times={**TIMES, 64: 900}), None),
    (imb() + imb(3, ranks=8), None)])
def test_runs_that_disagree_are_named(text, warning):
    found, said = validate(text)
    assert len(found) == 8
    assert warning in said if warning else "several runs" not in said
