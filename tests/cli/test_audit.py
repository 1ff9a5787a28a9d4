"""audit, default:LIBRARY and list --library."""
import json
import random
from pathlib import Path

import pytest
from export_tables import Export, row, write_table
from harness import collsim, refusal, rows, write_cluster
from rules_files import MISTAKES


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return ["--platform", write_cluster(tmp_path_factory.mktemp("platform") / "p.xml", 128),
            "--jobs", 1]


def judge(machine, text, library="openmpi-4.1", collective="bcast", ranks=4, size=800):
    Path("my.rules").write_bytes(text if isinstance(text, bytes) else text.encode())
    return collsim("audit", collective, "--library", library, "--rules", "my.rules", *machine,
                   "--ranks", ranks, "--size", size, "--format", "json", status=None)


def algorithms(result):
    return [each["algorithm"] for each in json.loads(result.stdout)]


def test_finds_the_broadcast_cliff_at_128_ranks(machine):
    arguments = ["audit", "bcast", "--library", "openmpi-4.1", *machine, "--size", "16K", "--ranks"]
    before, after = rows(*arguments, "127,128")
    assert (before["algorithm"], after["algorithm"]) == ("knomial", "basic_linear")
    timed = rows("run", "bcast", "--algorithm", f"basic_linear,{after['best_algorithm']}", *machine,
                 "--ranks", 128, "--size", "16K")
    assert [after["time_us"], after["best_time_us"]] == [each["time_us"] for each in timed]
    assert after["loss"] == pytest.approx(timed[0]["time_us"] / timed[1]["time_us"])
    assert after["cliff"] == pytest.approx(after["time_us"] / before["time_us"])
    assert after["cliff"] > 4
    cliffs = collsim(*arguments, "100,128").stdout.split("Cliffs")[1].splitlines()[2].split()
    assert [cliffs[i] for i in [3, 4, 6, 7]] == ["127", "knomial", "128", "basic_linear"]


def test_the_best_is_safe_unless_commutativity_is_assumed(machine):
    arguments = ["audit", "reduce", "--library", "openmpi-5.0", *machine, "--ranks", 7, "--size",
                 "1M"]
    [safe], [any_op] = rows(*arguments), rows(*arguments, "--assume-commutative")
    assert safe["best_algorithm"].split(":")[0] in ["linear", "in-order_binary", "rabenseifner"]
    assert any_op["best_algorithm"].split(":")[0] in ["chain", "pipeline", "binary", "binomial"]
    assert any_op["loss"] > safe["loss"] > 1


def test_the_shortlist_keeps_the_winner(machine):
    arguments = ["audit", "bcast", "allreduce", "--library", "openmpi-5.0", *machine, "--ranks", 11,
                 "--size", "64,64K"]
    for quick, full in zip(rows(*arguments), rows(*arguments, "--exhaustive"), strict=True):
        assert full["best_time_us"] <= quick["best_time_us"] <= 1.05 * full["best_time_us"]


@pytest.mark.parametrize("library, collectives",
                         [("openmpi-6.0", 14), ("mpich-4.0", 14), ("ucc-1.8", 9)])
def test_every_collective_by_default(machine, library, collectives):
    cells = rows("audit", "--library", library, *machine, "--ranks", 5, "--size", 64)
    assert len({each["collective"] for each in cells}) == len(cells) == collectives
    assert all(each["loss"] >= 1 for each in cells)


@pytest.mark.parametrize("name", MISTAKES)
def test_mistakes_are_named_and_audited_as_the_library_reads_them(machine, name):
    mistake = MISTAKES[name]
    result = judge(machine, mistake.text)
    assert algorithms(result) == [mistake.ran]
    assert result.returncode == (mistake.kind in ["dropped", "misread", "aborts"])
    assert mistake.phrase in result.stderr
    assert f"{mistake.kind}: " in result.stderr if mistake.kind else "my.rules" not in result.stderr


@pytest.mark.parametrize("library, text, finding", [
    ("openmpi-4.1", "1 0 1 2 1 0 6 0 0", "aborts: allgather: two_proc"),
    ("openmpi-4.1", "1 0 1 2 1 0 7 0 0", "no algorithm 7"),
    ("openmpi-4.1", "1 2 1 2 1 0 4 0 0", "wrong results"),
    ("openmpi-4.1", "1 2 1 2 1 0 5 0 0", "without a segment size is ring"),
    ("openmpi-4.1", "1 2 1 2 1 0 3 0 64", "ignores the segment"),
    ("openmpi-4.1", "1 9 1 2 2 0 1 0 0 64 2 0 0", "send count of 0"),
    ("openmpi-4.1", "1 14 1 2 2 0 1 0 0 64 2 0 0", "does not depend on the count"),
    ("openmpi-4.1", "1 7 1 2 2 0 1 0 0 0 2 4 0", "repeated"),
    ("openmpi-4.1", "1 10 1 2 1 0 1 0 0", "gatherv have no effect"),
    ("openmpi-4.1", "23", "23 collectives"),
    ("openmpi-4.1", "rule-file-version-2\n1 7 1 2 1 0 6 0 0 8", "before 4.1.8"),
    ("openmpi-4.1", "1 7 1 2 1 0 6 0 0".encode("utf-16"), "UTF-16"),
    ("openmpi-6.0", "1 0 1 2 1 0 2 0 0", "radix from the fan-out"),
    ("openmpi-6.0", '{"collectives": {"reducescatter": []}}', "dropped"),
    ("openmpi-6.0", '{"collectives": {"bcast": [{}]}}', '"rules"'),
    ("openmpi-6.0", '{"collectives": ', "dropped"),
    ("openmpi-6.0", '{"collectives": {"bcast": [{"rules": [{"alg": 3, "seg_size": "4k"}]}]}}',
     "suffix"),
])
def test_other_findings(library, text, finding):
    Path("my.rules").write_bytes(text if isinstance(text, bytes) else text.encode())
    result = collsim("audit", "--library", library, "--rules", "my.rules", status=None)
    assert finding in result.stderr and result.returncode == ("caution" not in result.stderr or
                                                              "misread" in result.stderr)


