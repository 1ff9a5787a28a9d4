"""A file of known findings keeps a check green until something new appears."""
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import collsim, refusal, rows

BCAST = """#include <mpi.h>
#include <stdlib.h>
%s
int mine(void *b, int n, MPI_Datatype t, int root, MPI_Comm c)
{
    int p;
    MPI_Comm_size(c, &p);
    if (%s)
        return MPI_SUCCESS;
    %s;
    return MPI_Bcast(b, n, t, root, c);
}
"""
CHECK = ["check", "bcast", "--load", "mine.c", "--ranks", "1..4", "--count", "1,2,3",
         "--layouts", "same"]
SKIPS, LEAKS = "p == 3 && n == 2", "if (p == 2) (void)malloc(8)"


def write(above="", skips=SKIPS, then=LEAKS):
    Path("mine.c").write_text(BCAST % (above, skips, then))


@pytest.fixture
def known():
    write()
    collsim(*CHECK, status=1)
    collsim(*CHECK, "--write-known", "known.json")
    return [*CHECK, "--known", "known.json", "--junit", "junit.xml"]


def junit():
    suite = ElementTree.parse("junit.xml").find("testsuite")
    return int(suite.get("failures")), int(suite.get("skipped"))


def test_known_findings_survive_moved_lines(known):
    write(above="\n\n/* A comment. */\n", then="  if (p == 2)  (void) malloc(8)")
    [row] = rows(*known)
    assert row["status"] == "known" and all(fault["known"] for fault in row["faults"])
    assert row["no_longer_found"] == [] and junit() == (0, 1)


@pytest.mark.parametrize("change, kind", [
    ({"then": LEAKS + ";\n if (p == 4) abort()"}, "crash"),
    ({"then": "if (p == 2) (void)calloc(3, 8)"}, "leak"),
    ({"skips": SKIPS + " || p == 4"}, "wrong-result"),
    ({"skips": "p == 3 && n >= 2"}, "wrong-result")])
def test_something_new_fails(known, change, kind):
    write(**change)
    [row] = rows(*known, status=1)
    new = {fault["kind"] for fault in row["faults"] if not fault["known"]}
    assert kind in new and any(fault["known"] for fault in row["faults"])
    assert junit() == (1, 0)
    assert ElementTree.parse("junit.xml").find(".//failure").get("type") in new


def test_a_mended_finding_is_named(known):
    write(then="")
    assert "the known leak no longer occurs" in collsim(*known).stdout
    write(skips="0", then="")
    assert rows(*known)[0]["status"] == "pass" and junit() == (0, 0)


def test_writing_keeps_comments_and_other_algorithms(known):
    document = json.loads(Path("known.json").read_text())
    other = {"collective": "bcast", "algorithm": "other", "kind": "leak"}
    for entry in document["findings"]:
        entry["comment"] = "issue 4"
    document["findings"].append(other)
    Path("known.json").write_text(json.dumps(document))
    write(skips="0")
    collsim(*CHECK, "--write-known", "known.json")
    kept, leak = json.loads(Path("known.json").read_text())["findings"]
    assert kept == other and (leak["kind"], leak["comment"]) == ("leak", "issue 4")


def test_a_bad_file_is_refused_and_kept():
    write()
    assert "absent.json" in refusal(*CHECK, "--known", "absent.json")
    text = (Path(__file__).parents[1] / "fuzz/cases/known/bad-kind").read_text()
    Path("bad.json").write_text(text)
    for option in ["--known", "--write-known"]:
        assert "finding 1" in refusal(*CHECK, option, "bad.json")
    assert Path("bad.json").read_text() == text
