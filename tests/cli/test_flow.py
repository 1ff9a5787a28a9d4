"""The flow engine's network: times worked out by hand or by a plain fluid model, and properties."""
import random
from pathlib import Path

import pytest
from harness import collsim, refusal, rows, shared, write_cluster

NO_OVERHEADS = ["--send-overhead", "0", "--receive-overhead", "0"]
ENVELOPE = 16
MEGABYTE = 1 << 20


def flow(*arguments, **options):
    return rows("run", *arguments, "--engine", "flow", **options)


def write_platform(body):
    Path("p.xml").write_text(f"<platform version='4.1'>{body}</platform>")
    return "p.xml"


def write_network(hosts, links, routes, routing="Full"):
    """`links` are bytes a microsecond, with 1 us each; `routes` list them by pair of hosts."""
    body = "".join(f"<host id='h{host}' speed='1Gf'/>" for host in range(hosts))
    body += "".join(f"<link id='l{index}' bandwidth='{rate}MBps' latency='1us'/>"
                    for index, rate in enumerate(links))
    for (source, destination), used in routes.items():
        body += f"<route src='h{source}' dst='h{destination}' symmetrical='NO'>"
        body += "".join(f"<link_ctn id='l{index}'/>" for index in used) + "</route>"
    return write_platform(f"<zone id='z' routing='{routing}'>{body}</zone>")


def write_transfers(transfers):
    """A broadcast in name only: it starts each (source, destination, bytes) at once."""
    table = ",".join("{%d,%d,%d}" % each for each in transfers)
    Path("f.c").write_text(f"""#include <mpi.h>
static const int t[][3] = {{{table}}};
int f(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{{
    int rank, n = 0;
    MPI_Request r[2 * {len(transfers)}];
    MPI_Comm_rank(comm, &rank);
    for (int i = 0; i < {len(transfers)}; i++) {{
        if (t[i][0] == rank)
            MPI_Isend(buffer, t[i][2], MPI_CHAR, t[i][1], i, comm, &r[n++]);
        if (t[i][1] == rank)
            MPI_Irecv(buffer, t[i][2], MPI_CHAR, t[i][0], i, comm, &r[n++]);
    }}
    return MPI_Waitall(n, r, MPI_STATUSES_IGNORE);
}}""")
    return ["bcast", "--load", "f.c", "--size", "8M", "--eager-limit", "0", *NO_OVERHEADS]


def fair_rates(active, links):
    """Raises every rate in proportion to 1 / hops, and freezes those that meet a full link."""
    rates, spare, rising = {}, list(links), dict(active)
    while rising:
        weights = [sum(1 / len(used) for used in rising.values() if link in used)
                   for link in range(len(links))]
        level, full = min((spare[link] / weight, link)
                          for link, weight in enumerate(weights) if weight)
        for index in [index for index, used in rising.items() if full in used]:
            rates[index] = level / len(rising[index])
            for link in rising.pop(index):
                spare[link] -= rates[index]
    return rates


def fluid_arrivals(transfers, links, routes):
    used = [routes[each[:2]] for each in transfers]
    left = {index: each[2] + ENVELOPE for index, each in enumerate(transfers)}
    now, arrivals = 0, {}
    while left:
        rates = fair_rates({i: used[i] for i in left if len(used[i]) <= now + 1e-9}, links)
        step = min(left[i] / rates[i] if i in rates else len(used[i]) - now for i in left)
        now += step
        for index, rate in rates.items():
            left[index] -= rate * step
            if left[index] < 1e-3:
                arrivals[index] = now
                del left[index]
    return arrivals


def test_a_flow_gets_what_a_slower_one_cannot_use():
    # Both cross the link of 1000 B/us. The first is held to 100 by another, so the second gets 900.
    platform = write_network(4, [1000, 100, 5000], {(0, 1): [0, 1], (2, 3): [0, 2]})
    call = [*write_transfers([(0, 1, 1000000 - ENVELOPE), (2, 3, 1800000 - ENVELOPE)]),
            "--platform", platform, "--ranks", 4]
    [exact] = flow(*call)
    assert exact["time_us"] == pytest.approx(2 + 10000)
    assert exact["mean_time_us"] == pytest.approx(2 + (10000 + 2000) / 2)
    assert "note" not in exact
    # Link by link, they halve the first link for 2000 us; then the second has 800,000 B left.
    [rough] = flow(*call, "--cfg", "collsim/sharing:per-link")
    assert rough["mean_time_us"] == pytest.approx(2 + (10000 + 2800) / 2)
    assert "approximate" in rough["note"]


@pytest.mark.parametrize("seed", range(6))
def test_random_networks_against_a_fluid_model(seed):
    chance, hosts = random.Random(seed), 6
    links = [chance.choice([500, 1000, 4000]) for _ in range(7)]
    routes = {(a, b): chance.sample(range(len(links)), chance.randint(1, 4))
              for a in range(hosts) for b in range(hosts) if a != b}
    transfers = [(*chance.choice(list(routes)), chance.choice([1000, 5000, 77777, MEGABYTE]))
                 for _ in range(40)]
    arrivals = fluid_arrivals(transfers, links, routes)
    ends = [max([time for index, time in arrivals.items() if rank in transfers[index][:2]] + [0])
            for rank in range(hosts)]
    [row] = flow(*write_transfers(transfers), "--platform", write_network(hosts, links, routes),
                 "--ranks", hosts, "--cfg", "network/weight-S:0")
    assert row["time_us"] == pytest.approx(max(ends), rel=1e-6)
    assert row["mean_time_us"] == pytest.approx(sum(ends) / hosts, rel=1e-6)


