#include "sim/engines/symbolic/schedule.h"

#include "sim/findings/mix.h"

/* Something held back: a request's completion, or else a rank's start. */
typedef struct {
    Request *request;
    int rank;
} Deferred;

static Schedule current;
static GArray *held;
static guint64 draws;

/* A loop that sleeps between its polls would take hours over so many. */
enum { PROLONGED_POLLS = 20000, MOST_PROLONGED_MICROSECONDS = 100000 };

static int prolonged_polls;
static gint64 first_poll_time;

void schedule_begin(Schedule schedule)
{
    current = schedule;
    draws = 0;
    prolonged_polls = 0;
    if (!held)
        held = g_array_new(FALSE, FALSE, sizeof(Deferred));
    g_array_set_size(held, 0);
}

static gboolean runs_ahead(void)
{
    return current.order == ORDER_LOWEST_AHEAD || current.order == ORDER_HIGHEST_AHEAD;
}

static void hold_rank(int rank)
{
    g_array_append_vals(held, &(Deferred){NULL, rank}, 1);
    runtime_suspend();
}

void schedule_enter(int rank)
{
    if (current.order != ORDER_NATURAL)
        hold_rank(rank);
}

static void complete(Request *request)
{
    if (current.order == ORDER_NATURAL || runs_ahead())
        runtime_complete(request);
    else
        g_array_append_vals(held, &(Deferred){request, -1}, 1);
}

gboolean schedule_buffers(const Request *request)
{
    return current.eager && request->kind == REQUEST_SEND;
}

void schedule_posted(Request *request)
{
    if (runs_ahead() && request->kind != REQUEST_RECEIVE && request->peer != request->owner)
        hold_rank(request->owner);
    if (schedule_buffers(request))
        complete(request);
}

void schedule_matched(Request *send, Request *receive)
{
    if (!schedule_buffers(send))
        complete(send);
    complete(receive);
}

gboolean schedule_prolongs_polling(void)
{
    if (prolonged_polls == 0)
        first_poll_time = g_get_monotonic_time();
    return prolonged_polls++ < PROLONGED_POLLS &&
           g_get_monotonic_time() - first_poll_time < MOST_PROLONGED_MICROSECONDS;
}

static guint next_index(void)
{
    if (current.order == ORDER_REVERSED)
        return held->len - 1;
    if (!runs_ahead())
        return mix_pair(current.order, draws++) % held->len;
    const Deferred *all = (const Deferred *)held->data;
    guint best = 0;
    for (guint i = 1; i < held->len; i++)
        if ((all[i].rank < all[best].rank) == (current.order == ORDER_LOWEST_AHEAD))
            best = i;
    return best;
}

gboolean schedule_advance(void)
{
    if (held->len == 0)
        return FALSE;
    guint index = next_index();
    Deferred event = g_array_index(held, Deferred, index);
    g_array_remove_index_fast(held, index);
    if (event.request)
        runtime_complete(event.request);
    else
        runtime_resume(event.rank);
    return TRUE;
}
