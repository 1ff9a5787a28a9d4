"""The check command on the built-in algorithms."""
import random
from xml.etree import ElementTree

import pytest
from harness import ROOT, collsim, refusal, rows

EXAMPLE = ROOT / "examples" / "checker" / "allreduce.c"


def test_whole_catalogue_passes():
    checked = rows("check", "--ranks", "1..8,12,13,17", "--strict")
    assert ({(row["collective"], row["algorithm"]) for row in checked if row["cases"] > 0} ==
            {(row["collective"], row["algorithm"]) for row in rows("list")})


def test_whole_catalogue_passes_with_huge_counts():
    checked = rows("check", "--ranks", "2,3", "--count", 2000000011, "--default-parameters",
                   "--ppn", 2, "--type", "double", "--strict")
    assert all(row["cases"] > 0 for row in checked)


def test_widened_segments_are_said():
    call = ["check", "bcast", "--algorithm", "han", "--ranks", 2, "--default-parameters"]
    assert "a larger one is checked" in collsim(*call, "--size", "1G").stderr
    assert "a larger one" not in collsim(*call, "--size", "1M").stderr


def test_engines_agree_on_random_cases():
    generator = random.Random(4)
    for collective in sorted({row["collective"] for row in rows("list")}):
        ranks = generator.randint(3, 11)
        options = ["check", collective, "--ranks", ranks, "--count", generator.randint(1, 30),
                   "--root", generator.randrange(ranks), "--ppn", generator.randint(1, 3),
                   "--type", generator.choice(["char", "float", "long", "padded", "shifted"]),
                   "--in-place", generator.choice(["yes", "no"]), "--placement", "cyclic",
                   "--blocks", "uneven", "--default-parameters", "--plain", "--strict"]
        symbolic, smpi = (
            [(row["algorithm"], row["status"], row["cases"])
             for row in rows(*options, "--engine", engine)] for engine in ["symbolic", "smpi"])
        assert symbolic == smpi


def test_sweep_varies_parameters_unless_they_are_given():
    varied, given = rows("check", "bcast", "--algorithm", "knomial,knomial:radix=3", "--ranks", 12)
    assert "parameter settings" in varied["covered"] and "roots up to 11" in varied["covered"]
    assert "parameter settings" not in given["covered"]


def test_restrictions_rule_cases_out():
    [row] = rows("check", "allreduce", "--algorithm", "ring", "--op", "noncommutative")
    assert row["cases"] == 0 and row["not_applicable"] > 0


def test_output_does_not_depend_on_jobs():
    command = ["check", "allreduce", "--load", EXAMPLE, "--algorithm", "first_try,ring", "--ranks",
               "1..12"]
    assert len({collsim(*command, "--jobs", jobs, status=1).stdout for jobs in (1, 3)}) == 1


def test_junit(tmp_path):
    odd = tmp_path / "a<&\">b.c"
    odd.write_text(EXAMPLE.read_text())
    collsim("check", "allreduce", "--load", odd, "--algorithm", "first_try,second_try", "--ranks",
            2, "--junit", "out.xml", status=1)
    suite = ElementTree.parse("out.xml").find("testsuite")
    failed, passed = suite.findall("testcase")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert failed.find("failure").get("type") == "deadlock"
    assert odd.name in failed.find("failure").text and passed.find("failure") is None


@pytest.mark.parametrize("arguments, cause", [
    ("allreduce --algorithm rign", "ring"),
    ("--algorithm nothing", "nothing"),
    ("allreduce --op product", "product"),
    ("allreduce --engine loggp", "loggp"),
    ("allreduce --ranks 0", "--ranks"),
    ("allreduce --count 3G", "--count"),
    ("bcast --ranks 4 --root 4", "--root"),
    ("allreduce --count 2000000011 --engine smpi", "symbolic"),
    ("allreduce --junit missing/out.xml", "missing"),
])
def test_bad_input(arguments, cause):
    assert cause in refusal("check", *arguments.split())
