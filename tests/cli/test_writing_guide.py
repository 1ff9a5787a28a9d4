"""Makes the edits of docs/writing-an-algorithm.md in a copy of the sources, and uses the result."""
import csv
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import COLLSIM, ROOT, refusal
from installed_mpi import mpirun

BUILD = Path(COLLSIM).parent
PAGE = (ROOT / "docs/writing-an-algorithm.md").read_text()
EDIT = re.compile(r"(?:Create|before\s`([^`]+)`\sin)\s`([^`]+)`:\n\n```c\n(.*?)^```", re.S | re.M)
COMMANDS = "".join(re.findall(r"^```sh\n(.*?)^```", PAGE, re.S | re.M)).splitlines()

# The new collective comes last, so the others keep their numbers, and an object goes stale only if
# it holds one of the two lists or their length.
SEES_THE_LISTS = re.compile(r'COLL_N_COLLECTIVES|/(collectives|catalog)\.def"')


def is_stale(source):
    if source.name == "collective.h" and source.parent.name == "base":
        return False
    text = source.read_text()
    return bool(SEES_THE_LISTS.search(text)) or any(
        header in STALE_HEADERS for header in re.findall(r'#include "(.*)"', text))


STALE_HEADERS = set()
while more := {str(header.relative_to(ROOT)) for header in ROOT.glob("sim/**/*.h")
               if is_stale(header)} - STALE_HEADERS:
    STALE_HEADERS |= more


def link_command(target):
    if (BUILD / "build.ninja").exists():
        line = subprocess.check_output(["ninja", "-t", "commands", "-s", target], cwd=BUILD,
                                       text=True)
        return shlex.split(line.split("&&")[1]), BUILD
    [script] = BUILD.glob(f"**/CMakeFiles/{target}.dir/link.txt")
    return shlex.split(script.read_text()), script.parents[2]


def rebuild(target, tree, new_sources):
    """Links `target` again, with fresh objects before the stale ones, which then lose."""
    link, folder = link_command(target)
    inputs = " ".join(link).replace("-", "_")
    objects = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words, source = shlex.split(entry["command"]), Path(entry["file"])
        owner = re.search(r"CMakeFiles/([^/]+)\.dir/", words[words.index("-o") + 1])[1]
        if not re.search(rf"(/|\blib){owner.replace('-', '_')}\.(dir|a)\b", inputs) \
                or not source.is_relative_to(ROOT) or not is_stale(source):
            continue
        flags = [re.sub(rf"^-I{re.escape(str(ROOT))}", f"-I{tree}", word)
                 for word in words[:words.index("-o")]]
        for name in [source.relative_to(ROOT), *new_sources * (source.name == "catalog.c")]:
            objects.append(tree / f"{target}-{len(objects)}.o")
            subprocess.run([*flags, "-O0", "-g0", "-c", tree / name, "-o", objects[-1]],
                           cwd=entry["directory"], check=True)
    link[link.index("-o") + 1] = tree / "build" / target
    link = [word for word in link if "--dependency-file" not in str(word)]
    subprocess.run([link[0], "-Wl,--allow-multiple-definition,--strip-debug", *objects, *link[1:]],
                   cwd=folder, check=True)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """The folder, and the files that the page creates in it."""
    if not (BUILD / "compile_commands.json").exists():
        pytest.skip("collsim is not in its build folder")
    tree, created = tmp_path_factory.mktemp("guide"), []
    for name in ["algorithms", "models", "sim", "examples"]:
        shutil.copytree(ROOT / name, tree / name)
    (tree / "build").mkdir()
    (tree / "build/data").symlink_to(BUILD / "data")
    edits = EDIT.findall(PAGE)
    assert len(edits) == PAGE.count("```c\n")
    for place, name, code in edits:
        file = tree / name
        if place:
            before, after = file.read_text().split(f"\n{place}")
            file.write_text(f"{before}\n{code}{place}{after}")
        else:
            file.parent.mkdir(exist_ok=True)
            file.write_text(code)
            created.append(name)
    return tree, created


@pytest.fixture(scope="module")
def new_collsim(edited):
    rebuild("collsim", *edited)

    def run(command, status=0):
        done = subprocess.run([*shlex.split(command), "--format", "json"], cwd=edited[0],
                              capture_output=True, text=True, timeout=240)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)
    return run


def test_the_commands_know_what_the_page_adds(new_collsim):
    assert "scan_total" in refusal("list", "scan_total")
    [bcast], [check], [run], rules = (new_collsim(command) for command in COMMANDS
                                      if command.startswith("build/collsim "))
    for row, name in (bcast, "one_by_one"), (check, "scan_bcast"):
        assert (row["algorithm"], row["status"]) == (name, "pass") and row["cases"] > 0
    chain, tree_from_3 = [(0, 1), (1, 2), (2, 3)], [(3, 0), (3, 1), (0, 2)]
    assert run["traffic"] == sorted([*pair, 1, 1024] for pair in chain + tree_from_3)
    assert {rule["algorithm"].split(":")[0] for rule in rules} == {"scan_bcast"}


def test_the_checker_knows_the_new_result(new_collsim):
    function = """int {0}(const void *in, void *out, void *total, int n, MPI_Datatype type,
                          MPI_Op op, MPI_Comm comm) {{
        MPI_Allreduce(in == MPI_IN_PLACE ? out : in, total, n, type, op, comm);
        return MPI_{0}(in, out, n, type, op, comm);
    }}"""
    source = Path("totals.c").resolve()
    source.write_text("#include <mpi.h>\n" + function.format("Scan") + function.format("Exscan"))
    right, wrong = new_collsim(f"build/collsim check scan_total --load {source} --ranks 3 "
                               "--count 2 --algorithm Scan,Exscan", status=1)
    assert (right["status"], wrong["status"]) == ("pass", "fail")


def test_it_runs_on_a_real_mpi(edited):
    bench = BUILD / "collsim-bench-openmpi"
    if not shutil.which("mpirun.openmpi") or bench.resolve().name != "collsim-bench":
        pytest.skip("Open MPI is not the default MPI")
    rebuild("collsim-bench", *edited)
    [arguments] = [command.split()[1:] for command in COMMANDS if command.startswith("mpirun ")]
    output = subprocess.check_output([*mpirun("openmpi"), *arguments], cwd=edited[0],
                                     stdin=subprocess.DEVNULL, text=True, timeout=240)
    assert [(row["algorithm"], row["status"]) for row in csv.DictReader(output.splitlines())] == [
        ("default", "ok"), ("scan_bcast", "ok")]
