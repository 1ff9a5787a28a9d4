"""Runs tests/libraries/probe.c on an installed MPI library, on shared memory only.

Debian's Open MPI and MPICH are found by themselves. The newer libraries are optional, and named
by their installation prefix in the variables of PREFIXES.
"""
import os
import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from installed_mpi import ON_ONE_HOST, mpirun

SOURCES = Path(__file__).resolve().parents[1] / "libraries"
PREFIXES = {"openmpi-5.0": "COLLSIM_TEST_OPENMPI_5", "mpich-5.0": "COLLSIM_TEST_MPICH_5",
            "ucc-1.8": "COLLSIM_TEST_UCC"}

# Which integer arguments to print: the position of the first, and how many.
OPEN_MPI_ARGUMENTS = [(r"bcast_intra_(chain|knomial)", 6, 2),
                      (r"bcast_intra_(pipeline|split_bintree|bintree|binomial)", 6, 1),
                      (r"_reduce_intra_chain", 8, 2),
                      (r"_reduce_intra_(pipeline|binary|binomial|in_order)", 8, 1),
                      (r"ring_segmented", 7, 1), (r"_gather_intra_linear_sync", 9, 1)]
MPICH_ARGUMENTS = [(r"Allreduce_intra_(recexch|k_reduce|recursive_mul)", 6, 1),
                   (r"Allreduce_intra_tree|k_brucks", 7, 1), (r"Allgather_intra_recexch", 8, 1),
                   (r"Bcast_intra_(pipelined_)?tree", 6, 1), (r"Barrier_intra_(k_|recexch)", 1, 1)]


@dataclass(frozen=True)
class Call:
    collective: str
    count: int
    element_bytes: int = 8
    flags: str = "-"
    pretended_ranks: int = 0


@dataclass
class Seen:
    functions: list
    right: bool


class Installation:
    def __init__(self, library, folder):
        self.library, self.folder = library, folder
        self.is_mpich = library.startswith("mpich")
        self.prefix = os.environ.get(PREFIXES.get(library, ""))
        if platform.machine() != "x86_64":
            pytest.skip("the tracer knows only x86-64")
        if library in PREFIXES and not self.prefix:
            pytest.skip(f"set {PREFIXES[library]} to an installation prefix of {library}")
        if not shutil.which(self.program("mpicc")):
            pytest.skip(f"{library} is not installed")
        version = self.output(self.program("mpirun"), "--version")
        wanted = "5.0" if library.startswith("ucc") else library.split("-")[1]
        if f" {wanted}." not in version:
            pytest.skip(f"{self.program('mpirun')} is not version {wanted}")
        self.build()

    def program(self, name):
        if self.prefix:
            return f"{self.prefix}/bin/{name}"
        return f"{name}.{'mpich' if self.is_mpich else 'openmpi'}"

    @staticmethod
    def output(*command, env=None):
        return subprocess.run(command, env=env, check=True, text=True,
                              stdout=subprocess.PIPE).stdout

    def build(self):
        self.probe = self.folder / "probe"
        # Debian strips MPICH's shared library, but not its archive.
        link = ["-l:libmpich.a", "-l:libucp.so.0", "-l:libucs.so.0", "-lhwloc", "-lm"]
        self.output(self.program("mpicc"), "-O1", "-fPIE", "-pie", "-rdynamic", "-o", self.probe,
                    SOURCES / "probe.c", SOURCES / "tracer.c", "-Wl,--no-as-needed",
                    *([f"-Wl,-rpath,{self.prefix}/lib"] if self.prefix else link * self.is_mpich),
                    env={**os.environ, "OMPI_CC": "cc", "MPICH_CC": "cc"})
        loaded = dict(re.findall(r"(lib\w+)\.so\S* => (\S+)", self.output("ldd", self.probe)))
        if self.is_mpich:
            where = ("libmpi.so", loaded["libmpi"]) if self.prefix else ("-", self.probe)
            lines = self.symbols(*where, r"MPIR_[A-HR-S][a-z_]*_intra_[a-z_]*", MPICH_ARGUMENTS)
        elif self.library.startswith("ucc"):
            path = Path(loaded["libucc"]).parent / "ucc" / "libucc_tl_ucp.so"
            lines = self.symbols("libucc_tl_ucp.so", path,
                                 r"ucc_tl_ucp_(all|b|gather|reduce|scatter)\w*_init(_r)?",
                                 [(r"_init_r", 3, 1)], "-D")
            lines += self.symbols("libucp.so", loaded["libucp"], "ucp_tag_send_nbx", [], "-D")
        else:
            lines = self.symbols("libmpi.so", loaded["libmpi"],
                                 r"ompi_coll_base_\w*(_intra_(?!generic)|block_basic_linear)\w*",
                                 OPEN_MPI_ARGUMENTS, "-D")
        (self.folder / "symbols").write_text("".join(lines))

    def compile(self, source):
        program = self.folder / Path(source).stem
        if not program.exists():
            self.output(self.program("mpicc"), "-O1", "-o", program, SOURCES / source,
                        *([f"-Wl,-rpath,{self.prefix}/lib"] if self.prefix else []),
                        env={**os.environ, "OMPI_CC": "cc", "MPICH_CC": "cc"})
        return program

    def symbols(self, short_name, path, pattern, arguments, *options):
        table = self.output("nm", "--defined-only", *options, path)
        found = {match[1]: match[2]
                 for match in re.finditer(rf"^(\w+) [Tt] ({pattern})$", table, re.M)}
        lines = []
        for address, name in found.items():
            first, count = next(((f, c) for p, f, c in arguments if re.search(p, name)), (0, 0))
            lines.append(f"{short_name} {address} {name} {first} {count}\n")
        return lines

    def launch(self, ranks, calls, flags):
        listing = self.folder / "calls"
        listing.write_text("".join(
            f"{c.collective} {c.count} {c.element_bytes} {c.flags} {c.pretended_ranks}\n"
            for c in calls))
        return self.run(ranks, flags, self.probe, self.folder / "symbols", listing)

    def run(self, ranks, flags, *program):
        """`flags` are the words that `collsim export` printed."""
        env = {**os.environ, "UCX_TLS": "self,sm", "UCC_TLS": "ucp,self",
               "UCC_LOG_FILE": "stderr",
               "MPIR_CVAR_CH4_NETMOD": "ucx"}
        if self.is_mpich:
            command = ["env", *flags, self.program("mpirun"), *ON_ONE_HOST["mpich"]]
        elif self.prefix:
            command = [self.program("mpirun"), *ON_ONE_HOST["openmpi"], *flags]
        else:
            command = [*mpirun("openmpi"), *flags]
        return subprocess.run(["timeout", "120", *command, "-np", str(ranks), *program],
                              env=env, text=True, capture_output=True, stdin=subprocess.DEVNULL)

    def observe(self, ranks, calls, flags):
        done = self.launch(ranks, calls, flags)
        lines = re.findall(r"^CALL(.*) => (ok|WRONG)$", done.stdout, re.M)
        assert done.returncode == 0 and len(lines) == len(calls), (
            done.returncode, re.sub(r"^CALL.* => ok\n", "", done.stdout, flags=re.M), done.stderr)
        self.messages = re.sub(r"^CALL.*\n", "", done.stdout, flags=re.M) + done.stderr
        return [Seen(functions.split(), verdict == "ok") for functions, verdict in lines]
