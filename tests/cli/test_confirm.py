"""`confirm`, and `tune` with a platform and measurements. The "machine" is `run`, with errors."""
import csv
import json
from itertools import groupby
from math import log
from pathlib import Path

import pytest

from harness import ROOT, collsim, refusal, rows, write_cluster
from installed_mpi import Mpi, installed

COLUMNS = "collective,algorithm,ranks,ppn,bytes"
LIBRARY = "--library", "openmpi-4.1", "--assume-commutative", "--assume-uniform-types"
THREE = "--algorithm", "ring,recursive_doubling,basic_linear"
K, M = 1 << 10, 1 << 20


@pytest.fixture(scope="module")
def crossbar(tmp_path_factory):
    return write_cluster(tmp_path_factory.mktemp("platform") / "crossbar.xml")


@pytest.fixture(scope="module")
def tune(crossbar):
    """The budget is never reached, and spares the tests the runs on SMPI."""
    def run(*arguments, command=collsim, ranks=6, sizes="1K..4M"):
        result = command("tune", "allreduce", "--platform", crossbar, "--ranks", ranks, "--size",
                         sizes, "--default-parameters", "--budget", "1G", *arguments,
                         "-o", "table.json")
        return result if command is refusal else json.loads(Path("table.json").read_text())
    return run


@pytest.fixture(scope="module")
def simulated(crossbar):
    def time(algorithm, size, ranks=6):
        return rows("run", "allreduce", "--algorithm", algorithm, "--platform", crossbar,
                    "--engine", "flow", "--ranks", ranks, "--size", size)[0]["time_us"]
    return time


def measured(*times, header="algorithm,ranks,bytes,time_us", name="times.csv"):
    Path(name).write_text(f"collective,{header}\n" + "".join(
        f"allreduce,{','.join(map(str, time))}\n" for time in times))
    return "--measured", name


def choice(size, ranks=6):
    return rows("select", "table.json", "allreduce", "--ranks", ranks, "--size", size)[0]


def timings(table, algorithm, ranks=6):
    return {each["bytes"]: each for each in table["timings"]
            if (each["algorithm"], each["ranks"]) == (algorithm, ranks)}


def plan(*arguments, table="table.json"):
    collsim("confirm", table, *arguments, "-o", "plan.csv")
    assert Path("plan.csv").read_text().startswith(COLUMNS)
    with open("plan.csv", newline="") as file:
        return list(csv.DictReader(file))


def points(planned):
    return [(int(row["ranks"]), int(row["bytes"])) for row in planned]


def test_a_rule_that_lost_is_gone_there_and_nearby(tune, simulated):
    tune(*THREE)
    assert [choice(size)["algorithm"] for size in (M, 2 * M)] == ["ring", "ring"]
    assert "measured" not in choice(M)
    ring, doubling = simulated("ring", M), simulated("recursive_doubling", M)
    table = tune(*THREE, *measured(("ring", 6, M, 2 * doubling),
                                   ("recursive_doubling", 6, M, doubling)))
    assert [choice(size)["algorithm"] for size in (M, 2 * M)] == ["recursive_doubling"] * 2
    assert (choice(M)["measured"], choice(M)["time_us"]) == (True, pytest.approx(doubling))
    timing = timings(table, "ring")[M]
    assert (timing["simulated_us"], timing["measured_us"]) == pytest.approx((ring, 2 * doubling))
    assert len(table["source"]["correction"]["times"]) == 2


def test_a_narrow_loss_between_the_samples_counts(tune, simulated):
    """Neither the size nor the rank count is sampled, and one rule would be within tolerance."""
    size, scope = 3 * M // 2, dict(ranks="17..20", sizes="1M..4M")
    assert not timings(tune(*THREE, **scope), "ring", 18)
    assert choice(size, 18)["algorithm"] == "ring"
    ring = simulated("ring", size, 18)
    tune(*THREE, *measured(("ring", 18, size, 1.1 * ring), ("recursive_doubling", 18, size, ring)),
         **scope)
    assert choice(size, 18)["algorithm"] == "recursive_doubling"


