"""Platform files as people write them: all that SimGrid takes, and a word on what has no effect."""
from pathlib import Path

import pytest

from harness import collsim, refusal, rows, write_cluster

PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<config></config>
<zone id="site" routing="Full">
  <host id="a" speed="1Gf"/>
  <host id="b" speed="1Gf"></host>
  <link id="wire" bandwidth="1GBps"
        latency="3us"></link>
  <route src="a" dst="b"><link_ctn id="wire"/></route>
</zone>
</platform>
"""
PING = ["run", "bcast", "--algorithm", "basic_linear", "--ranks", 2, "--size", 1000000,
        "--send-overhead", 0, "--receive-overhead", 0, "--platform", "p.xml"]
PING_US = 3 + 1000.016  # the latency, then the size and 16 bytes at 1 GB/s


def write(old: str, new: str) -> None:
    assert old in PLATFORM
    Path("p.xml").write_bytes(PLATFORM.replace(old, new).encode("latin-1"))


def prop(key: str, value: str = "1") -> str:
    return f'<prop id="{key}" value="{value}"/>'


@pytest.mark.parametrize("old, new", [
    ('" speed', '"speed'),
    ("<host id", "<hostid"),
    ("<config>", "<!-- mpirun --map-by node <!-- ---- --><config>"),
    ("<config>", "<!-- caf\xe9 --><config>"),
    ("<config>", "\f<? note ?><?xml again?><config>"),
    (' latency', ' <!-- "measured" > --> latency'),
    ('"a"', '"caf\xe9"'),
    ('"a"', '"caf\xc3\xa9"'),
    ("<?xml", "<!-- licence -->\n<?xml"),
    ("version='1.0'", "version='2.0' encoding='UTF-16'"),
    ("<route", '<link id="spare" bandwidth="0Bps" latency="0"/><route'),
])
def test_what_simgrid_takes_is_taken(old: str, new: str) -> None:
    write(old, new)
    assert rows(*PING)[0]["time_us"] == pytest.approx(PING_US)


@pytest.mark.parametrize("old, new, words", [
    ('"1GBps"', '"0Bps"', ["p.xml:8:", "wire", "100Gbps"]),
    ('"3us"', '"-3us"', ["p.xml:9:", "zero or more"]),
    ('<route src="a" dst', '<!-- a\n-- b --><route src="a"dst=', ["p.xml:11:", "malformed"]),
    ('<route src', '<route source', ["line 10", "source"]),
    ("</config>", prop("smpi/running_power") + "</config>", ["p.xml:4:", "smpi/host-speed"]),
    ("</config>", prop("network/TCP_gamma") + "</config>", ["p.xml:4:", "network/TCP-gamma"]),
    ("</config>", prop("network/sender_gap") + "</config>", ["p.xml:4:", "remove it"]),
    ("</config>", prop("smpi/test", "soon") + "</config>", ["p.xml:4:", "smpi/test"]),
    ("</config>", prop("smpi/os", "soon") + "</config>", ["p.xml:4:", "smpi/os"]),
    ("</config>", prop("network/loopback-bw", "0") + "</config>", ["p.xml:4:", "zero bandwidth"]),
    ("</config>", prop("collsim/copy-rate") + "</config>", ["p.xml:4:", "belongs in a zone"]),
    ("</host>", prop("collsim/copy_rate") + "</host>", ["p.xml:7:", "mean collsim/copy-rate"]),
    ("</host>", prop("collsim/send-queue", "maybe") + "</host>", ["p.xml:7:", "neither yes"]),
])
def test_a_fault_gets_its_line_and_a_remedy(old: str, new: str, words: list[str]) -> None:
    write(old, new)
    message = refusal(*PING[:8], *PING[-2:])
    assert all(word in message for word in words), message


@pytest.mark.parametrize("attributes, ppn", [
    ('bb_bw="0Bps" bb_lat="1us"', 1), ('loopback_bw="0Bps" loopback_lat="1us"', 2)])
def test_a_clusters_other_links_need_bandwidth(attributes: str, ppn: int) -> None:
    write_cluster("p.xml", attributes=attributes)
    assert "p.xml:6: cluster 'c' has " + attributes.split()[0] in refusal(*PING, "--ppn", ppn)


def test_a_backbone_of_zeros_is_no_backbone() -> None:
    write_cluster("p.xml", attributes='bb_bw="0Bps" bb_lat="0s"')
    assert rows(*PING)[0]["time_us"] == pytest.approx(1 + 1000016 / 12500)


@pytest.mark.parametrize("setting, remedy", [
    ("smpi/running-power=1", "smpi/host-speed"), ("smpi/host-sped=1", "smpi/host-speed"),
    ("collsim/send_queue=yes", "collsim/send-queue")])
def test_a_bad_key_in_an_option_gets_a_remedy(setting: str, remedy: str) -> None:
    write("", "")
    message = refusal(*PING, "--cfg", setting)
    assert "--cfg" in message and remedy in message


@pytest.mark.parametrize("old, key, words", [
    ('  <host id="a"', "smpi/os", "p.xml:6: smpi/os is ignored in a <zone>"),
    ("</host>", "network/model", "p.xml:7: network/model is ignored in a <host>"),
    ("</link>", "collsim/copy-rate", "p.xml:9: collsim/copy-rate is ignored in a <link>"),
    ("</host>", "colsim/copy-rate", "did you mean collsim/copy-rate"),
    ("</host>", "reduce_rate", "did you mean collsim/reduce-rate"),
    ("</host>", "collsim/fresh-memory-rate", "holds for the whole machine"),
])
def test_a_misplaced_property_is_noted(old: str, key: str, words: str) -> None:
    write(old, prop(key, "1GBps") + old)
    assert words in collsim(*PING).stderr
    assert rows(*PING)[0]["time_us"] == pytest.approx(PING_US)


def test_a_users_own_property_is_not_noted() -> None:
    write("</host>", prop("wattage_off") + prop("plugin/dvfs/governor") + "</host>")
    assert "note" not in collsim(*PING).stderr


def test_the_note_outlives_a_fit_and_its_cache() -> None:
    write_cluster("p.xml", hosts=2, properties={"smpi/os": "0:1:0"})
    for _ in range(2):
        assert "smpi/os is ignored in a <cluster>" in collsim(*PING, "--engine", "loggp").stderr


def test_a_radical_is_read_as_simgrid_reads_it() -> None:
    text = write_cluster(Path("p.xml")).read_text()
    Path("p.xml").write_text(text.replace("0-63", "0-1,9-8,4..7"))
    assert "takes '4..7' in the radical for 1 hosts" in collsim(*PING).stderr
    assert "has 3" in refusal(*PING, "--ranks", 4)
