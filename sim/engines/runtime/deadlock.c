/* Puts a deadlock into words by following one chain of waits. */
#include "sim/engines/runtime/state.h"

enum { LONGEST_CHAIN_SHOWN = 6 };

static void note_obstacle(Request *request, void *data)
{
    const Request **obstacles = data;
    const Request **known = &obstacles[request->owner];
    const RankExtras *extras = runtime.ranks[request->owner].extras;
    int wanted = REQUEST_AWAITED | (extras && extras->is_polling ? REQUEST_WATCHED : 0);
    gboolean blocks = request->state & wanted && !(request->state & REQUEST_COMPLETE) &&
                      !runtime.ranks[request->owner].returned;
    if (blocks && (!*known || request->sequence < (*known)->sequence))
        *known = request;
}

static void describe_wait(GString *text, const Request *request)
{
    g_string_append_printf(text, "rank %d waits to %s ", request->owner,
                           request->kind == REQUEST_RECEIVE ? "receive from" : "send to");
    if (request->peer == MPI_ANY_SOURCE)
        g_string_append(text, "any rank");
    else
        g_string_append_printf(text, "rank %d", request->peer);
    if (request_is_internal(request))
        g_string_append(text, " within a collective call");
    else if (request->tag != MPI_ANY_TAG)
        g_string_append_printf(text, " (tag %d)", request->tag);
}

static void describe_listener(GString *text, int rank, const char *lead)
{
    const RankExtras *extras = runtime.ranks[rank].extras;
    if (runtime.ranks[rank].listens)
        g_string_append_printf(text, "%srank %d %s %s", lead, rank,
                               extras->is_polling ? "polls forever with" : "waits in",
                               extras->waits_in);
}

static void describe_chain(GString *text, const Request **obstacles, int rank)
{
    int shown = 0;
    for (; rank >= 0 && obstacles[rank]; shown++) {
        if (shown == LONGEST_CHAIN_SHOWN) {
            g_string_append(text, "; and so on");
            return;
        }
        const Request *request = g_steal_pointer(&obstacles[rank]);
        g_string_append(text, shown == 0 ? ": " : "; ");
        describe_wait(text, request);
        rank = request->peer;
    }
    if (rank >= 0 && runtime.ranks[rank].returned)
        g_string_append(text, ", which has returned");
    else if (rank >= 0)
        describe_listener(text, rank, shown == 0 ? ": " : "; ");
}

void deadlock_describe(RunOutcome *outcome)
{
    g_autofree const Request **obstacles = g_new0(const Request *, runtime.n_ranks);
    runtime_foreach_request(note_obstacle, obstacles);
    int blocked = 0;
    for (int rank = runtime.n_ranks - 1; rank >= 0; rank--) {
        if (!runtime.ranks[rank].returned) {
            blocked++;
            outcome->rank = rank;
        }
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "deadlock of %d of %d ranks", blocked, runtime.n_ranks);
    describe_chain(text, obstacles, outcome->rank);

    outcome->end = RUN_DEADLOCK;
    g_strlcpy(outcome->message, text->str, RUN_MESSAGE_SIZE);
    outcome->n_frames = runtime_backtrace(outcome->rank, outcome->frames);
}
