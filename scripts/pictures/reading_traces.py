"""Reads the Chrome trace that `run --trace` writes."""
from .record import Record
from .results import BadInput, Link, Message, Span, Trace

SPAN_KINDS = ("send", "receive", "wait", "reduce", "copy", "late")


def _span(event: Record) -> Span:
    start = event.number("ts")
    return Span(event.whole("tid"), event.text("cat"), start, start + event.number("dur"),
                event.record("args").values.get("critical") is True)


def _messages(events: list[Record]) -> list[Message]:
    starts = {event.whole("id"): event for event in events if event.text("ph") == "s"}
    messages = []
    for end in events:
        if end.text("ph") == "f":
            start = starts.get(end.whole("id"))
            if not start:
                raise BadInput(f"{end.place}: the message ends, but never starts")
            messages.append(Message(start.whole("tid"), start.number("ts"), end.whole("tid"),
                                    end.number("ts"), start.text("cat") == "critical"))
    return messages


def read_trace(trace: Record) -> Trace:
    about = trace.record("otherData")
    if not about.has("collective"):
        raise BadInput(f"{trace.place}: this trace is not from collsim run --trace")
    events = trace.records("traceEvents")
    spans = [_span(event) for event in events
             if event.text("ph") == "X" and event.text("cat", "") in SPAN_KINDS]
    links = [Link(link.text("name"), link.whole("bytes"), link.number("utilization"))
             for link in about.records("links")]
    ranks = about.whole("ranks", 1)
    facts = about.facts().at(ranks, about.whole("bytes")).plus(algorithm=about.text("algorithm"))
    return Trace(facts, ranks, spans, _messages(events), links)
