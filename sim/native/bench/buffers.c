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

/* Data that is only moved follows from its position alone. */
static int due_value(const Case *call, const Span *span, gint64 index)
{
    if (!coll_collectives[call->collective].reduces)
        return input_value(call, 0, span->position + index);
    int sum = 0;
    for (int rank = span->first_rank; rank <= span->last_rank; rank++)
        sum += input_value(call, rank, span->position + index);
    return sum;
}

static void fill(const BenchBuffers *buffers)
{
    const Case *call = &buffers->call;
    for (BufferRole role = BUFFER_RECV; role < N_BUFFERS; role++)
        for (gint64 i = 0; i < buffers->count[role]; i++)
            store(call->type, buffers->data[role], i, UNWRITTEN);
    Span input = expectation_input(&buffers->layout, buffers->rank);
    for (gint64 i = 0; i < input.length; i++)
        store(call->type, buffers->data[input.role], input.start + i, due_value(call, &input, i));
}

gboolean bench_buffers_init(BenchBuffers *buffers, const Case *call, MPI_Comm comm, int sharers)
{
    *buffers = (BenchBuffers){.call = *call};
    MPI_Comm_rank(comm, &buffers->rank);
    buffers->layout = layout_of(&buffers->call);
    buffers->in_place = layout_in_place(&buffers->layout, buffers->rank);

    /* An algorithm may take as much again for scratch. Linux would promise more than it has. */
    gint64 size = case_types[call->type].size;
    gint64 room = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / sharers / 2;
    int fits = TRUE;
    for (BufferRole role = 0; fits && role < N_BUFFERS; role++) {
        buffers->count[role] = MAX(layout_elements(&buffers->layout, buffers->rank, role), 0);
        room -= buffers->count[role] * size;
        buffers->data[role] = room >= 0 ? g_try_malloc(MAX(buffers->count[role], 1) * size) : NULL;
        fits = buffers->data[role] != NULL;
    }
    if (fits)
        fill(buffers);
    MPI_Allreduce(MPI_IN_PLACE, &fits, 1, MPI_INT, MPI_MIN, comm);
    return fits;
}

void bench_buffers_clear(BenchBuffers *buffers)
{
    layout_clear(&buffers->layout);
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        g_free(buffers->data[role]);
}

static char *compare(const BenchBuffers *buffers, const Span *span)
{
    static const char *const names[N_BUFFERS] = {"input", "output", "total"};
    int sums[PERIOD];
    for (gint64 i = 0; i < span->length; i++) {
        int *sum = &sums[i % PERIOD];
        if (i < PERIOD || !buffers->layout.info->reduces)
            *sum = due_value(&buffers->call, span, i);
        double found = load(buffers->call.type, buffers->data[span->role], span->start + i);
        if (found != *sum)
            return g_strdup_printf("rank %d has %.9g in element %" G_GINT64_FORMAT
                                   " of its %s, not %d",
                                   buffers->rank, found, span->start + i, names[span->role], *sum);
    }
    return NULL;
}

static char *find_written(const BenchBuffers *buffers, const Span *gap)
{
    for (gint64 i = gap->start; i < gap->start + gap->length; i++)
        if (load(buffers->call.type, buffers->data[gap->role], i) != UNWRITTEN)
            return g_strdup_printf("rank %d wrote element %" G_GINT64_FORMAT
                                   " of its output, in a gap between the blocks",
                                   buffers->rank, i);
    return NULL;
}

char *bench_buffers_verify(const BenchBuffers *buffers)
{
    char *fault = NULL;
    Span span;
    for (int i = 0; !fault && expectation_output(&buffers->layout, buffers->rank, i, &span); i++)
        fault = compare(buffers, &span);
    for (int i = 0; !fault && expectation_gap(&buffers->layout, buffers->rank, i, &span); i++)
        fault = find_written(buffers, &span);
    span = expectation_input(&buffers->layout, buffers->rank);
    return fault || span.role != BUFFER_SEND ? fault : compare(buffers, &span);
}

void bench_buffers_zero(BenchBuffers *buffers)
{
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        memset(buffers->data[role], 0, buffers->count[role] * case_types[buffers->call.type].size);
}
