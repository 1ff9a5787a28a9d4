"""Library names as people write them, and JSON rules as Open MPI's parser takes them."""
from pathlib import Path

import pytest
from export_tables import Export, row, write_table
from harness import ROOT, collsim, refusal, rows

MODEL = ["--model", ROOT / "examples/textbook-loggp.json", "--jobs", 1]


@pytest.mark.parametrize("typed, name", [
    ("openmpi-4.1.4", "openmpi-4.1"), ("Open MPI 4.1", "openmpi-4.1"),
    ("ompi-5.0.3", "openmpi-5.0"), ("OpenMPI/4.1.5-GCC-12.3.0", "openmpi-4.1"),
    ("openmpi@5.0.10", "openmpi-5.0"), ("Open MPI v6.0.0rc1", "openmpi-6.0"),
    ("open-mpi-5.0.x", "openmpi-5.0"), ("mpich-4.0.2", "mpich-4.0"), ("MPICH 5.0b1", "mpich-5.0"),
    ("ucc1.8.0", "ucc-1.8")])
def test_a_release_names_its_series(typed, name):
    assert rows("list", "bcast", "--library", typed)[0]["library"] == name


@pytest.mark.parametrize("typed", ["openmpi-4.0.5", "openmpi-4.10", "mpich-3.4.3", "mvapich-4.0",
                                   "openmpi", "ucc-5.0", b"\xff".decode(errors="surrogateescape")])
def test_another_series_is_refused(typed):
    assert "unknown library" in refusal("list", "--library", typed, errors="replace")


def test_every_command_takes_a_release():
    call = [*MODEL, "--ranks", 4, "--size", 8]
    collsim("tune", "bcast", "--library", "Open MPI 4.1.4", *call, "-o", "t.json")
    assert "tuned for" not in Export("t.json", "ompi-4.1.6").notes
    by_hand = write_table([row("bcast", 4, 4, {0: "default"})], library="openmpi-4.1.4")
    assert "tuned for" not in Export(by_hand, "openmpi-4.1").notes
    assert rows("audit", "bcast", "--library", "mpich-4.0.2", *call)[0]["library"] == "mpich-4.0"
    assert rows("run", "bcast", "--algorithm", "default:ompi-5.0.3", *call)[0]["time_us"] > 0


def document(rule='{"alg": 3}', block="", top=""):
    return '{%s"collectives": {"bcast": [{%s"rules": [%s]}]}}' % (top, block, rule)


# By default, 800 bytes on 4 ranks go by binary_tree.
@pytest.mark.parametrize("text, finding, runs", [
    ('{"collectives": {"bcast": [{"rules": [{"alg": 3,},],},],},}', None, "pipeline"),
    ("\ufeff" + document(), None, "pipeline"),
    (document(top='"note": "a\tb\nc \\q ,] \udce9", "note": [1.5e3, null, true],'), None,
     "pipeline"),
    (document('{"\\u0061lg": "0x3"}'), None, "pipeline"),
    (document('{"alg": "PIPELINE", "msg_size_max": -1}'), None, "pipeline"),
    (document('{"alg": "0"}, {"alg": 3}'), None, "binary_tree"),
    (document(block='"comm_size_min": -1,'), None, "pipeline"),
    (document('{"alg": 3, "alg": 6}'), "misread", "pipeline"),
    ('{"collectives": {"bcast": [], "bcast": [{"rules": [{"alg": 3}]}]}}', "misread", "pipeline"),
    (document('{}, {"alg": 3}'), "misread", "binary_tree"),
    (document(block='"comm_size_max": 4294967298,'), "misread", "binary_tree"),
    (document(block='"comm_rank_distribution": "nodes",'), "misread", "pipeline"),
    *((text, "dropped", "binary_tree") for text in [
        document('{"alg": 3,,}'), document(',{"alg": 3}'), document('{"alg": 3} {"alg": 3}'),
        document("{'alg': 3}"), document('{"alg": 3 /* fast */}'), document('{"alg": 03}'),
        document('{"alg": 3, "seg_size": 1e3}'), document('{"alg": 3, "reqs": "4"}'),
        document() + ",", document()[:-1], '{"a": "\\', '{"a": ' + "[" * 99999])],
    ids=lambda value: ascii(value)[:60])
def test_json_rules(text, finding, runs):
    Path("rules").write_bytes(text.encode(errors="surrogateescape"))
    scope = ["audit", "bcast", "--library", "openmpi-6.0", "--rules", "rules"]
    assert (finding or "no mistakes") in collsim(*scope, status=1 if finding else 0).stderr
    [cell] = rows(*scope, *MODEL, "--ranks", 4, "--size", 800, status=None)
    assert cell["algorithm"] == runs
