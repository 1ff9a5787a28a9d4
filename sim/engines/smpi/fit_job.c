/* The micro-benchmarks of `fit`. Rank 0 times one peer at each power-of-two distance, as
 * collectives meet them, and then measures every size against the one at the median.
 *
 * The request has "ranks". The reply has "model", with the link as its inter_node, "peer", and the
 * time of one byte to the "nearest" and the "farthest" in seconds. */
#include "sim/engines/smpi/jobs.h"

#include <float.h>
#include <simgrid/actor.h>
#include <simgrid/barrier.h>
#include <simgrid/engine.h>

#include "models/loggp/loggp_fit.h"
#include "models/support/error.h"
#include "sim/engines/invocation/invocation.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/smpi/pmpi/simulation.h"
#include "sim/worker/jobs.h"

enum { LOCAL_WORK_BYTES = 1 << 26 };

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
    MPI_Request requests[2];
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
                         .noise = CLOCK_RESOLUTION + 8 * DBL_EPSILON * simgrid_get_clock()};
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
    if (rank == 0)
        measure_local_work(bench);
    sg_barrier_wait(bench->pair);
    gint64 bytes;
    while ((bytes = loggp_fit_next_size(bench->samples)) > 0) {
        LoggpSample sample = measure(bench, rank, (int)bytes);
        if (rank == 0)
            loggp_fit_add(bench->samples, &sample);
        sg_barrier_wait(bench->pair);
    }
}

static void describe(Bench *bench, FitReply *reply)
{
    bench->model.inter_node = loggp_fit_link(bench->samples);
    bench->model.eager_limit = loggp_fit_eager_limit(bench->samples);
    bench->model.effects = *effects_enabled();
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
                   .samples = samples};
    Simulation simulation = {
        .ranks = ranks, .rank_main = run_rank, .data = &bench, .payload = payload};
    Setup placed = *setup;
    placed.mapping = asked->mapping;
    if (!simulation_run(&simulation, &placed, error))
        return FALSE;
    if (simulation.failure)
        return fail_simulation(error, "the micro-benchmarks failed: %s", simulation.failure);
    describe(&bench, reply);
    return TRUE;
}
