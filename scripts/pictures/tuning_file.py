"""The report's section on using a table: the file and flags that `collsim export` gives."""
import json
import subprocess
import tempfile
from pathlib import Path

from .markup import Content, data_address, folded, tag
from .results import Table

FILE_NAMES = {"openmpi": "tuned.rules", "mpich": "tuned-mpich.json", "ucc": "tuned-ucc.conf",
              "c": "collsim_select.c"}


def section(table: Table, collsim: str) -> list[Content]:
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
            return [tag("p", f"{table.name} could not be exported to {target}:"),
                    tag("pre", done.stderr.replace(str(folder), ".").strip())]
        exported = json.loads(done.stdout)[0]
        paths = [Path(exported[key]) for key in ("file", "second_file") if key in exported]
        texts = {path.name: path.read_text("utf-8").replace(str(folder), "$PWD") for path in paths}
    flags = exported["flags"].replace(str(folder), '"$PWD"')
    links: list[Content] = []
    for each, text in texts.items():
        links += [" and " * bool(links),
                  tag("a", each, href=data_address("text/plain", text.encode()), download=each)]
    if table.library:
        use = [tag("p", f"To use {table.name} with {target}, save ", *links,
                   " in a folder that every node can read, and run from there:"),
               tag("pre", f"{flags} mpirun ..." if family == "mpich" else f"mpirun {flags} ...")]
    else:
        use = [tag("p", f"{table.name} was tuned without --library, so it is given as C: ", *links,
                   ". For a library's own format, use ", tag("code", "collsim export"), ".")]
    notes = [tag("li", note.replace(str(folder), "$PWD")) for note in exported["notes"]]
    return [*use, tag("ul", *notes) if notes else "",
            *(folded(each, tag("pre", text), is_open=text.count("\n") <= 60)
              for each, text in texts.items())]
