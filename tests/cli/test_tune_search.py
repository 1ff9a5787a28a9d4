"""What the search skips, and what makes its rules fit a whole site."""
import json
from pathlib import Path

import pytest

from harness import collsim, rows, shared, write_cluster

EXACT = "--uncertainty", 0


def tune(*arguments):
    result = collsim("tune", *arguments, "-o", "t.json")
    return json.loads(Path("t.json").read_text()), result.stderr


def times(collective, algorithms, *options):
    return [row["time_us"] for row in rows("run", collective, "--algorithm", algorithms,
                                           "--engine", "flow", *options)]


def timed_sizes(table, algorithm):
    return [timing["bytes"] for timing in table["timings"] if timing["algorithm"] == algorithm]


def rules_of(table):
    return [rule for row in table["rows"] for rule in row["rules"]]


def test_a_time_at_one_size_rules_out_others():
    """Runs of 8 ranks are too cheap for closed forms to count."""
    table, _ = tune("bcast", "--algorithm", "binomial,pipeline", "--default-parameters", *EXACT,
                    "--platform", write_cluster("p.xml"), "--ranks", 8, "--size", "8..16M")
    assert len(timed_sizes(table, "binomial")) == 22
    assert {8, 16 << 20} <= set(timed_sizes(table, "pipeline"))
    assert len(timed_sizes(table, "pipeline")) <= 6
    assert {timing["algorithm"] for timing in table["timings"]} == {"binomial", "pipeline"}


def test_a_closed_form_rules_out_a_dear_run():
    table, _ = tune("allreduce", "--algorithm", "recursive_doubling,swing,ring", *EXACT,
                    "--platform", write_cluster("p.xml", 256), "--ranks", 256, "--size", "2K")
    assert table["source"]["work"]["flow_messages"] < 256 * 255 / 2


def test_a_shared_link_rules_out_the_segment_sizes_that_tie_on_it():
    """Every tree puts 63 times the data on the backbone, and a binomial one keeps it busy."""
    platform = write_cluster("p.xml", attributes='bb_bw="6GBps" bb_lat="0s"')
    call = "bcast", "--algorithm", "binomial,pipeline,chain,binary_tree", "--platform", platform, \
        "--ranks", 64, "--size", "16M", "--max-segments", 1024, *EXACT
    guided, exhaustive = tune(*call)[0], tune(*call, "--exhaustive")[0]
    assert guided["rows"][-1]["rules"][0]["evidence"]["time_us"] <= 1.03 * 63 * 2**24 / 6e3
    assert (guided["source"]["work"]["flow_messages"]
            < exhaustive["source"]["work"]["flow_messages"] / 3)


def test_a_segment_size_with_a_wider_link_is_not_ruled_out():
    platform = write_cluster("p.xml", attributes='bb_bw="3GBps" bb_lat="0s"',
                             config={"smpi/bw-factor": "0:1;4096:1.3;16384:1"})
    call = "reduce", "--platform", platform, "--ranks", 5, "--size", "16K..512K", *EXACT
    guided, exhaustive = (min(timing["time_us"] for timing in tune(*call, *search)[0]["timings"]
                              if timing["bytes"] == 2**18) for search in ((), ("--exhaustive",)))
    assert guided <= 1.03 * exhaustive < 4 * 2**18 / 3e3


def test_a_run_that_has_lost_is_abandoned():
    """A rule's runner-up is timed whole, so two unlike algorithms must beat the third."""
    table, _ = tune("alltoall", "--algorithm", "modified_bruck,k_brucks:radix=4,pairwise", *EXACT,
                    "--default-parameters", "--platform", write_cluster("p.xml", 128), "--ranks",
                    128, "--size", 8)
    assert not timed_sizes(table, "pairwise")
    assert table["source"]["work"]["flow_runs"] == 3
    assert table["source"]["work"]["flow_messages"] < 128 * 127 / 2


def test_composites_suit_each_rank_count():
    """What a search of 13 ranks alone finds, one over more ranks must find too."""
    scope = "allreduce", "--algorithm", "allgather_reduce", "--platform", "fat-tree-100g", *EXACT
    best = [min(timing["time_us"] for timing in tune(*scope, "--ranks", ranks, "--size", 24)[0][
        "timings"] if timing["ranks"] == 13) for ranks in ("13", "13..40")]
    assert best[1] <= best[0]


def test_uneven_links_do_not_mislead():
    platform = "--platform", shared("platforms/small_platform.xml")
    scope = "allreduce", *platform, "--ranks", 7, "--size", "1K,16K", "--max-segments", 1
    tune(*scope)
    assert times("allreduce", "table:t.json", *platform, "--ranks", 7, "--size", "1K")[0] <= 18000


