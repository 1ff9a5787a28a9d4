#include "sim/engines/loggp/network.h"

#include "sim/engines/loggp/links.h"

Fabric fabrics[2];

static const LoggpModel *model;

static MachineTraits traits(const TimedRun *run)
{
    const LoggpModel *given = run->model;
    LoggpOverhead least = given->inter_node.segments[0].isend;
    return (MachineTraits){.eager_limit = loggp_eager_limit(given, TRUE),
                           .least_send_overhead = least.fixed,
                           .host = {given->copy_per_byte, given->reduce_per_byte, 1},
                           .effects = given->effects,
                           .has_intra_node_costs = given->intra_node.n_segments > 0,
                           .fastest_sync =
                               timed_run_shares_nodes(run) ? SYNC_RUN_AHEAD : SYNC_UNCONTENDED};
}

static void open_fabric(Fabric *fabric, LoggpSharing sharing, double width, int n_ports,
                        const int *port_of)
{
    *fabric = (Fabric){.n_ports = n_ports, .port_of = port_of, .width = width};
    if (sharing == LOGGP_SERIAL)
        fabric->serial = g_new0(SerialPort, n_ports);
    else if (sharing == LOGGP_SHARED && width > 1)
        fabric->wide = g_new0(WidePort, n_ports);
    else if (sharing == LOGGP_SHARED)
        fabric->shared = g_new0(SharedPort, n_ports);
}

static void open_links(const TimedRun *run)
{
    model = run->model;
    if (events.sync == SYNC_UNCONTENDED)
        return;
    const int *node_of = timed_run_shares_nodes(run) ? run->node_map->node_of : NULL;
    open_fabric(&fabrics[FALSE], model->inter_node.sharing, loggp_link_width(model),
                node_of ? run->node_map->nodes : run->ranks, node_of);
    if (message_costs.node_of && !node_is_described(&model->effects.node))
        open_fabric(&fabrics[TRUE], model->intra_node.sharing, 1, run->ranks, NULL);
    serial_handle_events();
    if (fabrics[FALSE].wide)
        wide_handle_events();
    else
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
        for (int port = 0; fabric->wide && port < fabric->n_ports; port++) {
            finish_queue_clear(&fabric->wide[port].outgoing.messages);
            finish_queue_clear(&fabric->wide[port].incoming.messages);
        }
        g_free(fabric->wide);
        g_free(fabric->shared);
        g_free(fabric->serial);
        *fabric = (Fabric){0};
    }
}

static Ticks overhead(LoggpOverhead cost, gint64 bytes, double further)
{
    return ticks_from_seconds(loggp_overhead(cost, (double)bytes) + further);
}

static MessageCost cost_of(gboolean within_node, gint64 bytes)
{
    const LoggpLink *link = within_node ? &model->intra_node : &model->inter_node;
    LoggpSegment segment =
        within_node ? loggp_segment_in_node(model, bytes) : *loggp_segment(link, bytes);
    Ticks transfer = ticks_from_seconds(loggp_transfer(&segment, (double)bytes));
    gboolean rendezvous = bytes > loggp_eager_limit(model, within_node);
    double synchronous = within_node ? 0 : loggp_rendezvous_overhead(model);
    double standard = rendezvous ? synchronous : 0;
    return (MessageCost){.bytes = bytes,
                         .send = overhead(segment.send, bytes, standard),
                         .ssend = overhead(segment.send, bytes, synchronous),
                         .isend = overhead(segment.isend, bytes, standard),
                         .issend = overhead(segment.isend, bytes, synchronous),
                         .receive = overhead(segment.receive, bytes, standard),
                         .synchronous_receive = overhead(segment.receive, bytes, synchronous),
                         .latency = ticks_from_seconds(loggp_latency(link, &segment)),
                         .transfer = transfer,
                         .occupancy = ticks_from_seconds(segment.g) + transfer,
                         .handshake = ticks_from_seconds(link->handshake),
                         .per_byte = segment.G,
                         .sharing = link->sharing,
                         .rendezvous = rendezvous};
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
