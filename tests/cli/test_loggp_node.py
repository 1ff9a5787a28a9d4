"""The node in LogGP models: written by hand, with times derived by hand, and fitted."""
import json
from pathlib import Path
from typing import Any

import pytest

from harness import collsim, refusal, rows

MB = 1000000


def link(kind: str, latency_ns: int, handshake_ns: int, ns_per_byte: float) -> dict[str, Any]:
    return {"link": kind, "handshake_ns": handshake_ns, "segments": [
        {"L_ns": latency_ns, "g_ns": 0, "G_ns_per_byte": ns_per_byte, "o_send_ns": 0,
         "o_receive_ns": 0}]}


def bcast(node: Any, ranks: int, size: int, ppn: int = 1, kind: str = "shared") -> list[Any]:
    Path("m.json").write_text(json.dumps({
        "format": "collsim-loggp", "format_version": 1, "eager_limit": 9999, "node": node,
        "inter_node": link(kind, 2000, 3000, 1), "intra_node": link("unlimited", 100, 100, 0.5)}))
    return ["run", "bcast", "--algorithm", "basic_linear", "--model", "m.json", "--type", "char",
            "--ranks", ranks, "--size", size, "--ppn", ppn]


def time_us(arguments: list[Any]) -> float:
    return float(rows(*arguments)[0]["time_us"])


NARROW_FLOWS = {"flow_limit_bytes_per_second": 1e9, "port_bytes_per_second": 2.5e9}


@pytest.mark.parametrize("node, kind, messages, transfers", [
    ({}, "shared", 4, 4),
    ({"ports": 2}, "shared", 1, 1),
    ({"ports": 2}, "shared", 2, 1),
    ({"ports": 2}, "shared", 5, 2.5),
    (NARROW_FLOWS, "shared", 2, 1),
    (NARROW_FLOWS, "shared", 5, 2),
    # One message is striped over both ports, and so fills the card.
    ({"ports": 2, "flow_limit_bytes_per_second": 1e9, "port_bytes_per_second": 5e8},
     "shared", 3, 3),
    # A message starts every half transfer.
    ({"ports": 2}, "serial", 5, 3),
])
def test_the_card_carries_more_than_one_message(node: Any, kind: str, messages: int,
                                                transfers: float) -> None:
    assert time_us(bcast(node, messages + 1, MB, kind=kind)) == pytest.approx(
        2 * 3 + 2 + transfers * 1000, abs=0.01)


@pytest.mark.parametrize("size, ppn, expected", [
    (9999, 1, 2 + 9.998),
    (10000, 1, 7 + 2 * 3 + 2 + 9.999 + 7),
    (998, 2, 1 + 0.1 + 0.499),
    (1000, 2, 1 + 3 * 0.1 + 0.5),
])
def test_each_protocol_has_its_limit_and_its_costs(size: int, ppn: int, expected: float) -> None:
    node = {"rendezvous_overhead_ns": 7000, "intra_eager_limit_bytes": 1000,
            "intra_send_overhead_ns": 1000}
    assert time_us(bcast(node, 2, size, ppn)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("node, message", [
    ([], '"node"'),
    ({"socket": 2}, "socket"),
    ({"ports": 0}, "ports"),
    ({"ports": 1.5}, "ports"),
    ({"cores": -1}, "cores"),
    ({"rendezvous_overhead_ns": "1us"}, "rendezvous_overhead_ns"),
    ({"flow_limit_bytes_per_second": 1e9}, "port_bytes_per_second"),
])
def test_a_bad_node_is_named(node: Any, message: str) -> None:
    said = refusal(*bcast(node, 2, 8))
    assert "m.json" in said and message in said


def test_fit_carries_the_node() -> None:
    collsim("platform", "crossbar", "--hosts", 5, "--cores", 8, "--sockets", 2, "--ports", 2,
            "--bandwidth", "10GBps", "--flow-limit", "8GBps", "--latency", "1us",
            "--message-rate", "2e6", "--rendezvous-overhead", "1us", "-o", "p.xml")
    residuals = rows("fit", "--platform", "p.xml", "-o", "m.json")
    assert {row["ppn"] for row in residuals} == {1, 4, 8}
    assert max(abs(row["error_percent"]) for row in residuals) < 1
    model = json.loads(Path("m.json").read_text())
    assert model["node"].items() >= {"cores": 8, "sockets": 2, "ports": 2,
                                     "port_bytes_per_second": 1e10}.items()
    between, within = model["inter_node"], model["intra_node"]
    assert (between["handshake_ns"], within["handshake_ns"]) == pytest.approx((2000, 200))
    # Neither the rendezvous overhead nor the cache is in a segment: the node adds them.
    assert [each["segments"][-1][key] for each in (between, within)
            for key in ("G_ns_per_byte", "o_send_ns")] == pytest.approx([0.125, 200, 0.1, 100])