@pytest.mark.parametrize("config, expected", [
    ({}, 1 + 100),
    ({"smpi/lat-factor": "0:3", "smpi/bw-factor": "0:0.5"}, 3 + 200),
    ({"network/TCP-gamma": "5000"}, 1 + 500),  # 5000 B in a round trip of 2 us
    ({"network/model": "LV08"}, 13.01 + 100 / 0.97),
])
def test_one_message_under_simgrids_settings(config, expected):
    [row] = flow(*write_transfers([(0, 1, 1250000 - ENVELOPE)]), "--ranks", 2,
                 "--platform", write_cluster("p.xml", config=config))
    assert row["time_us"] == pytest.approx(expected)


def test_acknowledgements_load_the_way_back():
    both_ways = write_transfers([(0, 1, 1250000 - ENVELOPE), (1, 0, 1250000 - ENVELOPE)])
    [row] = flow(*both_ways, "--ranks", 2,
                 "--platform", write_cluster("p.xml", config={"network/crosstraffic": 1}))
    assert row["time_us"] == pytest.approx(1 + 105)


@pytest.mark.parametrize("options", [[], ["--cfg", "collsim/sharing:per-link"],
                                     ["--cfg", "collsim/routing:adaptive"],
                                     ["--cfg", "collsim/noise:20", "--cfg", "collsim/skew:9us"]])
def test_nothing_carries_more_than_its_capacity(options):
    """Four switches of four hosts, each with one uplink of 12,500 B/us."""
    chance = random.Random(1)
    platform = write_cluster(
        "p.xml", 16, 'topology="FAT_TREE" topo_parameters="2;4,4;1,1;1,1" core="4"',
        properties={"collsim/memory-bandwidth": "8GBps"})
    for collective in ["allreduce", "alltoall", "allgather", "bcast", "reduce_scatter"]:
        ppn = chance.choice([1, 3, 4])
        ranks, size = chance.randint(8 * ppn + 1, 11 * ppn), chance.choice(["4K", "100K"])
        results = flow(collective, "--algorithm", "all", "--platform", platform, "--ranks", ranks,
                       "--ppn", ppn, "--size", size, "--traffic", "--explain", *options)
        for row in (row for row in results if row["status"] == "ok"):
            assert all(link["utilization"] <= 1 for link in row["links"])
            leaving = sum(size for source, destination, _, size in row["traffic"]
                          if source < 8 * ppn <= destination)
            assert row["time_us"] >= leaving / 12500
            within = sum(size for source, destination, _, size in row["traffic"]
                         if source // ppn == destination // ppn)
            work = within + row["bytes_copied"] + row["bytes_reduced"]
            assert row["time_us"] * (1 + 1e-6) >= work / (8000 * -(-ranks // ppn))
            parts = ["latency", "overhead", "bandwidth", "reduction", "copy", "waiting"]
            assert sum(row[f"{part}_us"] for part in parts) == pytest.approx(row["time_us"])


def test_a_crowded_network_says_that_it_is_approximate():
    platform = write_cluster("p.xml", 64, 'topology="TORUS" topo_parameters="4,4,4"')
    call = ["alltoall", "--algorithm", "linear", "--platform", platform, "--ranks", 45,
            "--size", "1M"]
    [rough], [exact] = flow(*call), flow(*call, "--cfg", "collsim/sharing:exact")
    assert "approximate" in rough["note"] and "note" not in exact
    assert rough["time_us"] == pytest.approx(exact["time_us"], rel=0.05)


def assert_as_on_smpi(platform, ranks):
    for collective, algorithms in [("allreduce", "ring,recursive_doubling,rabenseifner"),
                                   ("alltoall", "linear")]:
        call = [collective, "--algorithm", algorithms, "--platform", platform, "--ranks", ranks,
                "--size", "64,256K", "--explain"]
        for own, smpi in zip(flow(*call), rows("run", *call)):
            assert own["time_us"] == pytest.approx(smpi["time_us"], rel=0.02)
            assert own["links"][0]["bytes"] == smpi["links"][0]["bytes"]


@pytest.mark.parametrize("shape", ['topology="TORUS" topo_parameters="4,3,2"',
                                   'topology="DRAGONFLY" topo_parameters="2,1;2,1;3,1;2"',
                                   'topology="FAT_TREE" topo_parameters="2;4,6;1,2;1,1"',
                                   'bb_bw="20GBps" bb_lat="1us" sharing_policy="SHARED"'])
def test_cluster_shapes_as_on_smpi(shape):
    assert_as_on_smpi(write_cluster("p.xml", 24, shape), 11)


@pytest.mark.parametrize("name, ranks", [("small_platform", 7), ("cluster_multi", 11)])
def test_simgrids_examples_as_on_smpi(name, ranks):
    assert_as_on_smpi(shared(f"platforms/{name}.xml"), ranks)


@pytest.mark.parametrize("routing", ["Full", "Floyd"])
def test_a_missing_route_fails_the_case(routing):
    platform = write_network(3, [1000], {(0, 1): [0], (1, 0): [0]}, routing)
    [row] = flow("bcast", "--algorithm", "basic_linear", "--platform", platform, "--ranks", 3,
                 "--size", 8, status=3)
    assert row["status"] == "failed" and "route" in row["note"]


def test_what_only_smpi_has_is_said():
    call = ["run", "barrier", "--algorithm", "linear", "--engine", "flow", "--ranks", 2,
            "--platform", write_cluster("p.xml")]
    assert "leaves out" not in collsim(*call).stderr
    assert "leaves out the IB model" in collsim(*call, "--network-model", "IB").stderr
    write_network(2, [], {}, "None")
    assert "--engine smpi" in refusal(*call, "--cfg", "network/model:Constant")
