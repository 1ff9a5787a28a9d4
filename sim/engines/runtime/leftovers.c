/* A function that returns with messages under way has not done its work yet. */
#include "sim/engines/runtime/state.h"

typedef struct {
    const Request *unawaited, *unreceived;
} Leftovers;

static int culprit(const Request *request)
{
    return request->state & REQUEST_RETIRED ? request->peer : request->owner;
}

/* Keeps the oldest of the lowest rank. */
static void note(Request *request, void *data)
{
    Leftovers *leftovers = data;
    if (request->state & REQUEST_RETIRED && request->state & REQUEST_MATCHED)
        return;
    const Request **known =
        request->state & REQUEST_RETIRED ? &leftovers->unreceived : &leftovers->unawaited;
    if (!*known || culprit(request) < culprit(*known) ||
        (culprit(request) == culprit(*known) && request->sequence < (*known)->sequence))
        *known = request;
}

void leftovers_find(RunOutcome *outcome)
{
    Leftovers leftovers = {0};
    runtime_foreach_request(note, &leftovers);
    const Request *request = leftovers.unawaited ? leftovers.unawaited : leftovers.unreceived;
    if (!request)
        return;
    outcome->end = RUN_LEFTOVER;
    outcome->rank = culprit(request);
    g_autofree char *peer = request->peer == MPI_ANY_SOURCE
                                ? g_strdup("any rank")
                                : g_strdup_printf("rank %d", request->peer);
    if (leftovers.unawaited)
        g_snprintf(outcome->message, RUN_MESSAGE_SIZE,
                   "rank %d returned without waiting for its %s %s", request->owner,
                   request->kind == REQUEST_RECEIVE ? "receive from" : "send to", peer);
    else
        g_snprintf(outcome->message, RUN_MESSAGE_SIZE,
                   "%s never received the message with tag %d that rank %d sent", peer,
                   request->tag, request->owner);
}
