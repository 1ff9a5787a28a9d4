"""Writes the man page from collsim's own help. Usage: man_page.py COLLSIM OUTPUT"""
import re
import subprocess
import sys
from pathlib import Path

CLOSING = r""".SH LISTS
Values are separated by commas.
\fIA\fR..\fIB\fR is every integer for \fB\-\-ranks\fR, \fB\-\-nodes\fR,
\fB\-\-ppn\fR and \fB\-\-count\fR,
and doubles from \fIA\fR to \fIB\fR for \fB\-\-size\fR.
K, M and G are powers of 1024.
.SH ENGINES
.TP
.B smpi
SimGrid's SMPI: the reference, and the default.
.TP
.B flow
The same platforms and contention, far faster, and with skew, noise and degraded parts.
An option that only it has selects it.
.TP
.B loggp
A model without a platform, and so without contention.
.SH EXIT STATUS
0 success; 1 a fault or a regression was found; 2 bad usage or input; 3 a simulation failed.
.SH ENVIRONMENT
.TP
.B XDG_CACHE_HOME
Results, fitted models and compiled files are kept in its folder \fIcollsim\fR.
.SH SEE ALSO
The manual, in \fIshare/doc/collsim\fR under the installation's prefix.
"""


def escape(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-").replace("…", "...")


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], capture_output=True, encoding="utf-8",
                          check=True).stdout


def command_section(program: str, command: str) -> list[str]:
    usage, summary, *rest = ask(program, command, "--help").split("\n\n")
    options, example = "\n".join(rest).split("Example:\n")
    lines = [".SS " + command, ".B " + escape(usage.splitlines()[1].strip()), ".PP",
             escape(summary + ".")]
    for option, meaning in re.findall(r"^  ((?:-[^h], )?--\S+) +(.*)$", options, re.MULTILINE):
        lines += [".TP", ".B " + escape(option), escape(meaning)]
    return lines + [".PP", "Example:", ".IP", escape(example.strip())]


def main(program: str, output: str) -> None:
    commands = re.findall(r"^  (\w+) ", ask(program, "--help"), re.MULTILINE)
    lines = [f'.TH COLLSIM 1 "" "{ask(program, "--version").strip()}"', ".SH NAME",
             r"collsim \- simulate, check and tune MPI collective algorithms", ".SH SYNOPSIS",
             r"\fBcollsim\fR \fICOMMAND\fR [\fIOPTION\fR...]", ".SH COMMANDS"]
    for command in commands:
        lines += command_section(program, command)
    Path(output).write_text("\n".join(lines) + "\n" + CLOSING, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
