"""`collsim report`: one page that holds its own pictures, style and tuning file."""
from pathlib import Path

from . import beside, opening, sections, tuning_file, words
from .facts import HEADLINE, Facts, caption
from .markup import Content, Html, table, tag
from .results import Results, grouped

# Whatever the results hold, the page loads nothing and runs nothing.
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
OF_THE_MACHINE = ("platform", "engine", "library", "ppn")


def _machines(results: Results) -> list[Facts]:
    machines = (Facts(tuple((key, value) for key, value in facts.pairs if key in OF_THE_MACHINE
                            or key not in (*HEADLINE, "file", "profile")))
                for facts in results.all_facts())
    found = list(dict.fromkeys(machines))
    fullest = [machine for machine in found if machine.pairs
               and not any(set(machine.pairs) < set(other.pairs) for other in found)]
    return [rest.plus(ppn=words.joined(machine.get("ppn") for machine in alike))
            for rest, alike in grouped(fullest, lambda machine: machine.plus(ppn="")).items()]


def _settings(machines: list[Facts]) -> list[Content]:
    present = {key for machine in machines for key, _ in machine.pairs}
    keys = [*(key for key in OF_THE_MACHINE if key in present),
            *sorted(present - set(OF_THE_MACHINE))]
    return [table(("setting", *(caption(machine) for machine in machines)),
                  ((key, *(machine.get(key) for machine in machines)) for key in keys))]


def _collective(results: Results, name: str) -> list[Content]:
    own, content = results.of_collectives([name]), list[Content]()
    for heading, section in sections.SECTIONS.items():
        if found := section(own):
            content += [tag("h3", heading), *found]
    return content


def page(results: Results, title: str, collsim: str) -> str:
    results = beside.joined(results)
    names = list(dict.fromkeys(facts.get("collective") for facts in results.all_facts()))
    machines = _machines(results)
    platforms = words.joined(dict.fromkeys(machine.phrase("platform") for machine in machines))
    subject = words.joined(names) if len(names) <= 4 else f"{len(names)} collectives"
    title = title or (subject or "Results") + f" on {platforms}" * bool(platforms)

    uses = [tuning_file.use(each, collsim) for each in results.tables]
    steps = [part for use in uses for part in use.steps]
    if sum(bool(use.details) for use in uses) > 1:
        steps.insert(0, tag("p", "Choose one of these."))
    chapters = [chapter for chapter in (
        ("The application's calls", sections.application(results)),
        *((name or "Results", _collective(results, name)) for name in names),
        ("Tuning file", [part for use in uses for part in use.details]),
        ("Platform and settings", _settings(machines) if machines else [])) if chapter[1]]
    head = tag("head", tag("meta", charset="utf-8"),
               tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
               tag("meta", **{"http-equiv": "Content-Security-Policy", "content": POLICY}),
               tag("title", title),
               tag("style", Html(Path(__file__).with_name("report.css").read_text("utf-8"))))
    body = tag("body", tag("p", "collsim report", class_="note"), tag("h1", title),
               tag("nav", *(tag("a", heading, href=f"#part-{number}")
                            for number, (heading, _) in enumerate(chapters))),
               *opening.opening(results, steps),
               *(tag("section", tag("h2", heading), *content, id=f"part-{number}")
                 for number, (heading, content) in enumerate(chapters)))
    return "<!DOCTYPE html>\n" + tag("html", head, body, lang="en").source
