#include "sim/native/bench/buffers.h"

#include <string.h>
#include <unistd.h>

/* Operands repeat with this prime period, so that their sums fit a table. */
enum { PERIOD = 1021, UNWRITTEN = -1 };

MPI_Datatype bench_mpi_type(CaseType type)
{
    const MPI_Datatype types[CASE_N_TYPES] = {
        [CASE_TYPE_CHAR] = MPI_SIGNED_CHAR, [CASE_TYPE_SHORT] = MPI_SHORT,
        [CASE_TYPE_INT] = MPI_INT,          [CASE_TYPE_LONG] = MPI_INT64_T,
        [CASE_TYPE_FLOAT] = MPI_FLOAT,      [CASE_TYPE_DOUBLE] = MPI_DOUBLE};
    return types[type];
}

#define FOR_TYPE(type, ACTION)                                                                     \
    switch (type) {                                                                                \
    case CASE_TYPE_CHAR:                                                                           \
        ACTION(gint8);                                                                             \
        break;                                                                                     \
    case CASE_TYPE_SHORT:                                                                          \
        ACTION(gint16);                                                                            \
        break;                                                                                     \
    case CASE_TYPE_INT:                                                                            \
        ACTION(gint32);                                                                            \
        break;                                                                                     \
    case CASE_TYPE_LONG:                                                                           \
        ACTION(gint64);                                                                            \
        break;                                                                                     \
    case CASE_TYPE_FLOAT:                                                                          \
        ACTION(float);                                                                             \
        break;                                                                                     \
    default:                                                                                       \
        ACTION(double);                                                                            \
    }

static void store(CaseType type, void *data, gint64 index, int value)
{
#define STORE(T) ((T *)data)[index] = (T)value
    FOR_TYPE(type, STORE)
}

static double load(CaseType type, const void *data, gint64 index)
{
    double value;
#define LOAD(T) value = (double)((const T *)data)[index]
    FOR_TYPE(type, LOAD)
    return value;
}

/* Small enough that every sum is exact in its type. Where even ones are not, ranks take turns. */
static int input_value(const Case *call, int rank, gint64 index)
{
    int size = case_types[call->type].size;
    int limit = size < 4 ? (1 << (8 * size - 1)) - 1 : 1 << 24;
    if (coll_collectives[call->collective].reduces) {
        index %= PERIOD;
        int turns = (call->ranks - 1) / limit + 1;
        if ((rank + index) % turns != 0)
            return 0;
        limit /= (call->ranks - 1) / turns + 1;
    }
    guint64 mixed = ((guint64)index * CASE_MAX_RANKS + (guint64)rank + 1) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
    return 1 + (int)((guint32)(mixed >> 32) % (guint32)limit);
}

static gboolean is_root(const BenchBuffers *buffers)
{
    return buffers->rank == buffers->call.root;
}

static gint64 input_count(const BenchBuffers *buffers)
{
    const Case *call = &buffers->call;
    if ((call->collective == COLL_BCAST || call->collective == COLL_SCATTER) && !is_root(buffers))
        return 0;
    return call->count * (coll_collectives[call->collective].send_per_rank ? call->ranks : 1);
}

static gint64 output_count(const BenchBuffers *buffers)
{
    const Case *call = &buffers->call;
    if ((call->collective == COLL_REDUCE || call->collective == COLL_GATHER) && !is_root(buffers))
        return 0;
    if (call->collective == COLL_SCATTER && buffers->in_place)
        return 0;
    return call->count * (coll_collectives[call->collective].recv_per_rank ? call->ranks : 1);
}

static gboolean input_is_in_recv(const BenchBuffers *buffers)
{
    CollCollective collective = buffers->call.collective;
    return collective == COLL_BCAST || (buffers->in_place && collective != COLL_SCATTER);
}

static void fill(const BenchBuffers *buffers)
{
    const Case *call = &buffers->call;
    for (gint64 i = 0; i < buffers->recv.count; i++)
        store(call->type, buffers->recv.data, i, UNWRITTEN);
    for (gint64 i = 0; i < buffers->total.count; i++)
        store(call->type, buffers->total.data, i, UNWRITTEN);
    gboolean in_recv = input_is_in_recv(buffers);
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    gboolean at_own_block = in_recv && info->recv_per_rank && !info->send_per_rank;
    gint64 first = at_own_block ? buffers->rank * call->count : 0;
    for (gint64 i = 0, count = input_count(buffers); i < count; i++)
        store(call->type, in_recv ? buffers->recv.data : buffers->send.data, first + i,
              input_value(call, buffers->rank, i));
}

