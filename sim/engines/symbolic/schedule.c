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

void schedule_begin(Schedule schedule)
{
    current = schedule;
    draws = 0;
    if (!held)
        held = g_array_new(FALSE, FALSE, sizeof(Deferred));
    g_array_set_size(held, 0);
}

void schedule_enter(int rank)
{
    if (current.order == ORDER_NATURAL)
        return;
    g_array_append_vals(held, &(Deferred){NULL, rank}, 1);
    runtime_suspend();
}

static void complete(Request *request)
{
    if (current.order == ORDER_NATURAL)
        runtime_complete(request);
    else
        g_array_append_vals(held, &(Deferred){request, -1}, 1);
}

static gboolean is_buffered(const Request *request)
{
    return current.eager && request->kind == REQUEST_SEND;
}

void schedule_posted(Request *request)
{
    if (is_buffered(request))
        complete(request);
}

void schedule_matched(Request *send, Request *receive)
{
    if (!is_buffered(send))
        complete(send);
    complete(receive);
}

gboolean schedule_advance(void)
{
    if (held->len == 0)
        return FALSE;
    guint index = current.order == ORDER_REVERSED ? held->len - 1
                                                  : mix_pair(current.order, draws++) % held->len;
    Deferred event = g_array_index(held, Deferred, index);
    g_array_remove_index_fast(held, index);
    if (event.request)
        runtime_complete(event.request);
    else
        runtime_resume(event.rank);
    return TRUE;
}
