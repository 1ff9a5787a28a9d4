"""The report's section on using a table: the file and flags that `collsim export` gives."""
import json
import subprocess
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .markup import Content, data_address, folded, tag
from .results import Table

FILE_NAMES = {"openmpi": "tuned.rules", "mpich": "tuned-mpich.json", "ucc": "tuned-ucc.conf",
              "c": "collsim_select.c"}


@dataclass(frozen=True)
class Use:
    steps: list[Content]
    details: list[Content]


def _preload(table: Table) -> list[Content]:
    name = shlex.quote(Path(table.name).name)
    variables = f'LD_PRELOAD=libcollsim-preload.so COLLSIM_TABLE="$PWD"/{name}'
    return [tag("p", f"To use {table.name} with any MPI, put it in a folder that every node can "
                "read, and run from there with the preload library:"),
            tag("pre", f"mpirun ... env {variables} ./program")]


def _changes_nothing(table: Table) -> bool:
    return all(rule["algorithm"] == "default" for row in json.loads(table.text)["rows"]
               for rule in row["rules"])


def use(table: Table, collsim: str) -> Use:
    if _changes_nothing(table):
        return Use([tag("p", f"Nothing of {table.name}: it keeps the default of {table.library} "
                        "everywhere.")], [])
    target = table.library or "c"
    family = target.partition("-")[0]
    name = FILE_NAMES.get(family, "tuned.txt")
    with tempfile.TemporaryDirectory(prefix="collsim-") as temporary:
        folder = Path(temporary).resolve()
        (folder / "table.json").write_text(table.text, "utf-8")
        done = subprocess.run([collsim, "export", "table.json", f"--to={target}", "-o",
                               str(folder / name), "--format", "json"], cwd=folder,
                              capture_output=True, encoding="utf-8", errors="replace", check=False)
        if done.returncode != 0:
            return Use([tag("p", f"{table.name} could not be exported to {target}:"),
                        tag("pre", done.stderr.replace(str(folder), ".").strip())], [])
        exported = json.loads(done.stdout)[0]
        paths = [Path(exported[key]) for key in ("file", "second_file") if key in exported]
        texts = {path.name: path.read_text("utf-8").replace(str(folder), "$PWD") for path in paths}
    flags = exported["flags"].replace(str(folder), '"$PWD"')
    links: list[Content] = []
    for each, text in texts.items():
        links += [" and " * bool(links),
                  tag("a", each, href=data_address("text/plain", text.encode()), download=each)]
    notes = [tag("li", note.replace(str(folder), "$PWD")) for note in exported["notes"]]
    details: list[Content] = [tag("ul", *notes) if notes else ""]
    details += [folded(each, tag("pre", text), is_open=text.count("\n") <= 60)
                for each, text in texts.items()]
    if not table.library:
        return Use(_preload(table), [
            tag("p", f"{table.name} was tuned without --library, so it is given as C: ", *links,
                ". For a library's own format, use ", tag("code", "collsim export"), "."),
            *details])
    return Use([tag("p", f"To use {table.name} with {target}, save ", *links,
                    " in a folder that every node can read, and run from there:"),
                tag("pre", f"{flags} mpirun ..." if family == "mpich" else f"mpirun {flags} ...")],
               [tag("p", f"What the export of {table.name} to {target} holds:"), *details])
