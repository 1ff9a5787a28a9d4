#include "sim/engines/loggp/network.h"

#include "sim/engines/loggp/links.h"

Fabric fabrics[2];

static const LoggpModel *model;

static gint64 eager_limit(const LoggpModel *given, gboolean within_node)
{
    double own = node_get(&given->effects.node, NODE_INTRA_EAGER_LIMIT, -1);
    return within_node && own >= 0 ? (gint64)own - 1 : given->eager_limit;
}

static MachineTraits traits(const TimedRun *run)
{
    const LoggpModel *given = run->model;
    LoggpOverhead least = given->inter_node.segments[0].isend;
    return (MachineTraits){.eager_limit = eager_limit(given, TRUE),
                           .least_send_overhead = least.fixed,
                           .host = {given->copy_per_byte, given->reduce_per_byte, 1},
                           .effects = given->effects,
                           .has_intra_node_costs = given->intra_node.n_segments > 0,
                           .fastest_sync =
                               timed_run_shares_nodes(run) ? SYNC_RUN_AHEAD : SYNC_UNCONTENDED};
}

static void open_fabric(Fabric *fabric, LoggpSharing sharing, int n_ports, const int *port_of)
{
    *fabric = (Fabric){.n_ports = n_ports, .port_of = port_of};
    if (sharing == LOGGP_SERIAL)
        fabric->serial = g_new0(SerialPort, n_ports);
    if (sharing == LOGGP_SHARED)
        fabric->shared = g_new0(SharedPort, n_ports);
}

static void open_links(const TimedRun *run)
{
    model = run->model;
    if (events.sync == SYNC_UNCONTENDED)
        return;
    const int *node_of = timed_run_shares_nodes(run) ? run->node_map->node_of : NULL;
    open_fabric(&fabrics[FALSE], model->inter_node.sharing,
                node_of ? run->node_map->nodes : run->ranks, node_of);
    if (message_costs.node_of && !node_is_described(&model->effects.node))
        open_fabric(&fabrics[TRUE], model->intra_node.sharing, run->ranks, NULL);
    serial_handle_events();
    shared_handle_events();
}

static void close_links(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fabrics); i++) {
        Fabric *fabric = &fabrics[i];
        for (int port = 0; fabric->shared && port < fabric->n_ports; port++) {
            fair_share_clear(&fabric->shared[port].outgoing.share);
            fair_share_clear(&fabric->shared[port].incoming.share);
        }
        g_free(fabric->shared);
        g_free(fabric->serial);
        *fabric = (Fabric){0};
    }
}

static MessageCost cost_of(gboolean within_node, gint64 bytes)
{
    const LoggpLink *link = within_node ? &model->intra_node : &model->inter_node;
    const LoggpSegment *segment = loggp_segment(link, bytes);
    Ticks transfer = ticks_from_seconds(loggp_transfer(segment, (double)bytes));
    Ticks send = ticks_from_seconds(loggp_overhead(segment->send, (double)bytes));
    Ticks isend = ticks_from_seconds(loggp_overhead(segment->isend, (double)bytes));
    Ticks receive = ticks_from_seconds(loggp_overhead(segment->receive, (double)bytes));
    return (MessageCost){.bytes = bytes,
                         .send = send,
                         .ssend = send,
                         .isend = isend,
                         .issend = isend,
                         .receive = receive,
                         .synchronous_receive = receive,
                         .latency = ticks_from_seconds(loggp_latency(link, segment)),
                         .transfer = transfer,
                         .occupancy = ticks_from_seconds(segment->g) + transfer,
                         .handshake = ticks_from_seconds(link->handshake),
                         .per_byte = segment->G,
                         .sharing = link->sharing,
                         .rendezvous = bytes > eager_limit(model, within_node)};
}

static void announce(const TimedRequest *send, const MessageCost *cost)
{
    if (cost->sharing == LOGGP_SERIAL)
        serial_announce(send);
}

static void depart(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    if (cost->sharing == LOGGP_SERIAL) {
        serial_depart(send, cost, time);
        return;
    }
    protocol_left(send, time);
    Ticks idle_arrival = time + cost->latency + cost->transfer;
    if (cost->sharing == LOGGP_SHARED)
        events_schedule(idle_arrival - cost->occupancy, EVENT_JOIN, send);
    else
        protocol_arrive(send, idle_arrival);
}

const Network loggp_network = {traits, open_links, close_links, cost_of, NULL, announce, depart};
