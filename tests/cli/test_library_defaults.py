"""With several ranks on several nodes, default:LIBRARY runs what the real library was seen to."""
import json
from pathlib import Path
from typing import Any

import pytest

from harness import ROOT, collsim, rows

Case = dict[str, Any]
LOGGP = ["--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json", "--no-cache",
         "--jobs", 1]


def recorded(name: str) -> list[Case]:
    return [json.loads(line) for line in (ROOT / "tests/data" / name).read_text().splitlines()]


HAN, MPICH = recorded("han-traffic.jsonl"), recorded("mpich-node-traffic.jsonl")


def run(case: Case, algorithm: str, *more: Any) -> Case:
    shape = [word for key in ["ranks", "ppn", "placement", "count", "root"]
             for word in (f"--{key}", case[key])]
    row: Case = rows("run", case["collective"], "--algorithm", algorithm, *shape, "--traffic",
                     *LOGGP, *more)[0]
    return row


def traffic_of_doubles(case: Case, algorithm: str) -> list[list[int]]:
    return list(run(case, algorithm)["traffic"])


def traffic(case: Case, algorithm: str) -> list[list[int]]:
    """MPICH's bcasts were recorded on chars."""
    element = "char" if case["collective"] == "bcast" else "double"
    return list(run(case, algorithm, "--type", element)["traffic"])