def test_a_residual_fades_and_its_uncertainty_grows(tune, simulated):
    table = tune("--algorithm", "ring", *measured(("ring", 6, K, 1.5 * simulated("ring", K))),
                 ranks="6..7")
    by_size = list(timings(table, "ring").values())
    factors = [each["time_us"] / each["simulated_us"] for each in by_size]
    doubts = [each["uncertainty_percent"] for each in by_size]
    assert factors[0] == pytest.approx(1.5) and 1 < factors[-1] < 1.25
    assert factors == sorted(set(factors), reverse=True) and doubts == sorted(set(doubts))
    beside = timings(table, "ring", 7)[K]
    assert 1.3 < beside["time_us"] / beside["simulated_us"] < 1.5 and "measured_us" not in beside
    assert by_size[-1]["simulated_us"] == simulated("ring", 4 * M)


def test_the_uncertainty_grows_with_the_rank_count(tune, simulated):
    table = tune("--algorithm", "ring", *measured(("ring", 4, K, 1.2 * simulated("ring", K, 4))),
                 ranks="4..16", sizes="1K")
    doubts = [timings(table, "ring", ranks)[K]["uncertainty_percent"] for ranks in (4, 5, 8, 16)]
    assert doubts == sorted(set(doubts))


@pytest.mark.parametrize("factor", [1 / 20, 1.8, 5, 1000])
def test_a_machine_that_is_slower_throughout_keeps_its_rules(tune, simulated, crossbar, factor):
    """The third algorithm is not measured, and must not seem to escape the factor."""
    option = measured(*((name, 6, size, factor * simulated(name, size)) for size in (K, 32 * K, M)
                        for name in ("ring", "recursive_doubling")))
    table = tune(*THREE, *option)
    assert choice(M)["algorithm"] == "ring"
    assert timings(tune("--algorithm", "basic_linear", *option), "basic_linear")[M][
        "time_us"] == pytest.approx(factor * simulated("basic_linear", M), rel=0.1)
    assert timings(table, "ring")[2 * M]["time_us"] == pytest.approx(
        factor * simulated("ring", 2 * M), rel=0.05 + 0.07 * abs(log(factor)))
    said = collsim("tune", "allreduce", "--platform", crossbar, "--ranks", 6, "--size", "1M",
                   *THREE, "--budget", "1G", *option, "-o", "table.json").stderr
    assert (f"{max(factor, 1 / factor):.1f}x apart" in said) == (factor != 1.8)


def test_rules_say_whether_they_were_measured(tune, simulated):
    def rules(table):
        return [rule for row in table["rows"] for rule in row["rules"]]

    plain = rules(tune(*THREE))
    corrected = rules(tune(*THREE, *measured(("ring", 6, M, simulated("ring", M)))))
    assert [(rule["min_bytes"], rule["algorithm"]) for rule in corrected] == [
        (rule["min_bytes"], rule["algorithm"]) for rule in plain]
    assert [rule["evidence"]["measured"] for rule in corrected] == [
        rule["algorithm"] == "ring" for rule in plain]
    assert len(plain) > 1


def test_the_default_is_measured_apart_from_what_it_is_said_to_run(tune):
    before = tune(*LIBRARY, sizes="1M")
    default = timings(before, "default")[M]
    time, runs = default["time_us"], default["runs"]
    for real, expected in ((time / 10, "default"), (time * 10, runs)):
        table = tune(*LIBRARY, "--algorithm", runs, sizes="1M",
                     *measured(("default", 6, M, real), (runs, 6, M, time)))
        assert choice(M)["algorithm"].partition(":")[0] == expected
        assert timings(table, "default")[M]["measured_us"] == pytest.approx(real)


def test_the_preloads_table_is_held_against_the_default_too(tune, simulated):
    said = []

    def listen(*arguments):
        said.append(collsim(*arguments).stderr)

    both = (*LIBRARY, "--algorithm", "ring,basic_linear", "--preload", "preload.json")
    tune(*both, sizes="1M")
    assert [(row["algorithm"], row["role"]) for row in plan(table="preload.json")] == [
        ("ring", "rule"), ("default", "default"), ("basic_linear", "runner-up")]
    ring = simulated("ring", M)
    for default in (1.2 * ring, 0.8 * ring):
        tune(*both, *measured(("ring", 6, M, ring), ("default", 6, M, default)), sizes="1M",
             command=listen)
    assert ["at 1 measured call the library's default beats" in each for each in said] == [
        False, True]


