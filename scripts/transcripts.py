#!/usr/bin/python3
"""Runs the commands of a page's `console` blocks, and holds their output against what is shown.

Usage: transcripts.py PAGE...    writes the real output wherever a page shows another

A page's commands run in order, in an empty folder with a link to examples/. What is shown is a
command's standard output on a terminal; a line of three dots stands for any lines. A command must
succeed, unless the next is `echo $?`. COLLSIM names the program; the default is build/collsim.
"""
import os
import pty
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^```console\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SHOW_STATUS = "echo $?"


class Step(NamedTuple):
    command: str
    shown: str
    span: tuple[int, int]  # of `shown` in the page


def steps(text: str) -> list[Step]:
    return [Step(found[1], found[2], found.span(2)) for block in BLOCK.finditer(text)
            for found in COMMAND.finditer(text, *block.span(1))]


def agrees(shown: str, output: str) -> bool:
    lines = ["(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n"
             for line in shown.splitlines()]
    return re.fullmatch("".join(lines), output) is not None


def run_on_terminal(command: str, folder: Path) -> tuple[int, str, str]:
    """The exit status, the standard output and the standard error."""
    programs = Path(os.environ.get("COLLSIM", ROOT / "build" / "collsim")).parent
    env = {**os.environ, "PATH": f"{programs}:{os.environ['PATH']}"}
    screen, terminal = pty.openpty()
    with tempfile.TemporaryFile("w+") as errors, open(screen, "rb", buffering=0) as reader:
        process = subprocess.Popen(["bash", "-o", "pipefail", "-c", command], cwd=folder, env=env,
                                   stdin=subprocess.DEVNULL, stdout=terminal, stderr=errors)
        os.close(terminal)
        output = b""
        with suppress(OSError):  # how a terminal says that its last writer is gone
            while piece := reader.read(65536):
                output += piece
        status = process.wait()
        errors.seek(0)
        lines = output.decode().replace(f"{folder}/", "").splitlines()
        return status, "".join(line.rstrip() + "\n" for line in lines), errors.read()


def differences(text: str, folder: Path) -> Iterator[tuple[Step, str]]:
    """Each step whose output is not what the page shows, with that output."""
    (folder / "examples").symlink_to(ROOT / "examples")
    all_steps, status = steps(text), 0
    for step, following in zip(all_steps, [step.command for step in all_steps[1:]] + [""]):
        if step.command == SHOW_STATUS:
            output = f"{status}\n"
        else:
            status, output, errors = run_on_terminal(step.command, folder)
            if status != 0 and following != SHOW_STATUS:
                raise RuntimeError(f"{step.command}\nexited with {status}:\n{output}{errors}")
        if not agrees(step.shown, output):
            yield step, output


def update(page: Path) -> None:
    text = page.read_text()
    with tempfile.TemporaryDirectory() as folder:
        found = list(differences(text, Path(folder)))
    for step, output in reversed(found):
        text = text[:step.span[0]] + output + text[step.span[1]:]
    page.write_text(text)
    print(f"{page}: {len(found)} outputs written")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[1:]:
        update(Path(name))
