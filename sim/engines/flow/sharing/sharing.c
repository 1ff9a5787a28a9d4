#include "sim/engines/flow/sharing/sharing.h"

#include "sim/engines/flow/sharing/max_min.h"

/* The exact method lives on a credit of hops to visit. A flow earns about what the runtime spends
 * on its message anyway, and no more can be saved up than some hundredths of a second. */
enum { MOST_CREDIT = 1000000, CREDIT_PER_FLOW = 12, CREDIT_PER_SOLUTION = 16 };

static struct {
    SharingMethod method;
    gboolean per_link;
    gint64 credit;
    guint64 flows; /* that were queued on their links */
    FlowFinished finished;
} sharing;

static void on_link_served(void *owner)
{
    Flow *flow = owner;
    if (--flow->links_left > 0)
        return;
    route_add_demand(flow->route, -1);
    sharing.finished(flow, MAX(events.now, flow->not_before));
}

static void on_link_alarm(void *queue)
{
    shared_link_on_alarm(queue, on_link_served, EVENT_LINK_ALARM);
}

/* Each link divides itself equally among the flows that it has yet to serve, whatever the others
 * do. So none carries more than it can, but one may serve a flow sooner than its route allows. */
static void queue_on_each_link(Flow *flow, double bytes)
{
    const FlowRoute *route = flow->route;
    Ticks alone = events.now + ticks_from_seconds(bytes / route->limit / TICKS_PER_SECOND);
    flow->not_before = MAX(flow->not_before, alone);
    flow->links_left = route->n_hops;
    sharing.flows++;
    for (int i = 0; i < route->n_hops; i++) {
        FlowLink *link = route->hops[i].link;
        double work = bytes * route->hops[i].share / link->capacity;
        shared_link_join(&link->queue, ticks_from_seconds(work / TICKS_PER_SECOND), sharing.flows,
                         flow, EVENT_LINK_ALARM);
    }
}

static void on_solve(void *unused G_GNUC_UNUSED)
{
    if (sharing.per_link)
        return;
    if (sharing.method == SHARING_AUTO && sharing.credit < 0) {
        sharing.per_link = TRUE;
        max_min_hand_over(queue_on_each_link);
    } else {
        sharing.credit += CREDIT_PER_SOLUTION - max_min_solve();
        sharing.credit = MIN(sharing.credit, MOST_CREDIT);
    }
}

void sharing_start(Flow *flow)
{
    route_add_demand(flow->route, 1);
    if (sharing.per_link) {
        queue_on_each_link(flow, flow->bytes);
    } else {
        sharing.credit += CREDIT_PER_FLOW;
        max_min_start(flow);
    }
}

void sharing_open(SharingMethod method, FlowFinished finished)
{
    sharing.method = method;
    sharing.per_link = method == SHARING_PER_LINK;
    sharing.credit = MOST_CREDIT;
    sharing.finished = finished;
    max_min_open(finished);
    events.handlers[EVENT_SOLVE] = on_solve;
    events.handlers[EVENT_LINK_ALARM] = on_link_alarm;
}

void sharing_close(void)
{
    max_min_close();
}

gboolean sharing_was_approximate(void)
{
    return sharing.per_link;
}

void link_reset(FlowLink *link)
{
    g_free(link->uses);
    fair_share_clear(&link->queue.share);
    *link = (FlowLink){.name = link->name, .capacity = link->capacity, .degraded = link->degraded};
}
