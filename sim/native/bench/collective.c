#include <collsim.h>

#include "sim/native/bench/buffers.h"
#include "sim/native/bench/measure.h"

typedef struct {
    const BenchBuffers *buffers;
    const char *algorithm; /* NULL for the library's own */
    const int *counts;
    MPI_Comm comm;
} BenchCall;

#define EITHER(theirs, ours, ...) (name ? ours(name, __VA_ARGS__) : theirs(__VA_ARGS__))

/* In place, the allreduce has to read the input before the exscan replaces it. */
static int library_prefix_total(const void *send, void *prefix, void *total, int count,
                                MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    MPI_Allreduce(send == MPI_IN_PLACE ? prefix : send, total, count, type, op, comm);
    return MPI_Exscan(send, prefix, count, type, op, comm);
}

/* An error ends the job, as MPI's default handler has it. */
static void invoke(gpointer data)
{
    const BenchCall *invocation = data;
    const BenchBuffers *buffers = invocation->buffers;
    const char *name = invocation->algorithm;
    const void *send = buffers->in_place ? MPI_IN_PLACE : buffers->send.data;
    void *recv = buffers->recv.data;
    int n = (int)buffers->call.count, root = buffers->call.root;
    MPI_Datatype type = bench_mpi_type(buffers->call.type);
    MPI_Comm comm = invocation->comm;

    switch (buffers->call.collective) {
    case COLL_ALLGATHER:
        EITHER(MPI_Allgather, collsim_allgather, send, n, type, recv, n, type, comm);
        break;
    case COLL_ALLREDUCE:
        EITHER(MPI_Allreduce, collsim_allreduce, send, recv, n, type, MPI_SUM, comm);
        break;
    case COLL_ALLTOALL:
        EITHER(MPI_Alltoall, collsim_alltoall, send, n, type, recv, n, type, comm);
        break;
    case COLL_BCAST:
        EITHER(MPI_Bcast, collsim_bcast, recv, n, type, root, comm);
        break;
    case COLL_EXSCAN:
        EITHER(MPI_Exscan, collsim_exscan, send, recv, n, type, MPI_SUM, comm);
        break;
    case COLL_GATHER:
        EITHER(MPI_Gather, collsim_gather, send, n, type, recv, n, type, root, comm);
        break;
    case COLL_PREFIX_TOTAL:
        EITHER(library_prefix_total, collsim_prefix_total, send, recv, buffers->total.data, n, type,
               MPI_SUM, comm);
        break;
    case COLL_REDUCE:
        EITHER(MPI_Reduce, collsim_reduce, send, recv, n, type, MPI_SUM, root, comm);
        break;
    case COLL_REDUCE_SCATTER:
        EITHER(MPI_Reduce_scatter, collsim_reduce_scatter, send, recv, invocation->counts, type,
               MPI_SUM, comm);
        break;
    case COLL_REDUCE_SCATTER_BLOCK:
        EITHER(MPI_Reduce_scatter_block, collsim_reduce_scatter_block, send, recv, n, type, MPI_SUM,
               comm);
        break;
    case COLL_SCAN:
        EITHER(MPI_Scan, collsim_scan, send, recv, n, type, MPI_SUM, comm);
        break;
    case COLL_SCATTER:
        EITHER(MPI_Scatter, collsim_scatter, buffers->send.data, n, type,
               buffers->in_place ? MPI_IN_PLACE : recv, n, type, root, comm);
        break;
    default:
        EITHER(MPI_Barrier, collsim_barrier, comm);
    }
}

static const char *unmet_need(const Case *call)
{
    g_autoptr(CollChoice) choice = case_parse_algorithm(call->collective, call->algorithm, NULL);
    CollShape shape = case_shape(call);
    return coll_choice_unmet(choice, &shape);
}

/* The lowest rank with a fault describes it to all. */
static void call_and_verify(BenchCall *invocation, BenchOutcome *outcome)
{
    const BenchBuffers *buffers = invocation->buffers;
    bench_traffic_start();
    invoke(invocation);
    outcome->traffic = bench_traffic_stop();
    MPI_Allreduce(MPI_IN_PLACE, &outcome->traffic, 2, MPI_INT64_T, MPI_SUM, invocation->comm);

    g_autofree char *fault = bench_buffers_verify(buffers);
    int witness = fault ? buffers->rank : buffers->call.ranks;
    MPI_Allreduce(MPI_IN_PLACE, &witness, 1, MPI_INT, MPI_MIN, invocation->comm);
    if (witness == buffers->call.ranks)
        return;
    outcome->status = BENCH_WRONG;
    g_snprintf(outcome->note, sizeof(outcome->note), "wrong result: %s", fault ? fault : "");
    MPI_Bcast(outcome->note, sizeof(outcome->note), MPI_CHAR, witness, invocation->comm);
}

BenchOutcome bench_collective(const BenchTeam *team, const Case *call)
{
    BenchOutcome outcome = {BENCH_OK,
                            .has_traffic = !g_str_equal(call->algorithm, BENCH_LIBRARY_DEFAULT)};
    const char *need = outcome.has_traffic ? unmet_need(call) : NULL;
    if (need) {
        outcome.status = BENCH_NOT_APPLICABLE;
        g_snprintf(outcome.note, sizeof(outcome.note), "needs %s", need);
        return outcome;
    }
    g_auto(BenchBuffers) buffers = {0};
    if (!bench_buffers_init(&buffers, call, team->comm, team->sharers))
        return (BenchOutcome){.status = BENCH_NO_MEMORY};
    g_autofree int *counts = g_new(int, call->ranks);
    for (int rank = 0; rank < call->ranks; rank++)
        counts[rank] = (int)call->count;

    BenchCall invocation = {&buffers, outcome.has_traffic ? call->algorithm : NULL, counts,
                            team->comm};
    call_and_verify(&invocation, &outcome);
    if (outcome.status == BENCH_OK) {
        bench_buffers_zero(&buffers);
        outcome.times = bench_time(team->comm, team->repetitions, invoke, &invocation);
    }
    return outcome;
}