def test_version_2_takes_a_fifth_number(machine):
    result = judge(machine, "rule-file-version-2\n1 7 1 2 2\n0 6 0 0 8\n64 3 0 0\n", "openmpi-5.0")
    assert result.returncode == 0 and algorithms(result) == ["pipeline"]


def test_open_mpi_6_reads_classic_blocks_one_off(machine):
    result = judge(machine, "1 7 3  4 1 0 1 0 0  8 1 0 3 0 0  16 1 0 6 0 0", "openmpi-6.0",
                   ranks="3,4,7,8")
    assert algorithms(result) == ["basic_linear", "pipeline", "pipeline", "binomial"]
    assert "one block early" in result.stderr


def test_open_mpi_6_json(machine):
    result = judge(machine, json.dumps({"collectives": {"bcast": [
        {"comm_size_max": "inf", "rules": [{"alg": 1}]},
        {"comm_rank_distribution": "single-node", "rules": [{"alg": 1}]},
        {"comm_size_min": 4, "comm_size_max": 7, "rules": [
            {"alg": "fastest"}, {"msg_size_max": 1024, "alg": "pipeline", "segsize": 64},
            {"msg_size_max": "inf", "alg": 6, "seg_size": 512}]}]}}),
        "openmpi-6.0", ranks="7,8", size="1024,1032")
    assert algorithms(result) == ["pipeline", "binomial:segment=512", "knomial", "knomial"]
    for phrase in ["never matches", "block 3, rule 1", '"segsize" is ignored']:
        assert phrase in result.stderr


@pytest.mark.parametrize("library", ["openmpi-4.1", "openmpi-6.0"])
def test_an_export_reads_back_without_a_finding(machine, library):
    table = write_table([row("allgather", 3, 5, {0: "bruck", 800: "linear"}),
                         row("gather", 3, 5, {0: "basic_linear"}),
                         row("bcast", 3, 5, {0: "pipeline", 3000: "chain:fanout=2"})])
    result = judge(machine, Export(table, library).text, library, "allgather", "3,4", "792,800")
    assert result.returncode == 0 and "my.rules" not in result.stderr
    found = algorithms(result)
    assert found[0] == found[2] == "bruck"
    assert "bcast=pipeline" in found[1] and "bcast=chain:bcast.fanout=2" in found[3]


def test_any_bytes_get_a_verdict(machine):
    result = judge(machine, random.Random(3).randbytes(20000))
    assert result.returncode == 1 and len(result.stderr) < 60000


def test_default_in_run_and_compare(machine):
    sweep = [*machine, "--ranks", 8, "--size", "8K"]
    default, named = rows("run", "allreduce", "--algorithm", "default:openmpi-4.1,rabenseifner",
                          *sweep)
    assert default["chosen"] == "rabenseifner" and default["time_us"] == named["time_us"]
    collsim("compare", "bcast", "binomial", "default:openmpi-5.0", *machine, "--ranks", 15,
            "--size",
            "1M", "--max-slowdown", 10, status=1)
    assert "mpich-4.0" in refusal("run", "bcast", "--algorithm", "default:mpch-4.0", *sweep)
    assert "scan" in refusal("run", "scan", "--algorithm", "default:ucc-1.8", *sweep)


def test_list_shows_ids_restrictions_and_redirects():
    listed = {each["name"]: each for each in rows("list", "allreduce", "--library", "openmpi-4.1")}
    assert [each["id"] for each in listed.values()] == [1, 2, 3, 4, 5, 6]
    assert listed["ring"]["redirects"] == "recursive_doubling for fewer elements than ranks"
    assert "non-commutative" in listed["ring"]["restrictions"]
    assert "not run" in collsim("list", "--library", "openmpi-6.0").stderr


def test_bad_usage(machine):
    sweep = [*machine, "--ranks", 4, "--size", 8]
    assert "--library" in refusal("audit", *sweep)
    assert "prefix_total" in refusal("audit", "prefix_total", "--library", "openmpi-4.1", *sweep)
    assert "nowhere" in refusal("audit", "--library", "openmpi-4.1", "--rules", "nowhere", *sweep)
    assert "hosts" in refusal("audit", "--library", "openmpi-4.1", *machine, "--ranks", "2..129",
                              "--size", 8)