def between_nodes(case: Case, pairs: list[list[int]]) -> list[list[int]]:
    def node(rank: int) -> int:
        nodes = case["ranks"] // case["ppn"]
        return int(rank % nodes if case["placement"] == "cyclic" else rank // case["ppn"])
    return [pair for pair in pairs if node(pair[0]) != node(pair[1])]


def simple(case: Case) -> str:
    """han's simple variant, or coll/tuned where han steps aside, with coll/tuned's steps."""
    def tuned(collective: str, ranks: int, key: str) -> str:
        step = {**case, "collective": collective, "ranks": ranks, "ppn": 1, "root": 0}
        name, *settings = run(step, "default:openmpi-5.0-tuned")["chosen"].split(":")
        return f":{key}={name}" + "".join(f":{key}.{setting}" for setting in settings)
    own, nodes = case["collective"], -(-case["ranks"] // case["ppn"])
    fullest = -(-case["ranks"] // nodes) if case["placement"] == "cyclic" else case["ppn"]
    if own == "allreduce":
        return ("smp" + tuned("reduce", fullest, "reduce") + tuned(own, nodes, own)
                + tuned("bcast", fullest, "bcast"))
    if case["ranks"] % case["ppn"]:
        return "default:openmpi-5.0-tuned"
    return "han_simple" + tuned(own, nodes, own) + tuned(own, fullest, "local")


def steps_differ_by_node(case: Case) -> bool:
    """coll/tuned's thresholds change at 4 ranks; collsim gives all nodes the fullest's steps."""
    return bool(case["collective"] in {"allreduce", "barrier"} and case["ppn"] == 4
                and case["ranks"] % 4)


def matches(case: Case, ours: list[list[int]]) -> bool:
    """On unequal nodes han steps aside, but under the recorder it cannot unload itself. So each
    call also holds its look at the nodes: messages of two or three ints."""
    if case["ranks"] % case["ppn"] == 0 or case["collective"] in {"allreduce", "barrier"}:
        return bool(ours == case["traffic"])
    real, own = ({(a, b): (n, size) for a, b, n, size in pairs}
                 for pairs in [case["traffic"], ours])
    more = [(n - own.get(pair, (0, 0))[0], size - own.get(pair, (0, 0))[1])
            for pair, (n, size) in real.items()]
    return own.keys() <= real.keys() and all(8 * n <= size <= 12 * n for n, size in more)


def test_open_mpi_traffic_equals_the_recordings() -> None:
    cases = [case for case in HAN if not steps_differ_by_node(case)]
    assert len(cases) > 100
    assert [{**case, "traffic": None} for case in cases if not matches(
        case, traffic_of_doubles(case, simple(case) if case["simple"] else "default:openmpi-5.0"))
    ] == []


def test_han_on_unequal_nodes_does_not_match_the_recording() -> None:
    case = next(c for c in HAN if c["collective"] == "bcast" and c["ranks"] % c["ppn"])
    assert not matches(case, traffic_of_doubles(case, "han"))


def test_mpich_traffic_between_nodes_equals_the_recordings() -> None:
    wrong = [{**case, "traffic": None} for case in MPICH
             if between_nodes(case, traffic(case, "default:" + case["library"]))
             != between_nodes(case, case["traffic"])]
    assert wrong == []


def test_what_stands_for_shared_buffers_is_what_mpich_sends_without_them() -> None:
    """Debian's 4.0 sends within a node through UCX too. Its barrier and scan add flag bytes."""
    cases = [case for case in MPICH if case["library"] == "mpich-4.0"
             and case["collective"] not in {"barrier", "scan"}]
    assert len(cases) == 12
    assert [traffic(case, "default:mpich-4.0") for case in cases] == [c["traffic"] for c in cases]


def test_the_flat_layers_do_not_match_the_recordings() -> None:
    case = next(c for c in HAN if c["collective"] == "allreduce" and c["count"] > 8192)
    assert run(case, "default:openmpi-5.0-tuned")["traffic"] != case["traffic"]
    case = next(c for c in MPICH if c["collective"] == "allreduce")
    assert between_nodes(case, traffic(case, "default:mpich-5.0-flat")) != case["traffic"]


def test_han_loses_on_many_core_nodes() -> None:
    """Open MPI's issue 13082 measured 2.5 times."""
    old, new, tuned = rows(
        "run", "allreduce", "--algorithm",
        "default:openmpi-4.1,default:openmpi-5.0,default:openmpi-5.0-tuned", "--engine", "flow",
        "--platform", "many-core", "--ranks", 256, "--ppn", 128, "--size", "1M")
    assert new["time_us"] > 1.5 * old["time_us"]
    assert tuned["time_us"] == old["time_us"]


def test_steps_between_nodes_advance_during_those_within() -> None:
    """Were only a schedule's first round to overlap, the levels' times would nearly add up."""
    def time(ranks: int, ppn: int) -> float:
        return float(rows("run", "reduce", "--algorithm", "han:segment=8K:local=linear", "--ranks",
                          ranks, "--ppn", ppn, "--size", "512K", "--engine", "flow", "--platform",
                          "fat-tree-100g")[0]["time_us"])
    within, between = time(8, 8), time(16, 1)
    assert max(within, between) < time(128, 8) < max(within, between) + min(within, between) * 0.5


@pytest.mark.parametrize("library, ranks, ppn, said", [
    ("mpich-4.2.1", 6, 3, "shared buffers"), ("mpich-4.2-flat", 6, 3, None),
    ("mpich-4.2", 6, 1, None), ("openmpi-5.0", 5, 3, "fullest"), ("openmpi-5.0", 6, 3, None)])
def test_a_result_says_what_differs(library: str, ranks: int, ppn: int, said: str | None) -> None:
    notes = collsim("run", "allreduce", "--algorithm", f"default:{library}", "--ranks", ranks,
                    "--ppn", ppn, "--size", 64, *LOGGP).stderr
    assert [word for word in ["shared buffers", "fullest"] if word in notes] == [said] * bool(said)


@pytest.mark.parametrize("hosts, runs_han", [("a:2\nb:2\n", True), ("a:3\nb:1\n", False),
                                             ("a:2\nb:1\nc:1\n", False)])
def test_a_hostfile_decides_whether_han_runs(tmp_path: Path, hosts: str, runs_han: bool) -> None:
    (tmp_path / "hosts").write_text(hosts)
    (tmp_path / "t.json").write_text("""{"format": "collsim-table", "format_version": 2,
        "library": "openmpi-5.0", "rows": [{"collective": "bcast", "element_bytes": 8, "ppn": 2,
        "min_ranks": 4, "max_ranks": 4, "rules": [{"min_bytes": 0, "algorithm": "default"}]}]}""")
    found = rows("run", "bcast", "--algorithm", "default:openmpi-5.0,table:t.json", "--ranks", 4,
                 "--size", 64, "--hostfile", tmp_path / "hosts", *LOGGP)
    assert [row["chosen"].startswith("han") for row in found] == [runs_han] * 2
    collsim("tune", "bcast", "--library", "openmpi-5.0", "--ranks", 4, "--size", "1M", "--hostfile",
            tmp_path / "hosts", *LOGGP, "-o", "t.json")
    [default] = rows("run", "bcast", "--algorithm", "default:openmpi-5.0", "--ranks", 4, "--size",
                     "1M", "--hostfile", tmp_path / "hosts", *LOGGP)
    timings = json.loads((tmp_path / "t.json").read_text())["timings"]
    assert [each["time_us"] for each in timings if each["algorithm"] == "default"] == [
        pytest.approx(default["time_us"], rel=1e-4)]


def test_an_inner_restriction_is_held_against_the_nodes() -> None:
    results = rows("run", "allgather", "--algorithm", "han:allgather=neighbor", "--ranks", "6,8",
                   "--ppn", 2, "--size", 8, *LOGGP)
    assert [row["status"] for row in results] == ["not-applicable", "ok"]


@pytest.mark.parametrize("leaders", [1, 2, 4])
@pytest.mark.parametrize("collective, elements", [("allgather", 4 * 8), ("alltoall", 4 * 4 * 8),
                                                  ("allreduce", 8)])
def test_leaders_share_a_nodes_traffic(collective: str, elements: int, leaders: int) -> None:
    """Between two nodes of four ranks, each leader sends its share once, to its counterpart."""
    case = {"collective": collective, "ranks": 8, "ppn": 4, "placement": "block", "count": 8,
            "root": 0}
    assert between_nodes(case, traffic(case, f"multi_leader:leaders={leaders}")) == [
        [rank, rank ^ 4, 1, 8 * elements // leaders] for rank in range(0, 8, 4 // leaders)]
