"""The build refuses a cycle among folders, and an include that a folder's links do not allow."""
import subprocess
from pathlib import Path

import pytest

from harness import ROOT

FOLDERS = """add_folder(src/low)
add_folder(src/middle USES src/low)
add_folder(src/beside USES src/low)
add_folder(src/high USES src/middle)
"""


def check(root: Path, folders: str, file: str, line: str) -> subprocess.CompletedProcess[str]:
    for folder in ("low", "middle", "beside", "high"):
        (root / "src" / folder).mkdir(parents=True)
        (root / "src" / folder / "code.c").write_text(f'#include "src/{folder}/code.h"\n')
    (root / file).write_text(line + "\n")
    (root / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.24)\nproject(layers C)\n"
        f'include("{ROOT}/scripts/folders.cmake")\n{folders}check_includes(src)\n')
    return subprocess.run("cmake -B build && cmake --build build --target includes", shell=True,
                          cwd=root, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_includes_may_go_down_any_number_of_folders(tmp_path: Path) -> None:
    done = check(tmp_path, FOLDERS, "src/high/more.c", '#include "src/low/code.h"')
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("file, line, complaint", [
    ("src/low/code.h", '#include "src/middle/code.h"', "src/low does not use src/middle"),
    ("src/high/code.c", "#  include <src/beside/code.h>", "src/high does not use src/beside"),
    ("src/low/code.c", '#include "../high/code.h"', "src/low does not use ../high"),
    ("src/loose.c", "", "src/loose.c is in no library")])
def test_other_includes_fail(tmp_path: Path, file: str, line: str, complaint: str) -> None:
    done = check(tmp_path, FOLDERS, file, line)
    assert done.returncode != 0 and complaint in done.stdout


def test_a_cycle_cannot_be_declared(tmp_path: Path) -> None:
    done = check(tmp_path, FOLDERS.replace("low)", "low USES src/high)", 1), "src/low/code.h", "")
    assert done.returncode != 0 and "src/low uses src/high, which is not below it" in done.stdout
