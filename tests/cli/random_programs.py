"""Seeded MPI programs that are legal, need no buffering, and leave no receive a choice of message.

A program is a few rounds. In each, every rank starts all its sends and some of its receives, takes
part in a shift, makes its other receives, and completes its requests. The steps are C functions in
tests/data/random_programs.h. Ranks 0 and 1 share a node, as do 2 and 3.
"""
from dataclasses import dataclass, field
from random import Random

RANKS = 4
NOBODY = -2
COUNTS = [0, 1, 1, 5, 40, 100, 1100]
TAGS_PER_ROUND = 4
WAITS = ["WAIT", "WAITALL", "WAITANY", "WAITSOME"]
TESTS = ["TEST", "TESTALL", "TESTANY", "TESTSOME", "GET_STATUS"]


@dataclass(frozen=True)
class Message:
    id: int
    source: int
    destination: int
    tag: int
    count: int
    comm: str

    def __str__(self) -> str:
        return (f"(Message){{{self.id}, {self.source}, {self.destination}, {self.tag}, "
                f"{self.count}, {self.comm}}}")


@dataclass
class Program:
    """A bcast. `messages` and `bytes_sent` are its traffic between ranks, for a call of 0 bytes."""
    seed: int
    extended: bool
    messages: int = RANKS - 1
    bytes_sent: int = 0
    made: int = 0
    steps: list[list[str]] = field(default_factory=lambda: [[] for _ in range(RANKS)])

    def __post_init__(self) -> None:
        self.random = Random(self.seed)
        for index in range(self.random.randint(1, 4)):
            self.add_round(index * TAGS_PER_ROUND)

    @property
    def name(self) -> str:
        return f"seed_{self.seed}"

    def source(self) -> str:
        branches = "".join(f"    if (p->rank == {rank}) {{\n"
                           + "".join(f"        {step};\n" for step in steps) + "    }\n"
                           for rank, steps in enumerate(self.steps))
        return (f"int {self.name}(void *buffer, int count, MPI_Datatype type, int root, "
                "MPI_Comm comm)\n{\n    Program program, *p = &program;\n    begin(p, comm);\n"
                f"{branches}    return end(p, buffer, count, type, root);\n}}\n")

    def pick(self, basic: list[str], further: list[str]) -> str:
        return self.random.choice(basic + further * self.extended)

    def message(self, source: int, destination: int, tag: int, count: int, comm: str) -> Message:
        self.made += 1
        if source != destination and NOBODY not in (source, destination):
            self.messages += 1
            self.bytes_sent += 4 * count
        return Message(self.made, source, destination, tag, count, comm)

    def random_messages(self, first_tag: int) -> list[Message]:
        """Drawn from few pairs of ranks, so that they compete for the same receives."""
        ends = [*range(RANKS)] * 3 + [NOBODY]
        pairs = [(self.random.choice(ends), self.random.choice(ends)) for _ in range(4)]
        messages = []
        for source, destination in self.random.choices(pairs, k=self.random.randint(1, 9)):
            comms = ["DUPLICATE", "REVERSED"] + ["PARITY"] * (source % 2 == destination % 2)
            comms += ["NODE"] * (source // 2 == destination // 2)
            comms += ["SELF"] * (source == destination)
            messages.append(self.message(source, destination, first_tag + self.random.randrange(3),
                                         self.random.choice(COUNTS),
                                         self.pick(["WORLD"] * 3, comms)))
        return messages

    def receives(self, expected: list[Message], leads: bool) -> list[tuple[Message, str]]:
        """In the order of posting, with each one's source and tag. Only the leader is safe from the
        next round's messages, and so may leave both open."""
        left, receives = list(expected), []
        while left:
            wish = self.random.choice(left)
            rivals = [each for each in left if each.comm == wish.comm]
            channel = [each for each in rivals if each.source == wish.source]
            message = next(each for each in channel if each.tag == wish.tag)
            source, tag = message.source, message.tag
            envelopes = [f"{source}, {tag}"]
            if message == channel[0]:
                envelopes.append(f"{source}, ANY")
            if source != NOBODY and {each.source for each in rivals if each.tag == tag} == {source}:
                envelopes.append(f"ANY, {tag}")
            if source != NOBODY and leads and rivals == channel and message == channel[0]:
                envelopes += ["ANY, ANY"] * 3
            receives.append((message, self.random.choice(envelopes)))
            left.remove(message)
        return receives

    def shift(self, first_tag: int, has_leader: bool) -> list[str]:
        """For each rank, an MPI_Sendrecv or its _replace, while other requests are pending."""
        count, distance = self.random.choice(COUNTS), self.random.randrange(RANKS)
        if has_leader or self.random.random() < 0.2:
            tag = first_tag + self.random.randrange(3)
            sent = [self.message(rank, NOBODY, tag, count, "WORLD") for rank in range(RANKS)]
            received = [self.message(NOBODY, rank, tag, count, "WORLD") for rank in range(RANKS)]
        else:
            comm = self.pick(["WORLD"], ["REVERSED"])
            sent = [self.message(rank, (rank + distance) % RANKS, first_tag + 3, count, comm)
                    for rank in range(RANKS)]
            received = sorted(sent, key=lambda message: message.destination)
        return [f"swap(p, {out}, {into}, {self.random.randrange(2)})"
                for out, into in zip(sent, received)]

    def get(self, message: Message, envelope: str, may_block: bool) -> str:
        how = self.pick(["IMMEDIATE"] * 2 + ["BLOCKING"] * may_block,
                        ["PERSISTENT"] + ["PROBE", "IPROBE"] * may_block)
        return (f"get(p, {message}, {how}, {self.pick(['1'] * 4, ['2'])}, {envelope}, "
                f"{self.random.choice([0, 3])})")

    def put(self, message: Message, may_block: bool) -> str:
        how = self.pick(["IMMEDIATE", "IMMEDIATE", "IMMEDIATE_SYNCHRONOUS"]
                        + ["BLOCKING", "SYNCHRONOUS"] * 2 * may_block, ["BUFFERED", "PERSISTENT"])
        return f"put(p, {message}, {how}, {self.pick(['1'] * 4, ['2'])})"

    def add_round(self, first_tag: int) -> None:
        messages = self.random_messages(first_tag)
        leader = self.random.choice([None, self.random.randrange(RANKS)])
        blocker = self.random.randrange(RANKS)
        shift = self.shift(first_tag, leader is not None) if self.random.random() < 0.6 else None
        early, late = [], []
        for rank in range(RANKS):
            receives = self.receives([m for m in messages if m.destination == rank], rank == leader)
            cut = self.random.randint(0, len(receives))
            early.append(receives[:cut])
            late.append(receives[cut:])
        # One rank may block in a send, if the receive is sure to be posted without its help.
        awaited = {m for rank in range(RANKS) if rank != blocker for m, _ in early[rank]}
        for rank, steps in enumerate(self.steps):
            sends = [message for message in messages if message.source == rank]
            while sends or early[rank]:
                if self.random.randrange(len(sends) + len(early[rank])) < len(sends):
                    message = sends.pop(0)
                    steps.append(self.put(message, message.destination == NOBODY
                                          or rank == blocker and message in awaited))
                else:
                    message, envelope = early[rank].pop(0)
                    awaited.add(message)
                    steps.append(self.get(message, envelope, False))
            steps += [shift[rank]] if shift else []
            if self.extended and self.random.random() < 0.1:
                steps.append(f"cancel(p, {self.random.randrange(-1, RANKS)})")
            steps += [self.get(message, envelope, True) for message, envelope in late[rank]]
            steps.append(f"complete(p, {self.pick(WAITS, TESTS)})")
            steps += [] if leader is None else [f"await_leader(p, {leader})"]
        self.messages += 0 if leader is None else RANKS - 1


def source_file(programs: list[Program], steps_header: str) -> str:
    """The programs, and a main() that prints each one's result on each rank."""
    calls = "".join(f'    REPORT({program.name});\n' for program in programs)
    return ("#define EXTENDED\n" * programs[0].extended + f'#include "{steps_header}"\n'
            + "".join(program.source() for program in programs) + f"""
#ifdef WITH_MAIN
#include <stdio.h>
#define REPORT(program) \\
    printf(#program " %d\\n", program(NULL, 0, MPI_INT, 0, MPI_COMM_WORLD)), fflush(stdout), \\
    MPI_Barrier(MPI_COMM_WORLD)
int main(void)
{{
    MPI_Init(NULL, NULL);
{calls}    return MPI_Finalize();
}}
#endif
""")
