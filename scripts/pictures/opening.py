"""The start of the report: what to deploy, the expected gain, and how far to trust it."""
from collections.abc import Sequence

from . import beside, profiles, sections, trust, words
from .facts import caption
from .markup import Content, Html, table, tag
from .record import Record, parse_json
from .results import Pair, Results, grouped

WAYS = {"rules file": "the best rules", "preload": "the best for the preload",
        "table": "the audited table"}


def _card(figure: str, text: str) -> Html:
    return tag("div", tag("b", figure), text)


def _loss_card(pairs: Sequence[Pair]) -> Html:
    facts = pairs[0].facts
    better = "the tuned rules" if facts.get("subject") else "the best algorithm"
    collectives, ppns = (list(dict.fromkeys(pair.facts.get(key) for pair in pairs))
                         for key in ("collective", "ppn"))
    named = words.listed(collectives) if len(collectives) < 4 else f"{len(collectives)} collectives"
    facts = facts.plus(collective=named, ppn=words.listed(ppns))
    where = words.joined([caption(facts.plus(subject="", library="", engine="", origin="", ppn="",
                                             type="")), facts.phrase("ppn")])
    how = {"": "", "native": "measured ", "measured": "measured "}.get(
        facts.get("engine"), f"{facts.get('origin') or 'simulated'} ")
    return _card(words.factor(sections.mean_speedup(pairs)),
                 f"{how}mean gain of {better} over the default of "
                 f"{facts.get('library') or 'the library'}; up to "
                 f"{words.factor(max(pair.speedup for pair in pairs))} ({where})")


def _by_collective_and_ppn(pairs: Sequence[Pair]) -> Content:
    cells = grouped(pairs, lambda pair: (pair.facts.get("collective"), pair.facts.get("ppn")))
    ppns = sorted({ppn for _, ppn in cells}, key=words.natural)

    def gain(own: Sequence[Pair]) -> str:
        if own and all(pair.speedup == 1 for pair in own):
            return "none"
        return (f"{words.factor(sections.mean_speedup(own))}, up to "
                f"{words.factor(max(pair.speedup for pair in own))}") if own else ""

    better = "the tuned rules" if pairs[0].facts.get("subject") else "the best algorithm"
    return table((f"gain of {better}", *(f"{ppn} per node" * bool(ppn) for ppn in ppns)),
                 ((name, *(gain(cells.get((name, ppn), [])) for ppn in ppns))
                  for name in dict.fromkeys(name for name, _ in cells))) if len(cells) > 1 else ""


def _preload_card(name: str, source: Record) -> Html:
    against = source.record("against")
    how = "corrected" if source.has("correction") else "simulated"
    return _card(words.factor(against.number("geometric_mean")),
                 f"{how} mean gain of the preload with {name} over the default of "
                 f"{against.text('library')}; up to {words.factor(against.number('largest'))}")


def _profile_cards(results: Results) -> list[Html]:
    cards = []
    for facts, calls in profiles.by_profile(results.calls).items():
        (first, before), *others = profiles.totals(calls).items()
        for name, after in others if before else ():
            way = name.removeprefix("candidate: ") if ": " in name else WAYS.get(name, name)
            against = facts.get("library") or first.removeprefix("baseline: ")
            change = f"{abs(1 - after / before):.0%} {'more' if after > before else 'less'}"
            cards.append(_card(change, "simulated time in the collectives of "
                               f"{facts.get('profile') or 'the profile'} with {way} than with "
                               f"{against}: {words.time(after)}, from {words.time(before)}"))
    return cards


def _gain(results: Results, tables: Sequence[Record]) -> list[Content]:
    losses = grouped((pair for pair in results.pairs if pair.is_loss),
                     lambda pair: pair.facts.plus(collective="", ppn="", type="")).values()
    cards = [*map(_loss_card, losses),
             *(_preload_card(each.place, each.record("source"))
               for each in tables if each.record("source").has("against")),
             *_profile_cards(results)]
    if not cards:
        return [tag("p", "No time of a library's default is here to hold the table against; "
                    "collsim tune --library takes them.")] * bool(tables)
    return [tag("div", *cards, class_="cards"), *map(_by_collective_and_ppn, losses)]


def _trust(results: Results, tables: Sequence[Record]) -> list[Content]:
    """What holds for all tables is said once."""
    said = {each.place: trust.sentences(each) for each in tables}
    shared = [line for line in next(iter(said.values()), [])
              if all(line in lines for lines in said.values())]
    content: list[Content] = [tag("ul", *(tag("li", line) for line in shared))] * bool(shared)
    for name, lines in said.items():
        if own := [tag("li", line) for line in lines if line not in shared]:
            content += [tag("p", tag("strong", name)), tag("ul", *own)]
    both = [(run.time, time) for run, time in beside.pairs(results)]
    if set(both) - {each for table in tables for each in trust.corrections(table)}:
        content.append(tag("p", f"This page has both times of {words.counted(len(both), 'call')}. "
                           + trust.agreement(both)))
    return content


def _faults(results: Results) -> Content:
    cards = []
    if results.checks:
        passed = sum(check.status == "pass" for check in results.checks)
        cards.append(_card(f"{passed} of {len(results.checks)}", "algorithms pass the check"))
    if failed := sum(each.status == "failed" for each in results.untimed):
        cards.append(_card(f"{failed:,}", "of the cases failed, and have no time"))
    return tag("div", *cards, class_="cards") if cards else ""


def opening(results: Results, deployment: Sequence[Content]) -> list[Content]:
    tables = [Record(parse_json(each.text, each.name), each.name) for each in results.tables]
    parts = {"What to deploy": deployment, "Expected gain": _gain(results, tables),
             "How far to trust it": _trust(results, tables)}
    return [*(tag("section", tag("h2", heading), *content, class_="opening")
              for heading, content in parts.items() if content), _faults(results)]