def test_a_benchmarks_times_are_held_against_its_own_loop(tune, crossbar, simulated):
    option = measured(("basic_linear", 6, M, 900, "osu"), ("basic_linear", 6, 2 * M, 1800, "osu"),
                      header="algorithm,ranks,bytes,time_us,method")
    one, two = rows("validate", "times.csv", "--platform", crossbar, "--engine", "flow")
    assert one["time_us"] != simulated("basic_linear", M)
    table = tune("--algorithm", "basic_linear", *option, "--select", f"bytes={M}", sizes="1M..2M")
    assert [each["simulated_us"] for each in table["timings"]] == [one["time_us"], two["time_us"]]
    assert "measured_us" not in table["timings"][1]


def test_a_mean_over_the_ranks_does_not_hide_what_wins_below_the_eager_limit(crossbar):
    """The senders of a linear gather return at once until they have to wait for the root."""
    sizes, names = [K << step for step in range(11)], ("basic_linear", "binomial")
    Path("times.csv").write_text("collective,algorithm,ranks,bytes,time_us,method\n" + "".join(
        f"gather,{name},16,{size},1,osu\n" for size in sizes for name in names))
    times = {(row["algorithm"], row["bytes"]): row["time_us"]
             for row in rows("validate", "times.csv", "--platform", crossbar, "--engine", "flow")}
    Path("times.csv").write_text("collective,algorithm,ranks,bytes,time_us,method\n"
                                 f"gather,binomial,16,{M},{times['binomial', M]},osu\n")
    collsim("tune", "gather", "--platform", crossbar, "--ranks", 16, "--size", "1K..1M", "--budget",
            "1G", "--algorithm", ",".join(names), "--default-parameters", "--uncertainty", 0,
            "--measured", "times.csv", "-o", "table.json")
    fastest = [min(names, key=lambda name: times[name, size]) for size in sizes]
    assert set(fastest) == set(names)
    assert [row["algorithm"] for row in rows("select", "table.json", "gather", "--ranks", 16,
                                             "--size", "1K..1M")] == fastest


@pytest.mark.parametrize("times, header, message", [
    ([("ring", 6, K, 9, "osu"), ("ring", 6, M, 99, "imb")], "method", "times.csv:3"),
    ([("default:mpich-4.0", 6, K, 9, 1)], "ppn", "--library is openmpi-4.1"),
    ([("ring", 6, K, 9, 2)], "ppn", "more ranks a node"),
    ([("ring", 600, K, 9, 1)], "ppn", "no measurement is left"),
    ([("ring", 6, K, -9, 1)], "ppn", "times.csv:2")])
def test_measurements_that_cannot_correct(tune, times, header, message):
    option = measured(*times, header=f"algorithm,ranks,bytes,time_us,{header}")
    assert message in tune(*LIBRARY, *option, command=refusal)
    assert not Path("table.json").exists()


def write_table(times, **source):
    """The rule is ring everywhere. `times` gives its, the default's and a rival's by size."""
    names = (("ring", "ring"), ("default", "rabenseifner"), ("basic_linear", "basic_linear"))
    Path("table.json").write_text(json.dumps({
        "format": "collsim-table", "format_version": 2, "library": "openmpi-4.1",
        "assume_commutative": True, "assume_uniform_types": True, "source": source,
        "rows": [{"collective": "allreduce", "element_bytes": 8, "ppn": 4, "min_ranks": 6,
                  "max_ranks": 6, "rules": [{"min_bytes": 0, "algorithm": "ring"}]}],
        "timings": [{"collective": "allreduce", "algorithm": name, "runs": runs, "engine": "flow",
                     "ranks": 6, "ppn": 4, "count": size // 8, "bytes": size, "type": "double",
                     "time_us": time}
                    for size, three in times.items() for (name, runs), time in zip(names, three)]}))


