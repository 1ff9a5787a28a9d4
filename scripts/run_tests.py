#!/usr/bin/python3
"""Runs ctest in a build folder, and closes with how many tests were skipped and why.

To ctest a whole file is one test, so it does not see those that skip within a file.
"""
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

PYTEST_SKIP = re.compile(r"^SKIPPED \[(\d+)\] [^:]+(?::\d+)?: (.*)", re.M)
GLIB_SKIP = re.compile(r"^ok \d+ \S+ # SKIP ?(.*)", re.M)


def skipped_tests(report: Path) -> Counter[tuple[str, str]]:
    """Their number, by file and reason."""
    skipped: Counter[tuple[str, str]] = Counter()
    for file in ElementTree.parse(report).iter("testcase"):
        name, output = file.attrib["name"], file.findtext("system-out", "")
        for count, reason in PYTEST_SKIP.findall(output):
            skipped[name, reason] += int(count)
        skipped.update((name, reason) for reason in GLIB_SKIP.findall(output))
    return skipped


def main(build: str, *ctest_options: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        whole_output = str(1 << 26)
        status = subprocess.call([
            "ctest", "--test-dir", build, "--output-on-failure", "--no-tests=error",
            "--output-junit", str(report), "--test-output-size-passed", whole_output,
            "--test-output-size-failed", whole_output, *ctest_options])
        if not report.exists():
            return status
        skipped = skipped_tests(report)
    print(f"\nTests skipped: {sum(skipped.values())}")
    for (name, reason), count in sorted(skipped.items()):
        print(f"{count:5} in {name}: {reason}")
    return status


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: run_tests.py BUILD [CTEST-OPTION...]")
    sys.exit(main(*sys.argv[1:]))
