"""`tune` and `select`, held against plain sweeps of `run`."""
import json
import math
import random
from pathlib import Path

import pytest

from harness import collsim, refusal, rows, write_cluster

SIZES = "8..1M"
EXACT = "--uncertainty", 0


@pytest.fixture(scope="module")
def crossbar(tmp_path_factory):
    return write_cluster(tmp_path_factory.mktemp("platform") / "crossbar.xml")


@pytest.fixture(scope="module")
def table(crossbar):
    path = crossbar.parent / "table.json"
    collsim("tune", "allreduce", "bcast", "--platform", crossbar, "--ranks", "4..8",
            "--size", SIZES, *EXACT, "-o", path)
    return path


def tune(*arguments):
    collsim("tune", *arguments, "-o", "table.json")
    return json.loads(Path("table.json").read_text())


def rules_of(document):
    return [rule for row in document["rows"] for rule in row["rules"]]


def times(platform, collective, algorithms, ranks, count):
    return [row["time_us"] or math.inf
            for row in rows("run", collective, "--algorithm", algorithms, "--platform", platform,
                            "--ranks", ranks, "--count", count, "--engine", "flow")]


def test_no_built_in_clearly_beats_the_table(crossbar, table):
    generator = random.Random(6)
    for collective in ["allreduce", "bcast"] * 5:
        ranks, count = generator.randint(4, 8), round(2 ** generator.uniform(0, 17))
        chosen, *others = times(crossbar, collective, f"table:{table},all", ranks, count)
        assert chosen <= 1.06 * min(others), (collective, ranks, count)


def test_crossovers_lie_within_five_percent(crossbar):
    pair = "recursive_doubling,ring"
    for ranks in (8, 11):
        row = [row for row in tune("allreduce", "--algorithm", pair, "--platform", crossbar,
                                   "--ranks", ranks, "--size", SIZES, *EXACT)["rows"]][0]
        assert [row["rules"][i]["algorithm"] for i in (0, -1)] == pair.split(",")
        for below, above in zip(row["rules"], row["rules"][1:]):
            count = above["min_bytes"] // 8
            both = f"{below['algorithm']},{above['algorithm']}"
            old, new = times(crossbar, "allreduce", both, ranks, int(count / 1.05))
            assert old <= new
            old, new = times(crossbar, "allreduce", both, ranks, count)
            assert new <= old