SETTLED = {size: (10, 30, 40) for size in (64, K, 16 * K, 256 * K, 4 * M, 64 * M)}


@pytest.mark.parametrize("largest, closest", [(K, 64 * M), (4 * M, 64)])
def test_the_largest_gain_and_the_closest_call_come_first(largest, closest):
    write_table({**SETTLED, largest: (10, 90, 40), closest: (10, 30, 10.1)})
    planned = plan("--cases", 6, "--max-nodes", 2, "--max-ranks", 6)
    assert points(planned) == [(6, largest)] * 3 + [(6, closest)] * 3
    assert [row["algorithm"] for row in planned] == [
        "openmpi-4.1:ring", "default", "openmpi-4.1:basic_linear"] * 2
    said = collsim("confirm", "table.json", "-o", "my plan.csv")
    assert ("mpirun -n 8 --map-by ppr:4:node --bind-to core collsim-bench --plan 'my plan.csv'"
            in said.stdout)
    assert "18 of the 30" in said.stderr


def test_picks_spread_over_equal_doubts():
    write_table({8 << step: (10, 11, 12) for step in range(4, 24)})
    first, second = sorted({size for _, size in points(plan("--cases", 6))})
    assert second >= 32 * first


def test_a_profile_draws_the_picks_to_its_calls():
    write_table({**SETTLED, K: (10, 90, 10.1)})
    Path("profile.csv").write_text("collective,ranks,bytes,calls\nallreduce,6,200000,50\n")
    assert set(points(plan("--profile", "profile.csv"))) == {(6, 256 * K)}
    Path("profile.csv").write_text("collective,ranks,bytes,calls\nbcast,6,200000,50\n")
    assert "no calls of the table's" in refusal("confirm", "table.json", "-o", "plan.csv",
                                                "--profile", "profile.csv")


@pytest.mark.parametrize("times, arguments, message", [
    ({}, [], "timings"), (SETTLED, ["--cases", 2], "3 or more"), (SETTLED, ["--cases", 0], "cases"),
    (SETTLED, ["--max-ranks", 4], "--max-ranks"), (SETTLED, ["--type", "char"], "of that type"),
    (SETTLED, ["--max-nodes", 1], "--max-nodes")])
def test_nothing_to_pick(times, arguments, message):
    write_table(times)
    assert message in refusal("confirm", "table.json", *arguments, "-o", "plan.csv")
    assert not Path("plan.csv").exists()


def test_a_released_table_can_be_confirmed():
    assert len(plan("--cases", 3, table=ROOT / "tests/release/table.json")) >= 2


def test_the_whole_loop_on_a_real_mpi(tmp_path):
    mpi = Mpi("openmpi", tmp_path)
    tune = ("tune", "allreduce", "--platform", "many-core", "--ranks", "2..3", "--ppn", 3, "--size",
            "64..4K", "--default-parameters", "--budget", "1G", "--library", installed("openmpi"),
            *LIBRARY[2:], "-o", "table.json")
    collsim(*tune)
    first = plan("--cases", 8)
    mpi.launch(3, mpi.program, "--plan", "plan.csv", "--repetitions", 3, "-o", "times.csv")
    with open("times.csv", newline="") as file:
        real = list(csv.DictReader(file))
    assert [row["status"] for row in real] == ["ok"] * 8
    collsim(*tune, "--measured", "times.csv")
    table = json.loads(Path("table.json").read_text())
    for (ranks, size), group in groupby(real, lambda row: points([row])[0]):
        times = {row["algorithm"].partition(":")[0]: float(row["time_us"]) for row in group}
        for algorithm, time in times.items():
            assert timings(table, algorithm, ranks)[size]["measured_us"] == pytest.approx(time)
        chosen = choice(size, ranks)["algorithm"].partition(":")[0]
        assert times.get(chosen, 0) <= 1.03 * min(times.values())

    def calls(planned):
        return {(row["algorithm"], row["ranks"], row["bytes"]) for row in planned}

    assert not calls(first) & calls(plan())
