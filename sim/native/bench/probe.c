/* The measurements that describe a machine: pairs of ranks, copies and reductions. */
#include <string.h>

#include "sim/native/bench/buffers.h"
#include "sim/native/bench/measure.h"

/* Short calls are timed in a row, until they outweigh reading the clock. */
enum { ROW_BYTES = 256 << 10, LONGEST_ROW = 16 };

typedef struct {
    Probe probe;
    const BenchBuffers *buffers;
    MPI_Comm comm;
    int row;
    int window; /* the buffers hold this many messages */
} Probing;

/* The empty reply tells the sender that all have arrived. */
static void stream_window(const Probing *probing, int count, int peer)
{
    const BenchBuffers *buffers = probing->buffers;
    char *out = buffers->data[BUFFER_SEND], *in = buffers->data[BUFFER_RECV];
    gint64 stride = (gint64)count * case_types[buffers->call.type].size;
    MPI_Datatype type = bench_mpi_type(buffers->call.type);
    MPI_Request *requests = g_newa(MPI_Request, probing->window);
    gboolean sends = buffers->rank < peer;
    for (int i = 0; i < probing->window; i++) {
        if (sends)
            MPI_Isend(out + i * stride, count, type, peer, 0, probing->comm, &requests[i]);
        else
            MPI_Irecv(in + i * stride, count, type, peer, 0, probing->comm, &requests[i]);
    }
    MPI_Waitall(probing->window, requests, MPI_STATUSES_IGNORE);
    if (sends)
        MPI_Recv(NULL, 0, MPI_BYTE, peer, 0, probing->comm, MPI_STATUS_IGNORE);
    else
        MPI_Send(NULL, 0, MPI_BYTE, peer, 0, probing->comm);
}

static void probe_row(gpointer data)
{
    const Probing *probing = data;
    const BenchBuffers *buffers = probing->buffers;
    void *out = buffers->data[BUFFER_SEND], *in = buffers->data[BUFFER_RECV];
    int count = (int)buffers->call.count / probing->window, peer = buffers->rank ^ 1;
    MPI_Datatype type = bench_mpi_type(buffers->call.type);
    /* Volatile, or the compiler would make one copy of the row. */
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;

    for (int i = 0; i < probing->row; i++) {
        if (probing->probe == PROBE_COPY) {
            copy(in, out, case_bytes(&buffers->call));
        } else if (probing->probe == PROBE_REDUCE_LOCAL) {
            MPI_Reduce_local(out, in, count, type, MPI_SUM);
        } else if (probing->probe == PROBE_EXCHANGE) {
            MPI_Sendrecv(out, count, type, peer, 0, in, count, type, peer, 0, probing->comm,
                         MPI_STATUS_IGNORE);
        } else if (probing->probe == PROBE_STREAM) {
            stream_window(probing, count, peer);
        } else if (buffers->rank < peer) {
            MPI_Send(out, count, type, peer, 0, probing->comm);
            MPI_Recv(in, count, type, peer, 0, probing->comm, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(in, count, type, peer, 0, probing->comm, MPI_STATUS_IGNORE);
            MPI_Send(out, count, type, peer, 0, probing->comm);
        }
    }
}

BenchOutcome bench_probe(const BenchTeam *team, const BenchItem *measurement)
{
    /* An allreduce's buffers are one to read and one to write. */
    Case call = measurement->call;
    call.collective = COLL_ALLREDUCE;
    call.count *= measurement->window;
    g_auto(BenchBuffers) buffers = {0};
    if (!bench_buffers_init(&buffers, &call, team->comm, call.ranks))
        return (BenchOutcome){.status = BENCH_NO_MEMORY};
    bench_buffers_zero(&buffers);

    Probing probing = {measurement->probe, &buffers, team->comm, 1, measurement->window};
    if (probing.probe != PROBE_EXCHANGE)
        probing.row = (int)CLAMP(ROW_BYTES / (case_bytes(&call) + 1), 1, LONGEST_ROW);
    BenchTimes times = bench_time(team->comm, team->repetitions, probe_row, &probing);
    int calls = probing.row * probing.window * (probing.probe == PROBE_PINGPONG ? 2 : 1);
    times.median /= calls;
    times.min /= calls;
    times.max /= calls;
    return (BenchOutcome){BENCH_OK, .times = times};
}
