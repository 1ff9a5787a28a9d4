"""The cache never answers for loaded code whose inputs have changed."""
import os
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, collsim, rows

SOURCE = """
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
%s
int repeats(void *b, int n, MPI_Datatype t, int root, MPI_Comm c)
{
    int me;
    MPI_Comm_rank(c, &me);
    fputs("running\\n", stderr);
    for (int i = 0; i < rounds(); i++)
        me ? MPI_Recv(b, n, t, 0, 0, c, MPI_STATUS_IGNORE) : MPI_Send(b, n, t, 1, 0, c);
    return MPI_SUCCESS;
}
"""
RUN = ["run", "bcast", "--load", "mine.c", "--algorithm", "repeats", "--ranks", "2", "--size", "8"]
LOGGP = ["--model", str(ROOT / "examples" / "textbook-loggp.json")]


def compile_c(text: str, *flags: str) -> None:
    subprocess.run(["cc", "-fPIC", "-xc", "-", *flags], input=text, text=True, check=True)


def provide(way: str, rounds: int) -> tuple[str, str]:
    """Puts the number where `way` says. Returns the code that gets it, and its flags."""
    definition, here = f"int rounds(void) {{ return {rounds}; }}", Path.cwd()
    linking = [f"-L{here}", f"-Wl,-rpath,{here}"]
    if way == "environment":
        return 'static int rounds(void) { return atoi(getenv("ROUNDS")); }', ""
    if way == "file":
        Path("rounds").write_text(str(rounds))
        return """static int rounds(void)
                  { FILE *f = fopen("rounds", "r"); int n = fgetc(f) - '0'; fclose(f); return n; }
               """, ""
    if way == "header":
        Path("rounds.h").write_text(definition)
        return '#include "rounds.h"', ""
    if way == "static":
        compile_c(definition, "-c", "-o", "rounds.o")
        subprocess.run(["ar", "rc", "librounds.a", "rounds.o"], check=True)
    elif way == "shared":
        compile_c(definition, "-shared", "-o", "librounds.so")
    else:
        compile_c(f"int inner(void) {{ return {rounds}; }}", "-shared", "-o", "libinner.so")
        compile_c("int inner(void); int rounds(void) { return inner(); }", "-shared", "-o",
                  "librounds.so", *linking, "-linner")
    return "int rounds(void);", " ".join([*linking, "-lrounds"])


@pytest.mark.parametrize("way, machine", [
    *((way, LOGGP) for way in ["environment", "file", "header", "static", "shared", "indirect"]),
    ("environment", ["--platform", "ethernet-10g"])])
def test_a_changed_input_is_seen(way: str, machine: list[str]) -> None:
    for rounds in (2, 5):
        code, flags = provide(way, rounds)
        Path("mine.c").write_text(SOURCE % code)
        [row] = rows(*RUN, *machine, f"--cflags={flags}", env={**os.environ, "ROUNDS": str(rounds)})
        assert row["messages"] == rounds


@pytest.mark.parametrize("machine", [LOGGP, ["--platform", "ethernet-10g"]])
def test_self_contained_code_is_cached(machine: list[str]) -> None:
    Path("mine.c").write_text(SOURCE % provide("header", 3)[0])
    assert "running" in collsim(*RUN, *machine).stderr
    assert "running" not in collsim(*RUN, *machine).stderr


def test_the_user_learns_why_code_is_not_cached() -> None:
    Path("mine.c").write_text(SOURCE % provide("environment", 1)[0])
    assert "not cached, as it uses getenv" in collsim(
        *RUN, *LOGGP, env={**os.environ, "ROUNDS": "1"}).stderr
