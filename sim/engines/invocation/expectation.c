#include "sim/engines/invocation/expectation.h"

static gint64 input_length(const Invocation *invocation)
{
    const Case *call = &invocation->call;
    if (invocation->offsets)
        return invocation->offsets[call->ranks];
    if (call->collective == COLL_BARRIER)
        return 0;
    return coll_collectives[call->collective].send_per_rank ? call->count * call->ranks
                                                            : call->count;
}

static gboolean only_root_has_input(const Case *call)
{
    return call->collective == COLL_BCAST || call->collective == COLL_SCATTER;
}

Span expectation_input(const Invocation *invocation, int rank)
{
    const Case *call = &invocation->call;
    Span span = {BUFFER_SEND, 0, input_length(invocation), 0, rank, rank};
    if (only_root_has_input(call))
        span.length = rank == call->root ? span.length : 0;
    else if (!coll_collectives[call->collective].reduces)
        span.position = (gint64)((guint64)rank * (guint64)span.length);

    if (invocation_elements(invocation, rank, BUFFER_SEND) == BUFFER_UNUSED) {
        span.role = BUFFER_RECV;
        if (call->collective == COLL_ALLGATHER || call->collective == COLL_GATHER)
            span.start = span.position;
    }
    return span;
}

static gboolean prefix_total_output(int rank, int index, Span *span)
{
    if (index == 0)
        span->role = BUFFER_TOTAL;
    else
        span->last_rank = rank - 1;
    return index == 0 || (index == 1 && rank > 0);
}

gboolean expectation_output(const Invocation *invocation, int rank, int index, Span *span)
{
    const Case *call = &invocation->call;
    gboolean at_root = rank == call->root, only = index == 0;
    *span = (Span){BUFFER_RECV, 0, call->count, 0, 0, call->ranks - 1};
    switch (call->collective) {
    case COLL_ALLREDUCE:
    case COLL_BCAST:
        return only;
    case COLL_REDUCE:
        return only && at_root;
    case COLL_SCAN:
        span->last_rank = rank;
        return only;
    case COLL_EXSCAN:
        span->last_rank = rank - 1;
        return only && rank > 0;
    case COLL_PREFIX_TOTAL:
        return prefix_total_output(rank, index, span);
    case COLL_ALLGATHER:
    case COLL_GATHER:
        span->length *= call->ranks;
        return only && (at_root || call->collective == COLL_ALLGATHER);
    case COLL_SCATTER:
    case COLL_REDUCE_SCATTER_BLOCK:
        span->position = rank * call->count;
        return only && !(call->collective == COLL_SCATTER && at_root && call->in_place);
    case COLL_REDUCE_SCATTER:
        span->position = invocation->offsets[rank];
        span->length = invocation->offsets[rank + 1] - span->position;
        return only;
    case COLL_ALLTOALL:
        span->start = index * call->count;
        span->position = (gint64)(((guint64)index * call->ranks + rank) * call->count);
        return index < call->ranks;
    default:
        return FALSE;
    }
}

BufferRole expectation_agreed_buffer(const Case *call)
{
    if (call->collective == COLL_PREFIX_TOTAL)
        return BUFFER_TOTAL;
    return call->collective == COLL_ALLREDUCE ? BUFFER_RECV : N_BUFFERS;
}

char *expectation_describe_position(const Invocation *invocation, gint64 position)
{
    const Case *call = &invocation->call;
    gint64 length = MAX(input_length(invocation), 1);
    gint64 rank = only_root_has_input(call) ? call->root : position / length;
    return g_strdup_printf("element %" G_GINT64_FORMAT " of rank %" G_GINT64_FORMAT "'s input",
                           position % length, rank);
}

const char *expectation_buffer_name(const Case *call, BufferRole role)
{
    if (call->collective == COLL_BCAST)
        return "broadcast buffer";
    return role == BUFFER_SEND   ? "send buffer"
           : role == BUFFER_RECV ? "receive buffer"
                                 : "total buffer";
}
