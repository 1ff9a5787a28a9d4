"""Our algorithms send what the libraries send: the same bytes to the same ranks, in their order."""
import json
import shutil
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from harness import COLLSIM, ROOT, rows

sys.path.append(str(ROOT / "tests/ucx"))
import record  # noqa: E402


def recorded(name):
    return [json.loads(line) for line in (ROOT / "tests/data" / name).read_text().splitlines()]


CASES = recorded("mpich-sends.jsonl") + recorded("ucc-sends.jsonl")
FLAT = [case for case in CASES if case["ppn"] == 1]
V_CASES = recorded("v-sends.jsonl")
V_FORCED = [case for case in V_CASES if case["choice"] != "default"]


def label(case):
    return tuple(case[key] for key in ["library", "collective", "choice", "ranks", "count", "root"])


def recorded_traffic(case):
    messages, volume = Counter(), Counter()
    for source, sends in enumerate(case["sends"]):
        for destination, size in sends:
            messages[source, destination] += 1
            volume[source, destination] += size
    return [[*pair, messages[pair], volume[pair]] for pair in sorted(messages)]


def traffic_mismatches(cases):
    """Within a node, the smp algorithms' messages could not be recorded."""
    batches = defaultdict(list)
    for case in cases:
        batches[case["collective"], case["ranks"], case["root"], case["ppn"]].append(case)
    wrong = []
    for (collective, ranks, root, ppn), batch in batches.items():
        choices = {case["choice"]: None for case in batch}
        counts = {case["count"]: None for case in batch}
        results = rows("run", collective, "--algorithm", ",".join(choices), "--ranks", ranks,
                       "--count", ",".join(map(str, counts)), "--root", root, "--ppn", ppn,
                       "--type", "char" if collective == "bcast" else "double", "--traffic",
                       "--engine", "loggp", "--model", ROOT / "examples/textbook-loggp.json",
                       "--no-cache", "--jobs", 1)
        assert len(results) == len(choices) * len(counts)
        for case in batch:
            row = results[list(counts).index(case["count"]) * len(choices)
                          + list(choices).index(case["choice"])]
            between_nodes = [p for p in row["traffic"] if p[0] // ppn != p[1] // ppn]
            if between_nodes != recorded_traffic(case):
                wrong.append(label(case))
    return wrong


def test_traffic_equals_the_recordings():
    assert {case["library"] for case in CASES} == set(record.LIBRARIES)
    assert traffic_mismatches(CASES) == []


def test_another_fold_is_a_mismatch():
    case = next(c for c in FLAT if c["choice"] == "reduce_scatter_allgather" and c["ranks"] % 2)
    assert traffic_mismatches([{**case, "choice": "rabenseifner"}]) != []


def v_traffic(case):
    Path("sizes.csv").write_text("".join(",".join(str(8 * count) for count in row) + "\n"
                                         for row in case["blocks"]))
    choice = case["choice"].replace("default", f"default:{case['library']}")
    [row] = rows("run", case["collective"], "--algorithm", choice, "--blocks", "sizes.csv",
                 "--root", case["root"], *["--in-place"] * case["in_place"], "--traffic", "--model",
                 ROOT / "examples/textbook-loggp.json", "--no-cache", "--jobs", 1)
    return row["traffic"]


def test_the_defaults_of_the_v_collectives_send_what_the_libraries_choose_to():
    unforced = [case for case in V_CASES if case["choice"] == "default"]
    assert {case["library"] for case in unforced} == set(record.V_LIBRARIES)
    assert [label(case) for case in unforced if v_traffic(case) != recorded_traffic(case)] == []


def test_another_default_is_a_mismatch():
    assert any(v_traffic({**case, "library": "openmpi-5.0"}) != recorded_traffic(case)
               for case in V_CASES if label(case)[:3] == ("mpich-4.0", "allgatherv", "default"))


def settled(case, sends):
    """Where UCC runs two rings or trees side by side, timing decides which goes first."""
    if case["choice"] in {"two_way_ring", "dbt"} and case["collective"] != "bcast":
        return [sorted(of_rank, key=lambda send: send[0]) for of_rank in sends]
    return sends


@pytest.fixture(scope="module")
def order_mismatches(tmp_path_factory):
    """Runs our algorithms on Debian's MPICH, under the recorder."""
    bench = Path(COLLSIM).with_name("collsim-bench-mpich")
    if not bench.exists() or not shutil.which("mpicc.mpich"):
        pytest.skip("collsim was not built for MPICH")
    name = bench.resolve().name.replace("collsim-bench", "libcollsim-mpi") + ".a"
    program = record.build("mpicc.mpich", tmp_path_factory.mktemp("sends"), "-DCOLLSIM", "-I",
                           ROOT / "sim/native/include", bench.with_name(name))

    def compare(cases):
        ranks = max(case["ranks"] for case in cases)
        ours = record.sends(program, cases, "mpirun.mpich", ranks,
                            record.mpich_launch([], ranks, False))
        return [label(case) for case, sends in zip(cases, ours, strict=True)
                if settled(case, sends) != settled(case, case["sends"])]
    return compare


def test_each_rank_sends_in_the_librarys_order(order_mismatches):
    assert order_mismatches(FLAT + V_FORCED) == []


def test_equal_traffic_in_another_order_is_a_mismatch(order_mismatches):
    case = next(c for c in FLAT if c["choice"] == "tree:overlap=1:radix=4" and c["ranks"] > 2)
    swapped = {**case, "choice": "knomial:radix=4"}
    assert traffic_mismatches([swapped]) == []
    assert order_mismatches([swapped]) != []