def test_evidence_is_what_run_gives(crossbar, table):
    for row in json.loads(table.read_text())["rows"][::3]:
        for rule in row["rules"]:
            proof = rule["evidence"]
            assert proof["engine"] == "flow" and proof["confirmed"]
            assert row["min_ranks"] <= proof["ranks"] <= row["max_ranks"]
            winner, second = times(crossbar, row["collective"],
                                   f"{rule['algorithm']},{proof['runner_up']}", proof["ranks"],
                                   proof["bytes"] // 8)
            assert (winner, second) == (proof["time_us"], proof["runner_up_us"])
            assert proof["margin_percent"] == pytest.approx(100 * (second / winner - 1), abs=1e-3)


def test_the_engine_overrules_the_model_under_contention():
    platform = write_cluster("backbone.xml", attributes='bb_bw="12.5GBps" bb_lat="0us"')
    names = "binomial,scatter_allgather,scatter_allgather_ring"
    scope = ["bcast", "--algorithm", names, "--max-segments", 1, "--platform", platform,
             "--ranks", 12, "--size", "128K..1M", *EXACT]
    losses = {}
    for engine in ("flow", "smpi", "loggp"):
        assert {timing["engine"] for timing in tune(*scope, "--engine", engine)["timings"]} == {
            engine}
        runs = [times(platform, "bcast", f"table:table.json,{names}", 12, 2 ** k) for k in (14, 17)]
        losses[engine] = max(chosen / min(others) for chosen, *others in runs)
    assert max(losses["flow"], losses["smpi"]) < 1.05 < 1.15 < losses["loggp"]


def test_exhaustive_covers_the_guided_search_at_a_higher_price(crossbar):
    scope = ["bcast", "--platform", crossbar, "--ranks", 27, "--size", "512..64K", *EXACT]
    guided, exhaustive = tune(*scope), tune(*scope, "--exhaustive")

    def on_grid(document):
        return {(timing["algorithm"], timing["ranks"], timing["count"])
                for timing in document["timings"] if timing["count"].bit_count() == 1}

    assert on_grid(guided) < on_grid(exhaustive)
    assert {count for _, _, count in on_grid(exhaustive)} == {2 ** k for k in range(6, 14)}
    work = [document["source"]["work"]["flow_messages"] for document in (guided, exhaustive)]
    assert 3 * work[0] < work[1]


def test_output_depends_on_neither_jobs_nor_cache(crossbar):
    results = set()
    for extra in (["--jobs", 1, "--no-cache"], ["--jobs", 3], ["--jobs", 2]):
        printed = collsim("tune", "reduce", "--platform", crossbar, "--ranks", "5..6", "--size",
                          "1K..64K", "--budget", 500, "-o", "table.json", *extra).stdout
        results.add((printed, Path("table.json").read_text()))
    assert len(results) == 1


@pytest.mark.parametrize("budget", [0, 30000])
def test_budget_bounds_the_work_and_marks_the_rest(crossbar, budget):
    document = tune("allreduce", "--platform", crossbar, "--ranks", "6..10", "--size", SIZES,
                    "--budget", budget, *EXACT)
    assert budget / 2 <= document["source"]["work"]["flow_messages"] <= budget
    proofs = [rule["evidence"] for rule in rules_of(document)]
    assert all(proof["confirmed"] == (proof["engine"] == "flow") for proof in proofs)
    assert proofs[0]["confirmed"] == (budget > 0) and not proofs[-1]["confirmed"]


def test_loggp_alone_marks_closed_forms(crossbar):
    collsim("fit", "--platform", crossbar, "-o", "model.json")
    document = tune("allreduce", "--engine", "loggp", "--model", "model.json",
                    "--ranks", "65535..65536", "--size", SIZES)
    assert {(rule["evidence"]["engine"], rule["evidence"]["confirmed"])
            for rule in rules_of(document)} == {("closed-form", False)}
    document = tune("allreduce", "--model", "model.json", "--ranks", 12, "--size", SIZES)
    assert {rule["evidence"]["engine"] for rule in rules_of(document)} == {"loggp"}


@pytest.mark.parametrize("ranks", ["2", "4..6"])
def test_every_choice_can_run_within_and_beyond_the_range(crossbar, ranks):
    tune("allgather", "--algorithm", "two_proc,neighbor,linear", "--platform", crossbar,
         "--ranks", ranks, "--size", "8..4K", *EXACT)
    results = rows("run", "allgather", "--algorithm", "table:table.json", "--platform", crossbar,
                   "--ranks", "1..9", "--count", "0,3,100000")
    assert {row["status"] for row in results} == {"ok"}
    assert {row["chosen"].split(":")[0] for row in results} > {"linear"}


def test_equal_bytes_of_two_types_choose_differently(crossbar):
    tune("allreduce", "--library", "openmpi-4.1", "--assume-commutative", "--type", "char,double",
         "--platform", crossbar, "--ranks", 16, "--size", "16..64", "--reduce-rate", "1MBps",
         *EXACT)
    chosen = {kind: rows("select", "table.json", "allreduce", "--ranks", 16, "--size", 32,
                         "--type", kind)[0]["algorithm"] for kind in ("char", "double")}
    assert chosen["char"] == "rabenseifner" != chosen["double"]


def test_library_tables_are_safe_and_never_worse_than_the_default(crossbar):
    scope = ["allreduce", "reduce", "bcast", "--library", "openmpi-4.1", "--platform", crossbar,
             "--ranks", 7, "--size", SIZES, "-o", "table.json"]
    assert "--assume-commutative would gain" in collsim("tune", *scope).stderr
    safe = {"allreduce": {"basic_linear", "nonoverlapping", "recursive_doubling", "rabenseifner"},
            "reduce": {"linear", "in-order_binary", "rabenseifner"}}
    document = json.loads(Path("table.json").read_text())
    assert document["rows"][-1]["collective"] == "allreduce"
    for collective, names in safe.items():
        assert {rule["algorithm"].split(":")[0] for row in document["rows"] for rule in row["rules"]
                if row["collective"] == collective} <= names | {"default"}
        collsim("compare", collective, "default:openmpi-4.1", "table:table.json", "--platform",
                crossbar, "--ranks", 7, "--size", SIZES, "--max-slowdown", 0)
    assert "commutative would gain" not in collsim("tune", *scope, "--assume-commutative").stderr
    assert rows("select", "table.json", "allreduce", "--ranks", 7,
                "--size", "1M")[0]["algorithm"].split(":")[0] not in safe["allreduce"]


EVEN_ONLY = """#include <mpi.h>
int shortcut(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int size;
    MPI_Comm_size(comm, &size);
    return size % 2 ? MPI_ERR_ARG : MPI_SUCCESS;
}
"""


def test_a_loaded_function_competes_where_it_does_not_decline(crossbar):
    Path("shortcut.c").write_text(EVEN_ONLY)
    machine = ["--platform", crossbar, "--load", "shortcut.c"]
    tune("bcast", "--algorithm", "shortcut", *machine, "--ranks", "4..6", "--size", "8..1K")
    results = rows("run", "bcast", "--algorithm", "table:table.json", *machine,
                   "--ranks", "2..8", "--size", 64)
    assert [row["ranks"] for row in results if row["chosen"] == "shortcut"] == [4, 6]
    assert "--load" in refusal("run", "bcast", "--algorithm", "table:table.json",
                               "--platform", crossbar, "--ranks", 4, "--size", 64)


MEASURED = """collective,algorithm,engine,ranks,count,bytes,root,status,time_us
bcast,binomial,native,6,250,1000,0,ok,10
bcast,binomial,native,6,250,1000,0,ok,900
bcast,binomial,native,6,250,1000,0,ok,9.5
bcast,binomial,native,6,750,3000,0,ok,30
bcast,pipeline,native,6,250,1000,0,ok,20
bcast,pipeline,native,6,750,3000,0,ok,20
bcast,chain,native,6,750,3000,0,failed,
bcast,default,native,6,250,1000,0,ok,5
"""


@pytest.mark.parametrize("text", [
    MEASURED, MEASURED.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "My cluster\n\n" + MEASURED.upper().replace(",", "\t")])
def test_measurements_in_place_of_a_platform(text):
    Path("times.csv").write_text(text)
    row, = tune("--measured", "times.csv")["rows"]
    assert (row["element_bytes"], row["min_ranks"], row["max_ranks"]) == (4, 6, 6)
    assert [rule["algorithm"] for rule in row["rules"]] == ["binomial", "pipeline"]
    assert row["rules"][1]["min_bytes"] == pytest.approx(2000, rel=0.01)
    assert row["rules"][0]["evidence"]["engine"] == "measured"
    assert rules_of(tune("--measured", "times.csv",
                         "--library", "openmpi-4.1"))[0]["algorithm"] == "default"


@pytest.mark.parametrize("old, new, message", [
    ("pipeline", "pipelin", "times.csv:6"), ("ok,30", "ok,-30", "times.csv:5"),
    ("ok,30", "ok,0", "times.csv:5"), ("ok,30", "ko,30", "times.csv:5"),
    ("750,3000", "750,3001", "times.csv:5"), ("time_us", "when", "time_us"),
    ("pipeline,native", "pipeline,smpi", "cannot be compared"), (",ok,", ",failed,", "no measure")])
def test_bad_measurements(old, new, message):
    Path("times.csv").write_text(MEASURED.replace(old, new))
    assert message in refusal("tune", "--measured", "times.csv", "-o", "table.json")


@pytest.mark.parametrize("first, second, message", [
    ("ring,1", "ring,4", "ppn=1; ppn=4"), ("default:mpich-4.0,1", "default:openmpi-4.1,1", "both")])
def test_unlike_measurements_are_not_averaged(first, second, message):
    Path("times.csv").write_text("collective,ranks,bytes,time_us,algorithm,ppn\n"
                                 f"pingpong,2,8,1,default,1\nallreduce,4,8,10,{first}\n"
                                 f"allreduce,4,8,100,{second}\n")
    assert message in refusal("tune", "--measured", "times.csv", "-o", "table.json",
                              "--library", "openmpi-4.1")


def test_select_chooses_among_unlike_measurements():
    Path("times.csv").write_text("system,collective,algorithm,ranks,total_bytes,time (ms)\n"
                                 "a,allgather,ring,4,64,1\na,allgather,bruck,4,64,2\n"
                                 "b,allgather,ring,4,64,4\nb,allgather,bruck,4,64,3\n")
    assert "--select" in refusal("tune", "--measured", "times.csv", "-o", "table.json")
    rule, = rules_of(tune("--measured", "times.csv", "--select", "system=b"))
    assert (rule["algorithm"], rule["evidence"]["time_us"], rule["evidence"]["bytes"]) == (
        "bruck", 3000, 16)


def test_measurements_may_give_counts_alone():
    Path("times.csv").write_text("collective,algorithm,ranks,count,time_us\n"
                                 "bcast,binomial,4,10,1\nbcast,chain,4,10,2\n")
    rule, = rules_of(tune("--measured", "times.csv", "--type", "int"))
    assert (rule["algorithm"], rule["evidence"]["bytes"]) == ("binomial", 40)


def test_a_misspelt_key_of_the_table_is_refused():
    write_table("ring", libary="openmpi-4.1")
    assert "libary" in refusal("select", "table.json", "allreduce", "--ranks", 2, "--size", 8)


@pytest.mark.parametrize("extra, message", [
    (["--ranks", "2..65"], "64"), (["--library", "openmpi-41"], "openmpi-4.1"),
    (["--algorithm", "binomal"], "binomial"), (["--budget", "lots"], "--budget"),
    (["--tolerance", "-1"], "--tolerance"), (["--type", "char,padded"], "padded"),
    (["-o", "missing/table.json"], "missing"),
    (["--algorithm", "dbt", "--library", "openmpi-4.1"], "cannot be told to run dbt"),
    (["allgather", "--algorithm", "neighbor"], "no candidate for allgather"),
    (["--nodes", 2], "not both"), (["--uncertainty", 200], "--uncertainty"),
    (["--uncertainty", 5, "--engine", "smpi"], "--uncertainty is for"),
    (["--ppn", "1,2", "--hostfile", "n0,n1,n2"], "one --ppn")])
def test_bad_input_leaves_the_old_table(crossbar, extra, message):
    Path("table.json").write_text("old")
    assert message in refusal("tune", "bcast", "--platform", crossbar, "--ranks", "2..3",
                              "--size", 8, "-o", "table.json", *extra)
    assert Path("table.json").read_text() == "old"


def write_table(algorithm, **members):
    Path("table.json").write_text(json.dumps({
        "format": "collsim-table", "format_version": 1, **members,
        "rows": [{"collective": "allreduce", "element_bytes": 8, "min_ranks": 2, "max_ranks": 8,
                  "rules": [{"min_bytes": 0, "algorithm": algorithm},
                            {"min_bytes": 1024, "algorithm": "ring",
                             "ordered_algorithm": "rabenseifner"}]}]}))


def test_check_takes_the_algorithms_of_a_table():
    write_table("recursive_doubling")
    found = rows("check", "allreduce", "--algorithm", "table:table.json", "--ranks", 3)
    assert [row["algorithm"] for row in found] == ["recursive_doubling", "ring", "rabenseifner"]
    assert "no built-in" in refusal("check", "bcast", "--algorithm", "table:table.json")


def test_select_follows_a_table_written_by_hand():
    write_table("basic_linear")
    ask = ["select", "table.json", "allreduce", "--ranks", "8,9", "--count", "127,128"]
    assert [(row["ranks"], row["bytes"], row["algorithm"], row["extrapolated"])
            for row in rows(*ask)] == [
        (8, 1016, "basic_linear", False), (8, 1024, "ring", False),
        (9, 1016, "basic_linear", True), (9, 1024, "ring", True)]
    assert rows(*ask, "--op", "noncommutative")[1]["algorithm"] == "rabenseifner"
    assert "only for allreduce" in refusal("select", "table.json", "bcast", *ask[3:])
    write_table("basic_liner")
    assert "row 1: rule 1" in refusal(*ask)


def test_a_default_rule_resolves_through_the_library(crossbar):
    write_table("default", library="openmpi-4.1")
    where = ["--ranks", 6, "--size", 64]
    chosen, = rows("select", "table.json", "allreduce", *where)
    assert chosen["algorithm"] == "default:openmpi-4.1"
    assert len(set(times(crossbar, "allreduce",
                         f"table:table.json,{chosen['algorithm']},{chosen['runs']}", 6, 8))) == 1
