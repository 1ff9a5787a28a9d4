"""--profile in audit, tune and compare; two machines in compare; and tune's summary."""
import json
import os
import pty
import re
import statistics
import subprocess
from pathlib import Path

import pytest
from drawn import MODEL, figure, read, save
from harness import COLLSIM, collsim, refusal, rows, write_cluster

LIBRARY = ("--library", "openmpi-4.1")
DEFAULT = "default:openmpi-4.1"
HEADER = "collective,ranks,nodes,ppn,bytes,commutative,calls,time_us\n"


def profile(*calls):
    return "--profile", save("calls.csv", HEADER + "".join(f"{line}\n" for line in calls))


def time(collective, algorithm, ranks, size, machine=MODEL):
    (row,) = rows("run", collective, "--algorithm", algorithm, "--ranks", ranks, "--size", size,
                  *machine)
    return row["time_us"]


def test_savings_are_those_of_single_runs_and_audits():
    calls = {("allreduce", 1 << 20): 10, ("bcast", 1 << 18): 300}
    found = rows("audit", *profile("allreduce,7,7,1,1048576,yes,4,", "bcast,7,7,1,262144,,300,",
                                   "allreduce,7,7,1,1048576,yes,6,"), *LIBRARY, *MODEL)
    today = {(name, size): time(name, DEFAULT, 7, size) for name, size in calls}
    whole = sum(calls[cell] * today[cell] for cell in calls)
    assert len(found) == 2
    assert found[0]["preload_saves_percent"] > found[1]["preload_saves_percent"]
    for row in found:
        cell = name, size = row["collective"], row["bytes"]
        (audit,) = rows("audit", name, "--ranks", 7, "--size", size, *LIBRARY, *MODEL)
        every = rows("run", name, "--ranks", 7, "--size", size, *MODEL)
        preloaded = time(name, row["preload_algorithm"], 7, size)
        assert preloaded <= min(each["time_us"] for each in every if each["status"] == "ok")
        assert [row[key] for key in ("share_percent", "rules_saves_percent",
                                     "preload_saves_percent")] == pytest.approx(
            [100 * calls[cell] * (today[cell] - left) / whole
             for left in (0, audit["best_time_us"], preloaded)], abs=1e-3)


def test_only_the_preload_sees_the_operation():
    both = profile("reduce,7,7,1,1048576,yes,1,", "reduce,7,7,1,1048576,no,1,")
    found = {row["op"]: row for row in rows("audit", *both, *LIBRARY, *MODEL)}
    ordered = [row["algorithm"] for row in rows("list", "reduce")
               if "a commutative operation" not in row["restrictions"]]
    assert found["noncommutative"]["preload_algorithm"].partition(":")[0] in ordered
    assert found["noncommutative"]["preload_time_us"] > found["sum"]["preload_time_us"]
    for command in (("audit",), ("tune", "-o", "t.json")):
        assert "calls.csv:3: this reduce is not commutative" in refusal(
            *command, *both, *LIBRARY, *MODEL, "--assume-commutative")


def test_one_rule_serves_all_sizes_where_the_library_sees_none():
    def audit(small_calls):
        found = rows("audit", *profile(f"gather,12,12,1,8,,{small_calls},",
                                       "gather,12,12,1,1048576,,1,"),
                     *LIBRARY, "--platform", "fat-tree-100g")
        return [row["rules_saves_percent"] for row in sorted(found, key=lambda row: row["bytes"])]

    small, large = audit(1000)
    assert small > -large > 0
    assert audit(1)[1] >= 0


def test_the_totals_and_the_measured_time():
    simulated = 100 * time("bcast", DEFAULT, 7, "256K")
    arguments = ("audit", *profile(f"bcast,7,7,1,262144,,100,{4 * simulated}",
                                   "prefix_total,7,7,1,8,yes,3,1"), *LIBRARY, *MODEL)
    saved = rows(*arguments)[0]["preload_saves_percent"]
    text = " ".join(collsim(*arguments).stdout.split())
    assert saved > 1 and f"The preload library would save {saved:.1f}%" in text
    assert "as they have no time: 3 prefix_total" in text
    assert "4.00 times the simulated" in text and f"and {saved / 4:.1f}%." in text


def test_thousands_of_sizes_add_up_as_if_each_had_run():
    sizes = range(8, 24008, 8)
    every = rows("run", "bcast", "--algorithm", DEFAULT, "--ranks", 3, "--count", "1..3000", *MODEL)
    found = rows("audit", *profile(*(f"bcast,3,3,1,{size},,2," for size in sizes)), *LIBRARY,
                 *MODEL)
    assert len(found) < 40 and sum(row["calls"] for row in found) == 2 * len(sizes)
    assert sum(row["total_us"] for row in found) == pytest.approx(
        2 * sum(row["time_us"] for row in every), rel=0.02)


