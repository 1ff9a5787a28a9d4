"""What real code has beside one plain C function: C++, globals, set-up and declarations."""
import json
from pathlib import Path

import pytest
from harness import ROOT, collsim, refusal, rows, write_cluster

FIXTURES = ROOT / "tests" / "data" / "loaded"
CXX, STATE, DECLARED = (FIXTURES / name for name in ["styles.cpp", "state.c", "declared.c"])
FEW = ["--ranks", "1,2,5", "--count", "0,3"]
ONE = ["--ranks", 3, "--count", 3, "--type", "int", "--root", 1, "--ppn", 1]


def machine(engine):
    if engine == "loggp":
        return ["--model", ROOT / "examples" / "textbook-loggp.json"]
    return ["--engine", engine, "--platform", write_cluster("cluster.xml")]


def by_name(result):
    return {row["algorithm"]: row for row in result}


def faults(row):
    return {fault["kind"]: fault["message"] for fault in row.get("faults", [])}


def line_of(path, text):
    return f"{path.name}:{path.read_text().split(text)[0].count(chr(10)) + 1}"


def write(text, name="mine.c"):
    Path(name).write_text(text)
    return name


GOOD_CXX = ["lib::relay", "fan<2>", "plain", "typed", "recovers", "Chain::run"]


def test_cxx_on_symbolic():
    bad = ["throws", "leaks", "overruns", "dangles"]
    result = by_name(rows("check", "bcast", "--load", CXX, "--algorithm", ",".join(GOOD_CXX + bad),
                          "--engine", "symbolic", *FEW, status=1))
    assert [name for name, row in result.items() if row["status"] == "pass"] == GOOD_CXX
    crash = faults(result["throws"])["crash"]
    assert "std::invalid_argument (no even ranks)" in crash and line_of(CXX, "no even") in crash
    assert line_of(CXX, "/* lost */") in faults(result["leaks"])["leak"]
    assert line_of(CXX, "/* short */") in faults(result["overruns"])["out-of-bounds"]
    assert "buffer-race" in faults(result["dangles"])


def test_cxx_on_smpi():
    result = by_name(rows("check", "bcast", "--load", CXX, "--algorithm", "relay,recovers,throws",
                          "--engine", "smpi", *ONE, "--ranks", 4, status=1))
    assert result["relay"]["status"] == result["recovers"]["status"] == "pass"
    assert "(no even ranks)" in faults(result["throws"])["crash"]


def test_cxx_copies_are_charged():
    [row] = rows("run", "bcast", "--load", CXX, "--algorithm", "lib::relay", *machine("loggp"),
                 "--ranks", 4, "--size", "1M")
    assert (row["messages"], row["bytes_copied"]) == (3, 3 << 20)


@pytest.mark.parametrize("engine", ["symbolic", "smpi"])
@pytest.mark.parametrize("flags", ["-DROOM=64", "-DROOM=4000000", "-DROOM=64 -DLOCAL=__thread"])
def test_each_rank_has_fresh_globals(engine, flags):
    result = by_name(rows("check", "bcast", "--load", STATE, "--cflags", flags, "--engine", engine,
                          "--algorithm", "cached,counted,staged,shared_memory,miscounted",
                          *(ONE if engine == "smpi" else [*FEW, "--type", "int"]), status=1))
    assert [row["status"] for row in result.values()] == ["pass"] * 3 + ["fail"] * 2
    assert "deadlock" in faults(result["miscounted"])


def test_only_what_globals_lead_to_is_no_leak():
    [row] = rows("check", "bcast", "--load", STATE, "--algorithm", "forgets", *ONE, status=1)
    assert line_of(STATE, "/* lost */") in faults(row)["leak"]


@pytest.mark.parametrize("engine", ["symbolic", "smpi"])
@pytest.mark.parametrize("release, status", [("free(*kept)", "pass"), ("", "fail")])
def test_a_block_of_the_first_call_leads_to_one_of_the_second(engine, release, status):
    body = f"if (!kept) kept = calloc(1, 64); {release}; *kept = malloc(8); MPI_Barrier(comm)"
    code = BARRIER % ("#include <stdlib.h>\nstatic void **kept;", "", body)
    [row] = rows("check", "barrier", "--load", write(code), "--ranks", 2, "--calls", "repeated",
                 "--engine", engine, status=int(status == "fail"))
    assert list(faults(row)) == ([] if status == "pass" else ["leak"])


def test_contiguous_also_rules_out_a_second_type_with_gaps():
    code = """#include <mpi.h>
    #include <string.h>
    %s
    int own(void *send, int n, MPI_Datatype st, void *recv, int m, MPI_Datatype rt, MPI_Comm comm) {
        int size;
        MPI_Type_size(rt, &size);
        if (send != MPI_IN_PLACE) memcpy(recv, send, (size_t)m * size);
        return 0;
    }"""
    command = ["check", "allgather", "--ranks", 1, "--count", 4, "--type", "int", "--layouts",
               "same,spaced-send,grouped-send", "--load"]
    assert rows(*command, write(code % ""), status=1)[0]["status"] == "fail"
    [row] = rows(*command, write(code % "// collsim: needs contiguous"))
    assert "same, grouped-send layouts" in row["covered"]