gboolean bench_buffers_init(BenchBuffers *buffers, const Case *call, MPI_Comm comm, int sharers)
{
    *buffers = (BenchBuffers){.call = *call};
    MPI_Comm_rank(comm, &buffers->rank);
    buffers->in_place =
        call->in_place && (!coll_collectives[call->collective].rooted || is_root(buffers));
    gint64 input = input_count(buffers), output = output_count(buffers);
    buffers->send.count = input_is_in_recv(buffers) ? 0 : input;
    buffers->recv.count = input_is_in_recv(buffers) ? MAX(input, output) : output;
    buffers->total.count = call->collective == COLL_PREFIX_TOTAL ? call->count : 0;

    /* An algorithm may take as much again for scratch. Linux would promise more than it has. */
    gint64 size = case_types[call->type].size;
    gint64 room = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / sharers / 2;
    int fits = (buffers->send.count + buffers->recv.count + buffers->total.count) * size <= room;
    BenchVector *vectors[] = {&buffers->send, &buffers->recv, &buffers->total};
    for (guint i = 0; fits && i < G_N_ELEMENTS(vectors); i++) {
        vectors[i]->data = g_try_malloc(MAX(vectors[i]->count, 1) * size);
        fits = vectors[i]->data != NULL;
    }
    if (fits)
        fill(buffers);
    MPI_Allreduce(MPI_IN_PLACE, &fits, 1, MPI_INT, MPI_MIN, comm);
    return fits;
}

void bench_buffers_clear(BenchBuffers *buffers)
{
    g_free(buffers->send.data);
    g_free(buffers->recv.data);
    g_free(buffers->total.data);
}

/* A stretch of a buffer, and what belongs there: the inputs of some ranks from an index on. */
typedef struct {
    const char *name;
    const void *data;
    gint64 start, count;
    int first_rank, end_rank;
    gint64 first_index;
} Expected;

static char *compare(const BenchBuffers *buffers, Expected expected)
{
    const Case *call = &buffers->call;
    gboolean repeats = coll_collectives[call->collective].reduces;
    int sums[PERIOD];
    for (gint64 i = 0; i < expected.count; i++) {
        int *sum = &sums[i % PERIOD];
        if (i < PERIOD || !repeats) {
            *sum = 0;
            for (int rank = expected.first_rank; rank < expected.end_rank; rank++)
                *sum += input_value(call, rank, expected.first_index + i);
        }
        double found = load(call->type, expected.data, expected.start + i);
        if (found != *sum)
            return g_strdup_printf("rank %d has %.9g in element %" G_GINT64_FORMAT
                                   " of its %s, not %d",
                                   buffers->rank, found, expected.start + i, expected.name, *sum);
    }
    return NULL;
}

static char *verify_output(const BenchBuffers *buffers)
{
    const Case *call = &buffers->call;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    Expected expected = {"output", buffers->recv.data, .count = call->count,
                         .end_rank = call->ranks,
                         .first_index = info->send_per_rank ? buffers->rank * call->count : 0};
    if (call->collective == COLL_EXSCAN || call->collective == COLL_PREFIX_TOTAL)
        expected.end_rank = buffers->rank;
    else if (call->collective == COLL_SCAN)
        expected.end_rank = buffers->rank + 1;
    if (output_count(buffers) == 0 || expected.end_rank == 0)
        return NULL;
    if (info->reduces)
        return compare(buffers, expected);

    char *fault = NULL;
    for (int block = 0; !fault && block < (info->recv_per_rank ? call->ranks : 1); block++) {
        expected.start = block * call->count;
        expected.first_rank = info->recv_per_rank ? block : call->root;
        expected.end_rank = expected.first_rank + 1;
        fault = compare(buffers, expected);
    }
    return fault;
}

char *bench_buffers_verify(const BenchBuffers *buffers)
{
    char *fault = verify_output(buffers);
    if (!fault)
        fault = compare(buffers, (Expected){"total", buffers->total.data, 0, buffers->total.count,
                                            0, buffers->call.ranks, 0});
    if (!fault)
        fault = compare(buffers, (Expected){"input", buffers->send.data, 0, buffers->send.count,
                                            buffers->rank, buffers->rank + 1, 0});
    return fault;
}

void bench_buffers_zero(BenchBuffers *buffers)
{
    gint64 size = case_types[buffers->call.type].size;
    memset(buffers->send.data, 0, buffers->send.count * size);
    memset(buffers->recv.data, 0, buffers->recv.count * size);
}