def test_options_narrow_a_profile_and_stand_in():
    save("plain.txt", "Function Size Calls\nMPI_Bcast 1K 5\nMPI_Barrier 0 2\nMPI_Isend 8 1\n")
    arguments = ("audit", "bcast", "--profile", "plain.txt", *LIBRARY, *MODEL)
    assert "give their one number with --ranks" in refusal(*arguments)
    done = collsim(*arguments, "--nodes", 3, "--ppn", 2, "--format", "json")
    assert [(row["ranks"], row["ppn"], row["bytes"]) for row in json.loads(done.stdout)] == [
        (6, 2, 1024)]
    assert "MPI_Isend" in done.stderr and "1 of 2 rows lie outside" in done.stderr
    assert "no call is left" in refusal(*arguments, "--ranks", 4, "--size", "1M")
    assert "--table needs --profile" in refusal("audit", *LIBRARY, "--table", "t.json")


def test_tune_times_only_the_profiles_cells_and_audit_judges_the_table():
    calls = profile("bcast,5,5,1,80,,9,", "bcast,12,12,1,300000,,9,")
    collsim("tune", *calls, *MODEL, "-o", "table.json")
    timings = json.loads(Path("table.json").read_text())["timings"]
    assert {(each["collective"], each["ranks"], each["bytes"]) for each in timings} == {
        ("bcast", ranks, size) for ranks in (5, 12) for size in (80, 300000)}
    more = profile("bcast,12,12,1,300000,,9,", "bcast,40,40,1,300000,,8,", "scan,5,5,1,8,yes,7,",
                   "bcast,12,12,1,600000,,6,", "bcast,12,6,2,300000,,5,")
    found = {row["calls"]: row["table_time_us"] / row["time_us"]
             for row in rows("audit", *more, "--table", "table.json", *LIBRARY, *MODEL)}
    gain = time("bcast", "table:table.json", 12, 300000) / time("bcast", DEFAULT, 12, 300000)
    assert gain < 1 and found == pytest.approx({9: gain, 8: 1, 7: 1, 6: 1, 5: 1})


def in_terminal(*arguments):
    reading, writing = pty.openpty()
    subprocess.run([COLLSIM, *map(str, arguments)], stdout=writing, stderr=subprocess.DEVNULL,
                   check=True, timeout=240)
    os.close(writing)
    with open(reading, "rb", buffering=0) as screen:
        return screen.read(1 << 16).decode().replace("\r", "")


@pytest.mark.parametrize("commuting", [[], ["reduce,12,3,4,1048576,yes,1,"]])
def test_no_rule_slows_down_the_calls_that_do_not_commute(commuting):
    """Open MPI answers a rule of rabenseifner with a linear reduce for those."""
    options = *profile("reduce,12,3,4,1048576,no,100,", *commuting), "--platform", "many-core"
    collsim("tune", *options, *LIBRARY, "-o", "t.json")
    assert all(row["table_saves_percent"] >= 0
               for row in rows("audit", *options, "--table", "t.json"))


def test_a_rules_gain_is_not_claimed_for_what_the_library_runs_instead():
    call = "reduce", "--ranks", 12, "--ppn", 4, "--size", "1M"
    collsim("tune", *call, *LIBRARY, "--platform", "many-core", "--algorithm", "rabenseifner", "-o",
            "t.json")
    usual, ordered = (collsim("select", "t.json", *call, "--op", op).stdout
                      for op in ("sum", "noncommutative"))
    assert "rabenseifner" in usual and "gain" in usual
    assert "linear" in ordered and "gain" not in ordered


def test_gains_with_rules_are_those_of_the_exported_file():
    """Open MPI 4.1 has one rule for 4 ranks, whether they share a node or not."""
    scope = "bcast", "--platform", "many-core", *LIBRARY, "--ranks", 4, "--size", "64K..1M"
    tuned = collsim("tune", *scope, "--ppn", "1,4", "-o", "t.json", "--summary")
    collsim("export", "t.json", "--to", "openmpi-4.1", "-o", "t.rules")
    before, after = (rows("audit", *scope, "--ppn", "1,4", "--engine", "flow", *rules)
                     for rules in ((), ("--rules", "t.rules")))
    gains = {(old["ppn"], old["bytes"]): old["time_us"] / new["time_us"]
             for old, new in zip(before, after)}
    mean = f"{statistics.geometric_mean(gains.values()):.2f}x"
    assert tuned.stdout.splitlines()[3].split()[-2] == mean
    assert f"as exported, the rules gain {mean}" in tuned.stderr
    collsim("report", "t.json", "-o", "r.html")
    assert f"<b>{mean}</b>" in Path("r.html").read_text().replace("\u00d7", "x")

    calls = profile("bcast,4,4,1,1048576,,1,", "bcast,4,1,4,1048576,,1,")
    for row in rows("audit", *calls, "--platform", "many-core", "--table", "t.json"):
        assert row["time_us"] / row["table_time_us"] == pytest.approx(gains[row["ppn"], 1 << 20])
    with_rules = collsim("audit", *calls, "--platform", "many-core", *LIBRARY, "--rules", "t.rules")
    assert "Under Open MPI 4.1 with the given rules" in with_rules.stdout
    plan = rows("confirm", "t.json", "--cases", 100, "-o", "plan.csv")
    assert {row["ppn"] for row in plan} == {4}
    assert all(gains[4, row["bytes"]] != 1 for row in plan if row["role"] == "default")


