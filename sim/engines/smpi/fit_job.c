/* The micro-benchmarks of `fit`. Rank 0 times one peer at each power-of-two distance, as
 * collectives meet them, and then measures every size against the one at the median.
 *
 * The request has "ranks". The reply has "model", with the link as its inter_node, "peer", and the
 * time of one byte to the "nearest" and the "farthest" in seconds. */
#include "sim/engines/smpi/jobs.h"

#include <float.h>
#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/barrier.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>

#include "models/loggp/loggp_fit.h"
#include "models/support/error.h"
#include "sim/engines/invocation/invocation.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/smpi/pmpi/node_costs.h"
#include "sim/engines/smpi/pmpi/simulation.h"
#include "sim/worker/jobs.h"

enum { LOCAL_WORK_BYTES = 1 << 26, MAX_RELEASED = 64 };

#define CLOCK_RESOLUTION 2e-12

typedef struct {
    int rank;
    double seconds;
} Peer;

/* The ranks share this, and take turns at it between barriers. */
typedef struct {
    int ranks;
    void *from, *to; /* unbacked buffers */
    GArray *peers;
    int peer;
    sg_bar_t pair;
    double send_call, receive_call; /* how long each took in the last trial */
    GArray *samples;
    LoggpModel model;
    double handshake; /* these two only with a node */
    gboolean is_shared;
} Bench;

static double since(double start)
{
    return simgrid_get_clock() - start;
}

