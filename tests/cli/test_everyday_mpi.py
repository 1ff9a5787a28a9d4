"""Communicators, datatypes, inner collectives and polling on the engines of the runtime."""
from pathlib import Path

import pytest

from harness import ROOT, collsim, rows, write_cluster
from installed_mpi import run_on_open_mpi

DATA = ROOT / "tests" / "data"
TEXTBOOK = ["--model", ROOT / "examples" / "textbook-loggp.json"]
CORRECT = ["inner", "transposes", "packs", "consensus", "ready", "overlaps", "reduces", "irregular",
           "caches", "groups", "nodes"]
FAULTS = {
    "other_signature": ("type-mismatch", "as MPI_INT what rank"),
    "uneven_bcast": ("type-mismatch", "expects 8 bytes from rank 0, which sends 4"),
    "uncommitted": ("bad-argument", "has not committed"),
    "freed_comm": ("bad-argument", "communicator that it has freed"),
    "backwards": ("wrong-result", "starts with element 1"),
    "crossing_columns": ("buffer-race", "pending receive"),
    "overpacks": ("truncation", "4 bytes at position 0 of a buffer of 3"),
    "splits_alone": ("deadlock", "rank 0 waits in MPI_Comm_split"),
    "other_collective": ("deadlock", "within a collective call"),
    "unready": ("bad-argument", "may not have posted its receive"),
    "unattached": ("bad-argument", "of the 0 that are attached"),
    "starts_twice": ("bad-argument", "still active"),
    "abandons": ("leak", "nonblocking collective"),
    "polls_forever": ("deadlock", "polls forever with MPI_Iprobe"),
    "tests_once": ("leak", "without waiting for its receive"),
}


def results(command: str, file: str, names: list[str], *options: object) -> dict[str, dict]:
    found = rows(command, "alltoall", "--load", DATA / file, "--algorithm", ",".join(names),
                 *options, status=None)
    assert [row["algorithm"] for row in found] == names
    return dict(zip(names, found))


def test_open_mpi_agrees_with_the_correct_functions() -> None:
    printed = run_on_open_mpi(DATA / "everyday_mpi.c", 3, f"-DFUNCTIONS={','.join(CORRECT)}")
    assert printed.split() == ["0"] * 3 * len(CORRECT)


def test_datatypes_have_the_bounds_and_the_data_that_they_have_in_open_mpi() -> None:
    def types(printed: str) -> list[str]:
        return [line for line in printed.splitlines() if line.startswith("type ")]

    expected = types(run_on_open_mpi(DATA / "random_types.c", 1))
    assert len(expected) == 300
    for command in (["run", *TEXTBOOK], ["check", "--plain"]):
        printed = collsim(command[0], "barrier", "--load", DATA / "random_types.c", "--ranks", 1,
                          *command[1:]).stderr
        assert types(printed)[:300] == expected


def test_check_passes_the_correct_functions() -> None:
    found = results("check", "everyday_mpi.c", CORRECT, "--ranks", "1,2,5", "--count", "0,1,7",
                    "--in-place", "no", "--layouts", "same", "--strict")
    assert [row for row in found.values() if row["status"] != "pass"] == []


@pytest.mark.parametrize("engine, placement, sizes", [("loggp", "block", "3,3,3,2,2"),
                                                      ("flow", "cyclic", "3,2,3,2,3")])
def test_they_are_timed_on_the_nodes_of_the_case(engine: str, placement: str, sizes: str) -> None:
    machine = TEXTBOOK if engine == "loggp" else ["--platform", write_cluster("p.xml", hosts=2)]
    for size in (8, "1M"):
        found = results("run", "everyday_mpi.c", CORRECT, "--engine", engine, *machine,
                        "--ranks", 5, "--ppn", 3, "--placement", placement, "--size", size,
                        f"--cflags=-DNODE_SIZES={{{sizes}}}", "--explain")
        assert [row for row in found.values() if row["status"] != "ok"] == []


def test_check_names_each_misuse() -> None:
    found = results("check", "everyday_faults.c", list(FAULTS), "--ranks", 2, "--count", 2,
                    "--type", "int", "--in-place", "no")
    for name, (kind, text) in FAULTS.items():
        messages = [fault["message"] for fault in found[name]["faults"] if fault["kind"] == kind]
        assert any(text in message for message in messages), found[name]


def test_the_caller_s_gaps_are_followed_at_any_count() -> None:
    options = ["--ranks", 2, "--count", 5000001, "--type", "padded", "--in-place", "no"]
    found = results("check", "everyday_faults.c", ["out_of_step"], *options)["out_of_step"]
    assert {fault["kind"] for fault in found["faults"]} == {"wrong-result"}
    assert results("check", "everyday_mpi.c", ["packs"], *options)["packs"]["status"] == "pass"


def test_timing_fails_what_never_ends() -> None:
    found = results("run", "everyday_faults.c", ["polls_forever", "splits_alone", "abandons"],
                    "--ranks", 2, "--size", 8, *TEXTBOOK)
    for name, row in found.items():
        assert row["status"] == "failed" and FAULTS[name][1] in row["note"]


def test_an_inner_collective_is_the_catalogue_s() -> None:
    options = ["--ranks", 6, "--size", "1K", *TEXTBOOK]
    inner = results("run", "everyday_mpi.c", ["inner"], *options)["inner"]
    pairwise, = rows("run", "alltoall", "--algorithm", "pairwise", *options)
    assert (inner["messages"], inner["bytes_sent"]) == (6 * 5, 6 * 5 * 1024)
    assert inner["time_us"] == pairwise["time_us"] and "fixed choice" in inner["note"]


def test_polling_and_set_up_take_no_time() -> None:
    Path("model.json").write_text("""{"format": "collsim-loggp", "format_version": 1,
        "inter_node": {"link": "serial", "segments": [{"L_ns": 2000, "g_ns": 0, "G_ns_per_byte": 1,
                                                       "o_send_ns": 100, "o_receive_ns": 10}]}}""")
    alike = ["tests", "probes", "gives_up", "splits_first", "broadcasts"]
    found = results("run", "everyday_timing.c", [*alike, "spins"], "--ranks", 2, "--size", 1000,
                    "--model", "model.json")
    assert [found[name]["time_us"] for name in alike] == [(100 + 2000 + 999 + 10) / 1000] * 5
    assert "communicators is left out" in found["splits_first"]["note"]
    assert 1000 <= found["spins"]["time_us"] <= 1002


def test_a_count_may_pass_the_range_of_an_int() -> None:
    row = results("run", "everyday_timing.c", ["sends_large"], "--cflags=-DLARGE_COUNTS", "--ranks",
                  2, "--size", "1G", *TEXTBOOK)["sends_large"]
    assert (row["status"], row["messages"], row["bytes_sent"]) == ("ok", 1, 4 << 30)