@pytest.mark.parametrize("command", [("audit",), ("tune", "-o", "t.json")])
def test_only_calls_beyond_the_validated_range_are_noted(command):
    platform = write_cluster("p.xml", properties={"collsim/validated-ranks": "2..8",
                                                  "collsim/validated-sizes": "8..64K"})
    within, beyond = (collsim(*command, *profile(call), *LIBRARY, "--platform", platform).stderr
                      for call in ("bcast,8,8,1,1024,,1,", "bcast,8,8,1,1048576,,1,"))
    assert "validated" not in within and "validated sizes 8..64K" in beyond


def test_tune_ends_with_a_summary_in_a_terminal_only():
    cases = ("--ranks", 7, "--size", "64K..256K", *MODEL)
    tune = ("tune", "bcast", *cases, *LIBRARY, "-o", "rules.json", "--preload", "preload.json")
    summary = in_terminal(*tune)
    gains = [statistics.geometric_mean(
        1 / row["ratio"] for row in rows("compare", "bcast", DEFAULT, f"table:{name}", *cases))
        for name in ("rules.json", "preload.json")]
    assert re.search(rf"^bcast .* {gains[0]:.2f}x +{gains[1]:.2f}x$", summary, re.MULTILINE)
    assert gains[1] > gains[0] and "COLLSIM_TABLE=preload.json" in summary
    assert "collsim confirm rules.json -o plan.csv" in summary
    assert in_terminal(*tune, "--full") == collsim(*tune).stdout != summary
    assert "same file" in refusal(*tune[:-3], "new.json", "--preload", "./new.json")


@pytest.fixture
def machines():
    fast = write_cluster("fast.xml", 8)
    Path("slow.xml").write_text(Path(fast).read_text().replace("12.5GBps", "1.25GBps"))
    return [("--platform", name, "--engine", "flow") for name in ("slow.xml", fast)]


def test_compare_takes_two_platforms_or_a_fault(machines):
    slow, fast = machines
    case = ("--ranks", 4, "--size", "1M")
    (row,) = rows("compare", "bcast", "binomial", *case, *slow, *fast[:2])
    assert [row["baseline_time_us"], row["candidate_time_us"], row["faster"]] == [
        *(time("bcast", "binomial", 4, "1M", each) for each in machines), "fast.xml"]
    (row,) = rows("compare", "bcast", "binomial", "chain", *case, *slow, *fast[:2])
    assert row["candidate_time_us"] == time("bcast", "chain", 4, "1M", fast)
    fault = ("--degrade", "n1:4")
    (row,) = rows("compare", "bcast", "binomial", *case, *fast[:2], *fault)
    assert [row["baseline_time_us"], row["candidate_time_us"]] == [
        time("bcast", "binomial", 4, "1M", each) for each in (fast, (*fast, *fault))]
    collsim("compare", "bcast", "binomial", *case, *fast, *fault, "--max-slowdown", 50, status=1)
    assert "a second algorithm" in refusal("compare", "bcast", "binomial", *case, *fast)
    assert "not 3" in refusal("compare", "bcast", "binomial", *case, *fast, *fast[:2], *slow[:2])


def test_two_machines_are_weighed_by_a_profile_and_overlaid(machines):
    slow, fast = machines
    calls = profile("bcast,4,4,1,1048576,,3,", "allreduce,6,6,1,8,yes,5000,")
    totals = [3 * time("bcast", DEFAULT, 4, "1M", each)
              + 5000 * time("allreduce", DEFAULT, 6, 8, each) for each in machines]
    done = collsim("compare", DEFAULT, *calls, *slow, *fast[:2], "--format", "json")
    assert f"{totals[1] / totals[0]:.2f} times as long" in done.stderr
    (axes,) = figure(json.loads(done.stdout)).axes
    assert [bars[0].get_width() for bars in axes.containers] == pytest.approx(totals)
    assert "calls of bcast are left out" in collsim("compare", "ring", *calls, *slow,
                                                    *fast[:2]).stderr

    swept = rows("compare", "bcast", "binomial", "--ranks", 4, "--size", "1K,1M", *slow, *fast[:2])
    (axes,) = figure(swept).axes
    assert {line.get_label(): list(line.get_ydata()) for line in axes.get_lines()} == {
        f"{side}: {name}": [row[f"{side}_time_us"] for row in swept]
        for side, name in (("baseline", "slow"), ("candidate", "fast"))}
    assert read(swept).runs[0].facts.get("platform") == "slow and fast"
