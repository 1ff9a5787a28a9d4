/* The arguments of the MPI function for a case, in all its circumstances. */
#include "sim/engines/invocation/invocation.h"

/* What a function gets for one of its buffers. */
typedef struct {
    void *buffer;
    LayoutCounts counts;
    MPI_Datatype type;
} Argument;

/* A valid handle, so that only code that relies on it goes wrong. */
#define NONSENSE_TYPE MPI_LONG_DOUBLE
enum { NONSENSE_COUNT = -12345, OTHER_NONSENSE_COUNT = 54321 };

static Argument argument_of(const Invocation *invocation, int rank, BufferRole role, void *buffer,
                            const CallHandles *handles)
{
    const Case *call = &invocation->call;
    const Layout *layout = &invocation->layout;
    gboolean is_replaced = layout_in_place(layout, rank) == role;
    Argument given = {is_replaced ? MPI_IN_PLACE : buffer, layout_counts(layout, rank, role),
                      handles->type};
    if (circumstances_has_other_type(call, rank, role)) {
        given.type = handles->other_type;
        given.counts.count /= circumstances_other_type(call).group;
    }
    if (layout_elements(layout, rank, role) != BUFFER_UNUSED)
        return given;

    CaseIgnored ignored = call->circumstances[CIRCUMSTANCE_IGNORED];
    if (ignored == IGNORED_REPEATED && is_replaced && layout->info->has_send_type) {
        given.counts = layout_counts(layout, rank, role == BUFFER_SEND ? BUFFER_RECV : BUFFER_SEND);
        if (given.counts.counts)
            given.counts.count = given.counts.counts[rank];
    }
    if (ignored == IGNORED_REPEATED)
        return given;
    if (ignored == IGNORED_NULL && !is_replaced)
        given.buffer = NULL;
    /* A reduction has one count and one type, which every rank needs. */
    if (!layout->info->has_send_type || (ignored == IGNORED_PLAIN && !is_replaced))
        return given;
    if (ignored != IGNORED_NONSENSE)
        return (Argument){given.buffer, {0}, MPI_DATATYPE_NULL};
    return (Argument){
        given.buffer, {.count = rank % 2 ? OTHER_NONSENSE_COUNT : NONSENSE_COUNT}, NONSENSE_TYPE};
}

CollArguments invocation_arguments(const Invocation *invocation, int rank,
                                   void *const buffers[N_BUFFERS], const CallHandles *handles)
{
    Argument send = argument_of(invocation, rank, BUFFER_SEND, buffers[BUFFER_SEND], handles);
    Argument receive = argument_of(invocation, rank, BUFFER_RECV, buffers[BUFFER_RECV], handles);
    return (CollArguments){.sendbuf = send.buffer,
                           .recvbuf = receive.buffer,
                           .total = buffers[BUFFER_TOTAL],
                           .sendcount = send.counts.count,
                           .count = receive.counts.count,
                           .sendcounts = send.counts.counts,
                           .senddispls = send.counts.displs,
                           .counts = receive.counts.counts,
                           .displs = receive.counts.displs,
                           .sendtype = send.type,
                           .type = receive.type,
                           .op = handles->op,
                           .root = invocation->call.root,
                           .comm = handles->comm};
}
