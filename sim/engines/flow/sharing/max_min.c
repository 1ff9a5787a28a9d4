#include "sim/engines/flow/sharing/max_min.h"

#include "sim/engines/flow/sharing/filling.h"
#include "sim/engines/flow/sharing/finish_order.h"

#define NO_ALARM G_MAXINT64

static struct {
    FlowFinished finished;
    FinishOrder order;
    Ticks alarm;        /* the earliest that is scheduled */
    GPtrArray *changed; /* links, which carry `visit` */
    GPtrArray *solved;  /* routes */
    guint visit;
} solver;

static void note_contended_links(const FlowRoute *route)
{
    for (int i = 0; i < route->n_hops; i++) {
        FlowLink *link = route->hops[i].link;
        if (link->visit == solver.visit || !link_is_contended(link))
            continue;
        if (solver.changed->len == 0)
            events_schedule(events.now, EVENT_SOLVE, NULL);
        link->visit = solver.visit;
        g_ptr_array_add(solver.changed, link);
    }
}

static void foresee_finish(FlowRoute *route)
{
    finish_order_move(&solver.order, route, events.now + finish_queue_wait(&route->flows));
}

/* An alarm that has become too early stays: it will find nothing finished and set the next. The
 * coming solution sets one anyway. */
static void set_alarm(void)
{
    if (solver.changed->len > 0 || solver.order.length == 0 ||
        solver.order.heap->time >= solver.alarm)
        return;
    solver.alarm = solver.order.heap->time;
    events_schedule(solver.alarm, EVENT_ROUTE_ALARM, NULL);
}

static void activate(FlowRoute *route)
{
    for (int i = 0; i < route->n_hops; i++) {
        FlowLink *link = route->hops[i].link;
        if (link->n_uses == link->room) {
            link->room = MAX(2 * link->room, 4);
            link->uses = g_renew(Crossing, link->uses, link->room);
        }
        route->hops[i].slot = link->n_uses;
        link->uses[link->n_uses++] = (Crossing){route, i};
    }
    route->flows.rate = route->limit;
    finish_order_add(&solver.order, route);
}

static void deactivate(FlowRoute *route)
{
    for (int i = 0; i < route->n_hops; i++) {
        FlowLink *link = route->hops[i].link;
        Crossing last = link->uses[--link->n_uses];
        link->uses[route->hops[i].slot] = last;
        last.route->hops[last.hop].slot = route->hops[i].slot;
    }
    finish_queue_clear(&route->flows);
    finish_order_remove(&solver.order, route);
}

static void serve(FlowRoute *route)
{
    finish_queue_serve(&route->flows, events.now - route->updated);
    route->updated = events.now;
}

void max_min_start(Flow *flow)
{
    FlowRoute *route = flow->route;
    serve(route);
    if (route->flows.length == 0)
        activate(route);
    finish_queue_add(&route->flows, flow->bytes, flow);
    note_contended_links(route);
    if (finish_queue_entries(&route->flows)->owner == flow)
        foresee_finish(route);
    set_alarm();
}

static void finish_flows(FlowRoute *route)
{
    serve(route);
    note_contended_links(route);
    int before = route->flows.length;
    for (Flow *flow; (flow = finish_queue_take(&route->flows));)
        solver.finished(flow, MAX(events.now, flow->not_before));
    route_add_demand(route, route->flows.length - before);
    if (route->flows.length > 0)
        foresee_finish(route);
    else
        deactivate(route);
}

static void on_alarm(void *unused G_GNUC_UNUSED)
{
    if (solver.alarm != events.now)
        return;
    solver.alarm = NO_ALARM;
    while (solver.order.length > 0 && solver.order.heap->time <= events.now)
        finish_flows(solver.order.heap->route);
    set_alarm();
}

gint64 max_min_solve(void)
{
    gint64 visits = filling_solve(solver.changed, solver.solved, solver.visit++);
    for (guint i = 0; i < solver.solved->len; i++)
        foresee_finish(solver.solved->pdata[i]);
    solver.changed->len = solver.solved->len = 0;
    set_alarm();
    return visits;
}

void max_min_hand_over(void (*take)(Flow *flow, double bytes))
{
    for (int i = 0; i < solver.order.length; i++) {
        FlowRoute *route = solver.order.heap[i].route;
        serve(route);
        const FinishEntry *entries = finish_queue_entries(&route->flows);
        for (int flow = 0; flow < route->flows.length; flow++)
            take(entries[flow].owner, MAX(entries[flow].done_at - route->flows.served, 0));
        finish_queue_clear(&route->flows);
    }
    solver.order.length = 0;
}

/* Routes outlive a run, so `visit` goes on from the last. */
void max_min_open(FlowFinished finished)
{
    solver.finished = finished;
    solver.alarm = NO_ALARM;
    solver.changed = g_ptr_array_new();
    solver.solved = g_ptr_array_new();
    solver.visit++;
    events.handlers[EVENT_ROUTE_ALARM] = on_alarm;
}

void max_min_close(void)
{
    for (int i = 0; i < solver.order.length; i++)
        finish_queue_clear(&solver.order.heap[i].route->flows);
    g_free(solver.order.heap);
    solver.order = (FinishOrder){0};
    g_ptr_array_unref(solver.changed);
    g_ptr_array_unref(solver.solved);
}
