"""Long sweeps: workers, the cache, and being stopped."""
import os
import pty
import resource
import select
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness import (COLLSIM, ROOT, collsim, descendants, is_running, refusal, rows, wait_until,
                     write_cluster)

CACHE = Path("cache/collsim/results.sqlite")


@pytest.fixture(autouse=True)
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write_cluster("cluster.xml", hosts=1024)


def sweep(ranks="2..9"):
    return ["run", "allreduce", "--algorithm", "ring,rabenseifner", "--platform", "cluster.xml",
            "--ranks", ranks, "--size", "8,1M", "--format", "json"]


def start(*arguments):
    return subprocess.Popen([COLLSIM, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                            text=True)


def stored():
    """Each stored reply's row number, which changes if it is stored again."""
    try:
        with closing(sqlite3.connect(f"file:{CACHE}?mode=ro", uri=True)) as database:
            return dict(database.execute("SELECT key, rowid FROM replies"))
    except sqlite3.OperationalError:
        return {}


def simulating(process):
    """The worker and its fork, once there is one that has used some time."""
    def found():
        family = descendants(process.pid)
        busy = len(family) == 2 and int(
            Path(f"/proc/{family[1]}/stat").read_text().split()[13]) > 30
        return busy and family
    return wait_until(found)


def test_results_do_not_depend_on_jobs_or_the_cache():
    alone = collsim(*sweep(), "--jobs", 1, "--no-cache").stdout
    assert not CACHE.exists()
    assert collsim(*sweep(), "--jobs", 3).stdout == alone
    assert collsim(*sweep()).stdout == alone


def test_the_cache_tells_platforms_settings_and_code_apart():
    def time(*options):
        return rows("run", "bcast", "--algorithm", "late_receiver", "--load", "mine.c",
                    "--platform", "cluster.xml", "--ranks", 2, "--size", "1M",
                    *options)[0]["time_us"]

    source = (ROOT / "tests" / "data" / "probes.c").read_text()
    Path("mine.c").write_text(source)
    times = [time(), time("--copy-rate", "2GBps")]
    Path("mine.c").write_text(source.replace("1000000", "500000"))
    times.append(time())
    write_cluster("cluster.xml", properties={"collsim/copy-rate": "20GBps"})
    assert [*times, time()] == pytest.approx([100.2, 500.2, 50.2, 25.2])


def test_after_kill_9_no_finished_work_is_repeated():
    arguments = sweep("2..24")
    process = start(*arguments, "--jobs", "1")
    wait_until(lambda: len(stored()) >= 3)
    family = descendants(process.pid)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    wait_until(lambda: not any(map(is_running, family)))
    finished = stored()
    assert len(finished) < 92
    assert collsim(*arguments).stdout == collsim(*arguments, "--no-cache").stdout
    assert finished.items() < stored().items()


def test_two_runs_share_a_cache():
    first, second = start(*sweep()), start(*sweep())
    assert first.communicate() == second.communicate() == (collsim(*sweep()).stdout, "")
    assert len(stored()) == 32


@pytest.mark.parametrize("damage", [
    lambda data: b"not a database" * 1000,
    lambda data: data[:5000],
    lambda data: data.replace(b'"messages":4,', b'"messages":5,'),
])
def test_a_damaged_cache_is_rebuilt(damage):
    clean = collsim(*sweep()).stdout
    CACHE.write_bytes(damage(CACHE.read_bytes()))
    result = collsim(*sweep())
    assert result.stdout == clean and "rebuilt" in result.stderr
    assert collsim(*sweep()).stderr == ""


def test_a_cache_that_cannot_be_made_costs_only_a_note():
    Path("cache").write_text("a file")
    assert "without a cache" in collsim(*sweep("2")).stderr


def test_ctrl_c_leaves_no_worker():
    process = start(*sweep("1024"), "--jobs", "1")
    family = simulating(process)
    process.send_signal(signal.SIGINT)
    assert process.communicate() == ("", "\ncollsim: interrupted\n")
    assert process.returncode == 130
    assert not is_running(family[0])
    wait_until(lambda: not is_running(family[1]))


def test_a_killed_worker_is_replaced_once():
    process = start("run", "allreduce", "--algorithm", "ring", "--platform", "cluster.xml",
                    "--ranks", "1024", "--size", "8", "--jobs", "1")
    first = simulating(process)
    os.kill(first[0], signal.SIGKILL)
    wait_until(lambda: not any(map(is_running, first)))
    os.kill(simulating(process)[0], signal.SIGKILL)
    errors = process.communicate()[1]
    assert process.returncode == 3
    assert errors.count("runs again") == 1 and "killed by signal 9" in errors.splitlines()[-1]
    assert not stored()


def test_a_launcher_starts_the_workers():
    launcher = """sh -c 'echo queued; touch launched; exec "$@"' sh"""
    assert collsim(*sweep("3"), "--launcher", launcher).stdout == collsim(*sweep("3")).stdout
    assert Path("launched").exists()
    assert "exited with status 1" in collsim(*sweep("3"), "--launcher", "false", status=3).stderr
    assert "no-such-launcher" in refusal(*sweep("3"), "--launcher", "no-such-launcher")


def test_progress_shows_on_a_terminal_only():
    controller, terminal = pty.openpty()
    subprocess.run([COLLSIM, *sweep()], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"simulating: " in os.read(controller, 1 << 16)
    assert collsim(*sweep(), "--no-cache").stderr == ""


@pytest.mark.parametrize("command, unit", [
    ("run allreduce --algorithm ring --platform cluster.xml --ranks 900..1024 --size 8", "hours"),
    ("run allreduce --algorithm ring --platform cluster.xml --ranks 1020..1024 --size 8",
     "minutes"),
    ("check allgather --algorithm ring --ranks 30000 --count 1 --type int", "minutes"),
    ("tune allreduce bcast reduce --platform cluster.xml --ranks 2..1024 --size 8..1M -o t.json",
     "minutes")])
def test_a_long_run_is_announced(command, unit):
    process = start(*command.split(), "--jobs", "1")
    select.select([process.stderr], [], [], 60)
    process.terminate()
    assert f"{unit} of CPU time" in process.communicate()[1]


@pytest.mark.parametrize("command", [
    "check allreduce --algorithm recursive_doubling --ranks 4000000",
    "check alltoall --algorithm linear --ranks 20000",
    "check allreduce --algorithm recursive_doubling --engine smpi --ranks 50000 --count 1",
    "run allreduce --algorithm ring --model model.json --ranks 5000 --size 1M --explain",
    "run alltoall --algorithm pairwise --model model.json --ranks 9000 --size 8 --traffic"
    " --format json",
    "run allreduce --algorithm recursive_doubling --model model.json --ranks 800000 --size 8"])
def test_what_cannot_fit_is_refused_before_it_starts(command):
    Path("model.json").symlink_to(ROOT / "examples" / "textbook-loggp.json")
    message = refusal(*command.split(),
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30,) * 2))
    assert "needs about" in message


def test_ctrl_c_during_a_compilation_leaves_no_scratch():
    os.mkfifo("slow.h")
    Path("mine.c").write_text('#include "slow.h"\n')
    process = subprocess.Popen([COLLSIM, "check", "barrier", "--load", "mine.c"],
                               stderr=subprocess.DEVNULL, start_new_session=True)
    with open("slow.h", "w"):  # returns once the compiler reads it
        assert list(Path("cache/collsim/modules").iterdir())
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 130
    assert not list(Path("cache/collsim/modules").iterdir())


def test_a_run_beyond_the_memory_limit_is_refused_at_once():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    message = refusal(*sweep("65536"), "--ppn", 64, preexec_fn=limit)
    assert "memory" in message and "--engine flow" in message
    collsim(*sweep("8"), preexec_fn=limit)