static void ping(Bench *bench, int rank, int peer, int bytes, gboolean blocking, double lateness)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == peer && lateness > 0)
        sg_actor_sleep_for(lateness);
    double start = simgrid_get_clock();
    if (rank == peer) {
        MPI_Recv(bench->to, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        bench->receive_call = since(start);
        return;
    }
    if (blocking)
        MPI_Send(bench->from, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
    else
        MPI_Isend(bench->from, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
    bench->send_call = since(start);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Each of these returns how long the receiving took. */
static double time_ping(Bench *bench, int rank, int bytes, gboolean blocking, double lateness)
{
    sg_barrier_wait(bench->pair);
    ping(bench, rank, bench->peer, bytes, blocking, lateness);
    sg_barrier_wait(bench->pair);
    return bench->receive_call;
}

/* Synchronous sends that already wait all leave when their receives come, with no overhead. */
static double time_release(Bench *bench, int rank, int bytes, int messages)
{
    MPI_Request requests[MAX_RELEASED];
    for (int i = 0; i < messages && rank == 0; i++)
        MPI_Issend(bench->from, bytes, MPI_BYTE, bench->peer, 0, MPI_COMM_WORLD, &requests[i]);
    sg_barrier_wait(bench->pair);
    double start = simgrid_get_clock();
    for (int i = 0; i < messages && rank != 0; i++)
        MPI_Irecv(bench->to, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
    MPI_Waitall(messages, requests, MPI_STATUSES_IGNORE);
    sg_barrier_wait(bench->pair);
    return since(start);
}

static double clock_noise(void)
{
    return CLOCK_RESOLUTION + 8 * DBL_EPSILON * simgrid_get_clock();
}

static LoggpSample measure(Bench *bench, int rank, int bytes)
{
    double wire = time_release(bench, rank, bytes, 1);
    double occupancy = time_release(bench, rank, bytes, 2) - wire;
    double after_isend = time_ping(bench, rank, bytes, FALSE, 0);
    double isend = bench->send_call;
    double receive = after_isend - isend - wire;
    double whole = time_ping(bench, rank, bytes, TRUE, 0);
    /* An eager message is already there for a receive that comes late. */
    double late = time_ping(bench, rank, bytes, TRUE, 2 * whole);
    return (LoggpSample){.bytes = bytes,
                         .eager = late < receive + wire / 2,
                         .seconds = {[QUANTITY_SEND] = whole - wire - receive,
                                     [QUANTITY_ISEND] = isend,
                                     [QUANTITY_RECEIVE] = receive,
                                     [QUANTITY_WIRE] = wire,
                                     [QUANTITY_OCCUPANCY] = occupancy},
                         .noise = clock_noise()};
}

/* Of a message from rank 0. Within its node that is one to itself, which stays on its socket. */
static NodeCosts costs_to_peer(const Bench *bench, int bytes, gboolean blocking)
{
    SimulatedRank *ranks = simulation_self()->simulation->of_rank;
    int peer = ranks[bench->peer].node == ranks->node ? 0 : bench->peer;
    return node_costs(
        &(Operation){.owner = ranks, .kind = OPERATION_SEND, .bytes = bytes, .peer = peer},
        blocking);
}

/* A node states all but the time on the wire. What the model's own node will add again is left
 * out: the rendezvous overhead, the card's message rate, the cache and the memory. */
static LoggpSample measure_with_node(Bench *bench, int rank, int bytes)
{
    const NodeModel *node = &bench->model.effects.node;
    NodeCosts costs = costs_to_peer(bench, bytes, TRUE);
    double wire = costs.latency + (bytes - 1) / costs.rate_limit, further = 0;
    if (!costs.is_local) {
        sg_actor_sleep_for(1 / node_get(node, NODE_MESSAGE_RATE, INFINITY));
        wire = time_ping(bench, rank, bytes, TRUE, 0) - costs.send_overhead -
               costs.receive_overhead - (costs.is_rendezvous ? 2 * costs.handshake : 0);
        further = costs.is_rendezvous ? loggp_rendezvous_overhead(&bench->model) : 0;
    }
    double isend = costs_to_peer(bench, bytes, FALSE).send_overhead;
    return (LoggpSample){.bytes = bytes,
                         .eager = !costs.is_rendezvous,
                         .seconds = {[QUANTITY_SEND] = costs.send_overhead - further,
                                     [QUANTITY_ISEND] = isend - further,
                                     [QUANTITY_RECEIVE] = costs.receive_overhead - further,
                                     [QUANTITY_WIRE] = wire,
                                     [QUANTITY_OCCUPANCY] = wire - costs.latency},
                         .noise = 2 * clock_noise()};
}

/* It takes more messages than a card is wide to show that they share it. */
static void measure_card(Bench *bench, int rank)
{
    const SimulatedRank *ranks = simulation_self()->simulation->of_rank;
    NodeCosts costs = costs_to_peer(bench, 0, TRUE);
    double card = sg_host_get_route_bandwidth(ranks->host, ranks[bench->peer].host);
    bench->model.port_bandwidth =
        MAX(card / node_get(&bench->model.effects.node, NODE_PORTS, 1), 1);
    bench->handshake = costs.handshake;
    if (costs.is_local)
        return;
    double messages = ceil(2 * loggp_link_width(&bench->model));
    bench->is_shared = messages > MAX_RELEASED ||
                       1.1 * time_release(bench, rank, LOGGP_FIT_MAX_BYTES, 1) <
                           time_release(bench, rank, LOGGP_FIT_MAX_BYTES, (int)messages);
}

static int by_distance(gconstpointer a, gconstpointer b)
{
    const Peer *one = a, *other = b;
    double difference = one->seconds - other->seconds;
    return ABS(difference) > CLOCK_RESOLUTION ? (difference > 0 ? 1 : -1) : one->rank - other->rank;
}

static void choose_peer(Bench *bench, int rank)
{
    for (int peer = 1; peer < bench->ranks; peer *= 2) {
        if (rank == 0 || rank == peer)
            ping(bench, rank, peer, 1, TRUE, 0);
        if (rank == peer)
            g_array_append_val(bench->peers, ((Peer){peer, bench->receive_call}));
        simulation_gather();
    }
    if (rank == 0) {
        g_array_sort(bench->peers, by_distance);
        Peer *median = &g_array_index(bench->peers, Peer, bench->peers->len / 2);
        bench->peer = median->rank;
    }
    simulation_gather();
}

static void measure_local_work(Bench *bench)
{
    double bytes_at_plain_rate =
        LOCAL_WORK_BYTES / memory_speedup(effects_memory(), LOGGP_FIT_MAX_BYTES);
    double start = simgrid_get_clock();
    MPI_Reduce_local(bench->from, bench->to, LOCAL_WORK_BYTES, MPI_SIGNED_CHAR, MPI_SUM);
    bench->model.reduce_per_byte = since(start) / bytes_at_plain_rate;
    start = simgrid_get_clock();
    MPI_Sendrecv(bench->from, LOCAL_WORK_BYTES, MPI_BYTE, 0, 0, bench->to, LOCAL_WORK_BYTES,
                 MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    bench->model.copy_per_byte = since(start) / bytes_at_plain_rate;
}

static void run_rank(int rank, void *data)
{
    Bench *bench = data;
    choose_peer(bench, rank);
    if (rank != 0 && rank != bench->peer)
        return;
    gboolean has_node = node_is_described(&bench->model.effects.node);
    if (rank == 0 && has_node) {
        bench->model.copy_per_byte = 1 / simulation_self()->rates.copy;
        bench->model.reduce_per_byte = 1 / simulation_self()->rates.reduce;
    } else if (rank == 0) {
        measure_local_work(bench);
    }
    sg_barrier_wait(bench->pair);
    gint64 bytes;
    while ((bytes = loggp_fit_next_size(bench->samples)) > 0) {
        LoggpSample sample = (has_node ? measure_with_node : measure)(bench, rank, (int)bytes);
        sg_barrier_wait(bench->pair);
        if (rank == 0)
            loggp_fit_add(bench->samples, &sample);
        sg_barrier_wait(bench->pair);
    }
    if (has_node)
        measure_card(bench, rank);
}

static void describe(Bench *bench, FitReply *reply)
{
    bench->model.inter_node = loggp_fit_link(bench->samples);
    bench->model.eager_limit = loggp_fit_eager_limit(bench->samples);
    if (node_is_described(&bench->model.effects.node)) {
        bench->model.inter_node.handshake = bench->handshake;
        bench->model.inter_node.sharing = bench->is_shared ? LOGGP_SHARED : LOGGP_UNLIMITED;
    }
    const Peer *peers = (const Peer *)bench->peers->data;
    reply->model = loggp_model_to_json(&bench->model);
    reply->peer = bench->peer;
    reply->nearest = peers[0].seconds;
    reply->farthest = peers[bench->peers->len - 1].seconds;
}

gboolean smpi_fit_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error)
{
    const FitRequest *asked = request;
    int ranks = asked->ranks;
    g_autoptr(Meter) meter = meter_new(ranks, FALSE);
    g_autoptr(Payload) payload = payload_new(meter, FALSE, LOGGP_FIT_MAX_BYTES, error);
    if (!payload)
        return FALSE;
    g_autoptr(GArray) peers = g_array_new(FALSE, FALSE, sizeof(Peer));
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(LoggpSample));
    Bench bench = {.ranks = ranks,
                   .from = payload_buffer(payload, BUFFER_SEND),
                   .to = payload_buffer(payload, BUFFER_RECV),
                   .peers = peers,
                   .pair = sg_barrier_init(2),
                   .samples = samples,
                   .model.effects = *effects_enabled()};
    Simulation simulation = {.ranks = ranks,
                             .mapping = asked->mapping,
                             .rank_main = run_rank,
                             .data = &bench,
                             .payload = payload,
                             .has_node = node_is_described(&bench.model.effects.node)};
    simulation_run(&simulation, setup);
    if (simulation.failure)
        return fail_simulation(error, "the micro-benchmarks failed: %s", simulation.failure);
    describe(&bench, reply);
    return TRUE;
}
