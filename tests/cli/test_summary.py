"""The closing summary of scripts/test, on small test files that are run as the real ones are."""
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import COLLSIM, ROOT

PASSES = "def test_passes():\n    pass\n"
FAILS = "def test_fails():\n    assert False\n"
SKIPS = """@pytest.mark.parametrize("n", range(3))
def test_skips(n):
    pytest.skip("no scheduler: install one")
"""


def run_tests(more="", **files):
    registered = Path(COLLSIM).parent / "tests" / "CTestTestfile.cmake"
    if not registered.exists():
        pytest.skip("collsim is not in a build folder")
    commands = "".join(line for line in registered.read_text().splitlines(keepends=True)
                       if "cli/test_summary" in line).replace(__file__, "test_summary.py")
    shutil.copy(ROOT / "setup.cfg", ".")
    shutil.copy(ROOT / "tests/cli/conftest.py", ".")
    for name, text in files.items():
        Path(f"test_{name}.py").write_text(f"import pytest\n{text}")
    Path("CTestTestfile.cmake").write_text(
        "".join(commands.replace("test_summary", f"test_{name}") for name in files) + more)
    done = subprocess.run([sys.executable, ROOT / "scripts/run_tests.py", "."], text=True,
                          capture_output=True, timeout=120)
    verdicts = dict(re.findall(r"cli/test_(\w+) \.+[ *]+(\w+)", done.stdout))
    return done.returncode, verdicts, done.stdout.split("\n\n")[-1].splitlines()


def test_skips_are_counted_with_their_reasons():
    assert run_tests(all=SKIPS, none=PASSES, some=PASSES + SKIPS,
                     module='pytest.skip("no MPI", allow_module_level=True)') == (
        0, {"all": "Skipped", "none": "Passed", "some": "Passed", "module": "Skipped"},
        ["Tests skipped: 7",
         "    3 in cli/test_all: no scheduler: install one",
         "    1 in cli/test_module: no MPI",
         "    3 in cli/test_some: no scheduler: install one"])


def test_a_failure_among_skips_still_fails():
    status, verdicts, summary = run_tests(mixed=FAILS + SKIPS)
    assert status != 0 and verdicts == {"mixed": "Failed"} and summary[0] == "Tests skipped: 3"


def test_a_skip_in_a_unit_test_is_counted():
    unit = 'add_test(unit/test_c echo "ok 1 /a/b # SKIP too little memory")'
    assert run_tests(unit)[2] == ["Tests skipped: 1", "    1 in unit/test_c: too little memory"]