@pytest.mark.parametrize("size", ["2K", "1M"])
def test_a_node_that_beats_the_closed_forms_does_not_mislead(size):
    """They know one kind of link, and reductions at the speed of memory."""
    collsim("platform", "crossbar", "--hosts", 4, "--cores", 8, "--bandwidth", "100Gbps",
            "--latency", "500ns", "--cache-size", "64M", "--cache-speedup", 4, "-o", "p.xml")
    call = "allreduce", "--platform", "p.xml", "--nodes", 2, "--ppn", 8, "--size", size, *EXACT
    guided, exhaustive = (min(timing["time_us"] for timing in tune(*call, *search)[0]["timings"])
                          for search in ((), ("--exhaustive",)))
    assert guided <= 1.02 * exhaustive


def test_rules_hold_on_machines_that_are_off():
    def machine(latency, bandwidth):
        text = Path(write_cluster("p.xml")).read_text()
        Path("p.xml").write_text(text.replace("12.5GBps", f"{12.5 * bandwidth}GBps")
                                 .replace("0.5us", f"{0.5 * latency}us"))
        return "--platform", "p.xml"

    case = "--ranks", "5..8", "--size", "8..256K"
    scope = "bcast", "--library", "openmpi-4.1", *case
    worst = {}
    for uncertainty in (0, 50):
        table, _ = tune(*scope, *machine(1, 1), "--uncertainty", uncertainty)
        worst[uncertainty] = max(
            tuned / default for latency, bandwidth in ((1.5, 2), (0.5, 1 / 1.5))
            for found in [times("bcast", "table:t.json,default:openmpi-4.1", *case,
                                *machine(latency, bandwidth))]
            for tuned, default in zip(found[::2], found[1::2]))
    assert worst[50] <= 1.05 < 1.15 < worst[0]
    assert all(1 <= rule["worst_gain"] <= rule["expected_gain"] for rule in rules_of(table))
    assert any(rule["worst_gain"] < rule["expected_gain"] for rule in rules_of(table))


@pytest.mark.parametrize("properties, expected", [({}, 25), ({"collsim/validated-error": 12}, 12)])
def test_the_uncertainty_is_the_platforms(properties, expected):
    table, said = tune("barrier", "--ranks", 3, "--platform",
                       write_cluster("p.xml", properties=properties))
    assert table["source"]["uncertainty_percent"] == expected
    assert f"simulated on p.xml with costs {expected}% uncertain" in said


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "site.json"
    said = collsim("tune", "bcast", "--library", "openmpi-5.0", "--platform", "many-core",
                   "--nodes", "2..8", "--ppn", "1,6", "--size", "8..256K", "-o", path).stderr
    return path, json.loads(path.read_text()), said


def test_whole_nodes_are_sampled(site):
    _, table, said = site
    assert {timing["ranks"] for timing in table["timings"] if timing["ppn"] == 6} == {
        12, 18, 24, 42, 48}
    assert {row["ppn"] for row in table["rows"]} == {1, 6}
    assert "bcast of double at ppn 6, simulated:" in said


def test_partial_nodes_are_only_checked():
    machine = "--platform", "many-core", "--ppn", 4, "--size", "64K"
    table, said = tune("allreduce", "--algorithm", "ring,recursive_doubling", "--nodes", "2..3",
                       *machine)
    (check,) = table["source"]["on_partial_nodes"]
    assert check["ranks"] == 10 and "half-full last node" in said
    assert [check["time_us"], check["rival_us"]] == times(
        "allreduce", f"{check['algorithm']},{check['rival']}", "--ranks", 10, *machine)


def test_no_rule_loses_to_the_default_between_nodes_or_within_one(site):
    path, table, _ = site
    machine = "--platform", "many-core", "--size", "8..256K"
    found = times("bcast", f"table:{path},default:openmpi-5.0", *machine, "--nodes", "2,7,8",
                  "--ppn", "1,6")
    assert all(tuned <= default for tuned, default in zip(found[::2], found[1::2]))
    # What the rules for 6 ranks name also fires within each node of 6.
    rules = rows("select", path, "bcast", "--ranks", 6, "--ppn", 1, "--size", "8..256K")
    names = {rule["algorithm"] for rule in rules}
    in_node = rows("run", "bcast", "--algorithm", ",".join(sorted({*names, "default:openmpi-5.0"})),
                   "--engine", "flow", "--ranks", 6, "--ppn", 6, *machine)
    time = {(run["algorithm"], run["bytes"]): run["time_us"] for run in in_node}
    for rule in rules:
        size = rule["bytes"]
        assert time[rule["algorithm"], size] <= time["default:openmpi-5.0", size], rule


def test_the_agreement_with_smpi_is_what_smpi_gives(site):
    _, table, said = site
    check = next(each for each in table["source"]["on_smpi"] if each["algorithm"] != "default")
    (run,) = rows("run", "bcast", "--algorithm", check["algorithm"], "--platform", "many-core",
                  "--ranks", check["ranks"], "--ppn", check["ppn"], "--size", check["bytes"])
    assert (run["engine"], run["time_us"]) == ("smpi", check["smpi_us"])
    assert f"of a sample of {len(table['source']['on_smpi'])} cheap rules" in said
