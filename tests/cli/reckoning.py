"""What the studies' cases should take, worked out from the platforms' figures without collsim.

Times are in microseconds. Short messages follow LogP, rank by rank; long ones the textbook
formulas: a latency a step, and a cost a byte.
"""
from dataclasses import dataclass

COPY, REDUCE = 1 / 10e3, 1 / 5e3  # a byte
HOSTS_PER_SWITCH = 32


@dataclass
class Network:
    overhead: float  # of a send, and of a receive
    link_latency: float
    per_byte: float

    def latency(self, source, target):
        same_switch = source // HOSTS_PER_SWITCH == target // HOSTS_PER_SWITCH
        return (2 if same_switch else 4) * self.link_latency

    @property
    def step(self):
        return 2 * self.overhead + self.latency(0, 1)


NETWORKS = {"ethernet-10g": Network(2, 5, 8 / 10e3), "fat-tree-100g": Network(0.2, 0.3, 8 / 100e3)}

# Two cores of one socket of the many-core platform, for up to 32 ranks, and its cache's speed-up.
SOCKET, CACHED = Network(0.1, 0.1, COPY), 2


def floor_power(n, radix=2):
    return radix * floor_power(n // radix, radix) if n >= radix else 1


def log2(n):
    return n.bit_length() - 1


class LogP:
    """Each rank's clock, through collectives of messages whose length does not matter."""

    def __init__(self, network, ranks):
        self.network, self.ranks, self.clock = network, ranks, [0.0] * ranks

    def round(self, messages):
        """Every rank first sends and then receives, each in the order of `messages`."""
        arrivals = []
        for source, target in messages:
            self.clock[source] += self.network.overhead
            arrivals.append((target, self.clock[source] + self.network.latency(source, target)))
        for target, arrival in arrivals:
            self.clock[target] = max(self.clock[target], arrival) + self.network.overhead
        return self

    def butterfly(self, members, order=1):
        for bit in range(log2(len(members) - 1) + 1)[::order]:
            self.round((rank, members[index ^ 1 << bit]) for index, rank in enumerate(members)
                       if index ^ 1 << bit < len(members))
        return self

    def fold(self, proxy_parity):
        """The pairs of an extra rank and its proxy, and the ranks that stay."""
        paired = 2 * (self.ranks - floor_power(self.ranks))
        pairs = [(proxy ^ 1, proxy) for proxy in range(proxy_parity, paired, 2)]
        return pairs, [proxy for _, proxy in pairs] + [*range(paired, self.ranks)]

    def linear(self):
        others = range(1, self.ranks)
        return self.round((rank, 0) for rank in others[::-1]).round((0, rank) for rank in others)

    def recursive_doubling(self):
        pairs, active = self.fold(1)
        return self.round(pairs).butterfly(active).round(pair[::-1] for pair in pairs)

    def rabenseifner(self):
        pairs, active = self.fold(0)
        back = [pair[::-1] for pair in pairs]
        return self.round(pairs + back).round(pairs).butterfly(active).butterfly(
            active, -1).round(back)

    def exscan(self):
        return self.butterfly(range(self.ranks))

    def binomial(self, root=0):
        for bit in range(log2(self.ranks - 1) + 1):
            self.round(((root + rank) % self.ranks, (root + rank + 2 ** bit) % self.ranks)
                       for rank in range(min(2 ** bit, self.ranks - 2 ** bit)))
        return self

    @property
    def time(self):
        return max(self.clock)


def recursive_doubling(network, ranks, size):
    message = network.step + size * network.per_byte
    time = log2(ranks) * (message + size * REDUCE) + size * COPY
    return time + (size * COPY if floor_power(ranks) == ranks else 2 * message + size * REDUCE)


def rabenseifner(network, ranks, size):
    moved = size - size / floor_power(ranks)
    time = 2 * (log2(ranks) * network.step + moved * network.per_byte) + moved * REDUCE
    fold = 3 * network.step + 2 * size * network.per_byte + size / 2 * REDUCE
    return size * COPY + time + (fold if floor_power(ranks) < ranks else 0)


def isend_slowdown(ranks):
    """Of the scatter-allgather bcast of a long vector, whose time is counted in blocks.

    The blocks of the ranks beyond the power of two are relayed over some hops. A proxy that sends
    to all its hops at once shares its link, so the hops take h + (h-1) + ... + 1 in place of h.
    """
    power = floor_power(ranks)
    beyond = ranks - power
    if beyond == 0:
        return 1
    hops = log2(power) - log2(beyond)
    blocking = (ranks - 1) + (power - 1) + power + hops * beyond
    return 1 + hops * (hops - 1) / 2 * beyond / blocking


def posts_negative_count(ranks, count):
    """Whether a group without enough partners is told of blocks that start beyond the vector."""
    block = -(-count // ranks)
    widths = (2 ** bit for bit in range(log2(ranks) + 1))
    return count >= ranks and any(ranks // width % 2 and ranks % width and
                                  ranks // width * width * block > count for width in widths)


def last_reduction_overlaps(ranks, count):
    """In the layout that uses an output of even length as scratch: sums first, then the piece."""
    power = floor_power(ranks)
    for rank in range(ranks - power, power if count % 2 == 0 and power > 2 else 0):
        start, length = 0, count
        for bit in range(log2(power)):
            whole, lower = length, (length + 1) // 2
            skipped, length = (lower, whole - lower) if rank >> bit & 1 else (0, lower)
            start += skipped
        if any(0 < abs(start - operand) < length for operand in (skipped, whole)):
            return True
    return False
