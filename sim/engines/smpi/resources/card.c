#include "sim/engines/smpi/resources/card.h"

#include <simgrid/comm.h>
#include <simgrid/engine.h>
#include <simgrid/mailbox.h>

#include "sim/engines/smpi/resources/s4u.h"

typedef struct {
    sg_mailbox_t mailbox; /* its own; SimGrid never frees one, so a Flow is used again */
    Card *from, *to;
    gint64 bytes;
    double rate;
    Task arrived;
    void *data;
    sg_comm_t put, get;
    int open_halves;
} Flow;

static GQueue spare_flows;
static gint64 flows_arrived;

double card_take_turn(Card *card)
{
    double turn = MAX(card->free_at, simgrid_get_clock());
    card->free_at = turn + card->gap;
    return turn;
}

gint64 card_flows_arrived(void)
{
    return flows_arrived;
}

/* SimGrid keeps a communication until the actor of each half has waited for it. */
static void close_half(Flow *flow, sg_comm_t half)
{
    sg_comm_wait(half);
    if (--flow->open_halves == 0)
        g_queue_push_head(&spare_flows, flow);
}

static void close_put(void *data)
{
    Flow *flow = data;
    close_half(flow, flow->put);
}

static void close_get(void *data)
{
    Flow *flow = data;
    close_half(flow, flow->get);
}

static void end_flow(void *data)
{
    Flow *flow = data;
    flows_arrived++;
    flow->arrived(flow->data);
    task_queue_defer(&flow->to->queue, close_get, flow);
    task_queue_defer(&flow->from->queue, close_put, flow);
}

static void open_put(void *data)
{
    Flow *flow = data;
    flow->put = s4u_put_async(flow->mailbox, flow->bytes, flow->rate, end_flow, flow);
}

static void open_get(void *data)
{
    Flow *flow = data;
    flow->get = s4u_get_async(flow->mailbox, end_flow);
}

static Flow *flow_new(void)
{
    static gint64 made;
    g_autofree char *name = g_strdup_printf("collsim flow %" G_GINT64_FORMAT, made++);
    Flow *flow = g_new(Flow, 1);
    flow->mailbox = sg_mailbox_by_name(name);
    return flow;
}

void card_send(Card *from, Card *to, gint64 bytes, double rate, Task arrived, void *data)
{
    Flow *flow = g_queue_is_empty(&spare_flows) ? flow_new() : g_queue_pop_head(&spare_flows);
    *flow = (Flow){flow->mailbox, from, to, bytes, rate, arrived, data, .open_halves = 2};
    task_queue_push(&from->queue, open_put, flow);
    task_queue_push(&to->queue, open_get, flow);
}