def test_many_ranks_run_or_are_refused():
    command = ["run", "bcast", "--load", STATE, "--algorithm", "counted", *machine("loggp"),
               "--ranks", 20000, "--size", 8]
    assert rows(*command)[0]["messages"] == 19999
    assert "writable globals" in refusal(*command, "--cflags", "-DROOM=4000000")


@pytest.mark.parametrize("engine", ["loggp", "flow", "smpi"])
def test_set_up_is_left_out(engine):
    command = ["run", "bcast", "--load", STATE, "--algorithm", "counted,cached,attached",
               *machine(engine), "--ranks", 4, "--size", "1K", "--traffic", "--explain"]
    counted, *with_set_up = rows(*command)
    assert "set-up" not in json.dumps(counted)
    for row in with_set_up:
        assert row["time_us"] == pytest.approx(counted["time_us"]) and row["messages"] == 3
        assert row["traffic"] == counted["traffic"] and "set-up is left out" in row["note"]
    for row in rows(*command, "--first-call")[1:]:
        assert row["messages"] == 3 + 4 and row["time_us"] > counted["time_us"]
        assert "set-up" not in json.dumps(row)


def test_a_second_call_may_fail():
    [row] = rows("run", "bcast", "--load", STATE, "--algorithm", "stale", *machine("loggp"),
                 "--ranks", 2, "--size", 8, status=3)
    assert "second call" in row["note"] and "freed" in row["note"]


def test_declared_parameters_are_swept_and_restrictions_kept():
    result = by_name(rows("check", "bcast", "--load", DECLARED, "--ranks", "1..6", "--count", 7,
                          "--algorithm", "tree,pieces,doubling,undeclared,wide,wide:radix=3",
                          status=1))
    assert [row["status"] for row in result.values()] == ["pass"] * 3 + ["fail"] * 2 + ["pass"]
    assert result["doubling"]["not_applicable"] > 0 == result["tree"]["not_applicable"]
    assert "wide:radix=" in result["wide"]["faults"][0]["reproduce"]


def test_declared_parameters_are_timed():
    result = rows("run", "bcast", "--load", DECLARED, *machine("loggp"), "--ranks", 9, "--size",
                  "8K", "--algorithm", "tree,tree:radix=8,pieces,pieces:segment=1K,doubling")
    assert [row["busiest_rank_messages"] for row in result[:2]] == [3, 8]
    assert [row["messages"] for row in result[2:4]] == [8, 64]
    assert result[4]["status"] == "not-applicable" and "power-of-two" in result[4]["note"]


def test_declared_parameters_are_tuned():
    options = ["--load", DECLARED, "--model", ROOT / "examples" / "textbook-loggp.json", "--ranks",
               9, "--size", "1M"]
    collsim("tune", "bcast", "--algorithm", "pieces,doubling,basic_linear", *options,
            "-o", "t.json")
    assert "pieces:segment=" in Path("t.json").read_text()
    tuned, whole = rows("run", "bcast", "--algorithm", "table:t.json,pieces", *options)
    assert tuned["time_us"] < whole["time_us"] / 2


BARRIER = "#include <mpi.h>\n%s\nvoid f(MPI_Comm comm%s) { %s; }\n"


@pytest.mark.parametrize("comment, algorithm, message", [
    ("// collsim: needs power-of-too", "f", "mine.c:2: unknown restriction"),
    ("/* collsim: parameter k = 1 */", "f", "mine.c:2: write a parameter"),
    ("/* collsim: parameter k = 1 in 2..3 */", "f", "outside its range"),
    ("/* collsim g: needs data */", "f", "no function 'g'"),
    ("/* collsim: parameter k = 2 in 2..3 */", "f:k=4", "from 2 to 3"),
    ("/* collsim: parameter k = 2 in 2..3 */", "f", "MPI_Comm comm, int k)"),
    ("", "f:k=2", "takes none")])
def test_bad_declarations_are_refused(comment, algorithm, message):
    assert message in refusal("check", "barrier", "--algorithm", algorithm, "--load",
                              write(BARRIER % (comment, "", "MPI_Barrier(comm)")))


@pytest.mark.parametrize("engine", ["symbolic", "smpi"])
def test_profiling_names_and_a_stand_in_header(engine):
    write("#include <mpi.h>\n#define TEAM MPI_Comm\n", "stand-in.h")
    write("""int MPI_Barrier(TEAM team) {
        int me, p;
        PMPI_Comm_rank(team, &me), MPI_Comm_size(team, &p);
        if (me == 0 && p > 1) PMPI_Send(0, 0, MPI_BYTE, 1, 0, team);
        if (me == 1) MPI_Recv(0, 0, MPI_BYTE, 0, 0, team, MPI_STATUS_IGNORE);
        return PMPI_Barrier(team);
    }""")
    collsim("check", "barrier", "--load", "mine.c", "--cflags", "-include stand-in.h", "--engine",
            engine, "--ranks", 2)


@pytest.mark.parametrize("engine", ["loggp", "smpi"])
def test_everyday_calls(engine):
    [row] = rows("run", "barrier", "--load", FIXTURES / "everyday.c", *machine(engine),
                 "--ranks", 7)
    assert row["status"] == "ok"
