#include "sim/native/bench/buffers.h"
#include "sim/native/bench/measure.h"
#include "sim/native/lib/entry_points.h"

typedef struct {
    const BenchBuffers *buffers;
    const char *algorithm; /* NULL for the library's own */
    MPI_Comm comm;
} BenchCall;

#define PASSED(argument) argument,
#define APPLY(function, ...) function(__VA_ARGS__)

/* An error ends the job, as MPI's default handler has it. */
static void invoke(gpointer data)
{
    const BenchCall *invocation = data;
    const BenchBuffers *buffers = invocation->buffers;
    const char *algorithm = invocation->algorithm;
    void *const *of = buffers->data;
    const void *sendbuf = buffers->in_place == BUFFER_SEND ? MPI_IN_PLACE : of[BUFFER_SEND];
    void *recvbuf = buffers->in_place == BUFFER_RECV ? MPI_IN_PLACE : of[BUFFER_RECV];
    void *total = of[BUFFER_TOTAL];
    LayoutCounts sent = layout_counts(&buffers->layout, buffers->rank, BUFFER_SEND);
    LayoutCounts received = layout_counts(&buffers->layout, buffers->rank, BUFFER_RECV);
    int count = (int)received.count, sendcount = (int)sent.count, root = buffers->call.root;
    const int *sendcounts = sent.counts, *senddispls = sent.displs;
    const int *counts = received.counts, *displs = received.displs;
    MPI_Datatype type = bench_mpi_type(buffers->call.type), sendtype = type;
    MPI_Op op = MPI_SUM;

    switch (buffers->call.collective) {
#define COLLECTIVE(ID, name, library, SIGNATURE, ...)                                              \
    case COLL_##ID:                                                                                \
        algorithm ? collsim_##name(algorithm, SIGNATURE(PASSED) invocation->comm)                  \
                  : APPLY(library, SIGNATURE(PASSED) invocation->comm);                            \
        break;
#include "algorithms/base/collectives.def"
    default:
        g_assert_not_reached();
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
    need = need ? need : layout_unmet_by_mpi(call);
    if (need) {
        outcome.status = BENCH_NOT_APPLICABLE;
        g_snprintf(outcome.note, sizeof(outcome.note), "needs %s", need);
        return outcome;
    }
    g_auto(BenchBuffers) buffers = {0};
    if (!bench_buffers_init(&buffers, call, team->comm, team->sharers))
        return (BenchOutcome){.status = BENCH_NO_MEMORY};
    BenchCall invocation = {&buffers, outcome.has_traffic ? call->algorithm : NULL, team->comm};
    call_and_verify(&invocation, &outcome);
    if (outcome.status == BENCH_OK) {
        bench_buffers_zero(&buffers);
        outcome.times = bench_time(team->comm, team->repetitions, invoke, &invocation);
    }
    return outcome;
}
