#include "sim/engines/smpi/pmpi/leftovers.h"

#include "sim/engines/smpi/pmpi/operation.h"

static char *describe_request(const Operation *operation)
{
    g_autofree char *what = NULL;
    if (operation->kind == OPERATION_LIBRARY)
        what = g_strdup(operation->call);
    else if (operation->peer == MPI_ANY_SOURCE)
        what = g_strdup("receive from any rank");
    else
        what = g_strdup_printf(
            "%s rank %d", operation_sends(operation) ? "send to" : "receive from", operation->peer);
    return g_strdup_printf("rank %d returned without waiting for its %s", operation->owner->rank,
                           what);
}

char *leftovers_describe(const Simulation *simulation)
{
    for (int rank = 0; rank < simulation->ranks; rank++) {
        const GList *oldest = simulation->of_rank[rank].active.head;
        if (oldest)
            return describe_request(oldest->data);
    }
    for (int rank = 0; rank < simulation->ranks; rank++) {
        const GList *oldest = simulation->of_rank[rank].unexpected.head;
        const Operation *send = oldest ? oldest->data : NULL;
        if (send)
            return g_strdup_printf(
                "rank %d never received the message with tag %d that rank %d sent", rank, send->tag,
                send->owner->rank);
    }
    return NULL;
}
