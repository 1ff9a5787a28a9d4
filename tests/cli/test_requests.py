"""Work left undone, endless polling and huge messages. Times are worked out by hand."""
from pathlib import Path

import pytest

from harness import ROOT, collsim, rows, write_cluster

FUNCTIONS = ROOT / "tests" / "data" / "requests.c"
MODEL = ROOT / "examples" / "textbook-loggp.json"
LEFTOVERS = {
    "forgets_its_send": "rank 0 returned without waiting for its send to rank 1",
    "forgets_its_receive": "rank 1 returned without waiting for its receive from rank 0",
    "leaves_a_wildcard": "rank 1 returned without waiting for its receive from any rank",
    "leaves_a_message": "rank 1 never received the message with tag 9 that rank 0 sent",
    "leaves_a_message_to_itself": "rank 1 never received the message with tag 9 that rank 1 sent"}
SMPI_FAULTS = {
    "forgets_a_collective": "rank 0 returned without waiting for its MPI_Ibcast",
    "frees_its_receive": "rank 1 returned without waiting for its receive from rank 0",
    "tests_only_once": "rank 1 returned without waiting for its receive from rank 0",
    "waits_for_itself": "rank 1 waits in MPI_Ssend for rank 1",
    "waits_twice": "MPI_Wait failed with MPI_ERR_REQUEST"}
ENDLESS = {"probes_forever": "MPI_Iprobe", "blocks_in_a_probe": "MPI_Probe",
           "probes_but_never_receives": "MPI_Iprobe", "tests_itself_forever": "MPI_Testall"}


def machine(engine: str) -> list[object]:
    return (["--platform", write_cluster("cluster.xml")] if engine == "smpi"
            else ["--engine", engine, "--model", MODEL])


def run(names: list[str], size: object, *options: object, engine: str = "smpi",
        status: int = 0) -> dict[str, dict]:
    found = rows("run", "bcast", "--load", FUNCTIONS, "--algorithm", ",".join(names), "--ranks", 2,
                 "--size", size, *machine(engine), *options, status=status)
    assert [row["algorithm"] for row in found] == names
    return dict(zip(names, found))


def check(names: list[str], status: int) -> str:
    return str(collsim("check", "bcast", "--load", FUNCTIONS, "--algorithm", ",".join(names),
                       "--engine", "smpi", "--ranks", 2, "--count", 0, "--type", "int", "--root", 0,
                       status=status).stdout)


def transfer_us(size: int) -> float:
    return 1 + (size + 16) / 12_500


@pytest.mark.parametrize("engine", ["smpi", "loggp"])
def test_work_left_undone_gets_no_time(engine: str) -> None:
    for name, row in run([*LEFTOVERS], 8, engine=engine, status=3).items():
        assert (row["status"], row["note"], row.get("time_us")) == ("failed", LEFTOVERS[name], None)


def test_work_left_undone_cannot_win_tune() -> None:
    collsim("tune", "bcast", "--load", FUNCTIONS, "--algorithm", "forgets_its_receive,binomial",
            "--ranks", 2, "--size", "8,1M", *machine("smpi"), "-o", "table.json")
    chosen = rows("select", "table.json", "bcast", "--ranks", 2, "--size", "8,1M")
    assert [row["algorithm"] for row in chosen] == ["binomial"] * 2


def test_check_on_smpi_finds_work_left_undone() -> None:
    printed = check([*LEFTOVERS], status=1)
    assert [cause for cause in LEFTOVERS.values() if cause not in printed] == []


def test_a_misused_request_is_named() -> None:
    for name, row in run([*SMPI_FAULTS], 8, status=3).items():
        assert row["status"] == "failed" and SMPI_FAULTS[name] in row["note"]


def test_an_endless_polling_loop_fails() -> None:
    for name, row in run([*ENDLESS], 8, status=3).items():
        assert f"rank 1 waits in {ENDLESS[name]} (an endless polling loop)" in row["note"]
    assert "rank 1 waits in MPI_Iprobe (an endless" in check(["probes_forever"], status=1)


def test_polling_outlasts_a_long_transfer() -> None:
    """1 GiB takes three hours on a link at 100 kB/s."""
    slow = Path("slow.xml")
    slow.write_text(write_cluster(slow).read_text().replace("12.5GBps", "100kBps"))
    found = rows("run", "bcast", "--load", FUNCTIONS, "--algorithm", "polls,probes_for_the_answer",
                 "--ranks", 2, "--size", "1G", "--platform", slow)
    assert [row["time_us"] for row in found] == [pytest.approx(2**30 * 10, rel=0.003)] * 2


def test_legal_uses_take_the_time_of_their_messages() -> None:
    transfers = {"polls": 1, "frees_its_send": 1, "waits_for_a_collective": 1, "restarts": 3,
                 "waits_beside_a_collective": 1, "on_a_ring": 1, "into_a_wide_window": 1}
    for name, row in run([*transfers], "64M").items():
        assert row["time_us"] == pytest.approx(transfers[name] * transfer_us(2**26), rel=0.01)


def test_no_rank_leaves_a_barrier_early() -> None:
    """Four copies of 10 ms follow one another."""
    row, = rows("run", "bcast", "--load", FUNCTIONS, "--algorithm", "holds_barriers", "--ranks", 3,
                "--size", 10**8, *machine("smpi"))
    assert row["time_us"] == pytest.approx(40_000, rel=0.005)


@pytest.mark.parametrize("engine", ["smpi", "loggp"])
def test_only_an_eager_send_to_oneself_returns_before_its_receive(engine: str) -> None:
    name = "sends_to_itself_first"
    assert run([name], 8, engine=engine)[name]["messages"] == 1
    assert "deadlock" in run([name], 8, "--eager-limit", 0, engine=engine, status=3)[name]["note"]


@pytest.mark.parametrize("size", [2**31, 2**32, 2**32 + 2**20, 3 * 2**31 + 8])
def test_a_message_may_exceed_an_int_of_bytes(size: int) -> None:
    for row in run(["counts_what_came", "as_one_element", "into_a_wide_window"], size).values():
        assert row["bytes_sent"] == size
        assert row["time_us"] == pytest.approx(transfer_us(size), rel=1e-4)


@pytest.mark.parametrize("collective", ["allgather", "alltoall", "gather", "scatter",
                                        "reduce_scatter_block"])
def test_built_ins_may_exceed_an_int_of_elements(collective: str) -> None:
    smpi, loggp = (rows("run", collective, "--algorithm", "all", "--ranks", 8, "--size", "4G",
                        *machine(engine)) for engine in ("smpi", "loggp"))
    assert any(row["status"] == "ok" for row in smpi)
    assert ([(row["status"], row.get("bytes_sent")) for row in smpi]
            == [(row["status"], row.get("bytes_sent")) for row in loggp])
