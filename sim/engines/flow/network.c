#include "sim/engines/flow/network.h"

#include "sim/engines/flow/costs.h"
#include "sim/engines/flow/degradation.h"
#include "sim/engines/flow/link_table.h"
#include "sim/engines/flow/routes.h"
#include "sim/engines/flow/sharing/sharing.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/runtime/arena.h"
#include "sim/engines/timed/protocol.h"

enum { EVENT_START = FIRST_FLOW_EVENT };

static struct {
    const int *node_of;
    int *host_of_node;
    gboolean has_degraded_host;
    Arena arena;
    Flow *spare_flows;
} network;

static int host_of_rank(int rank)
{
    return network.host_of_node[network.node_of[rank]];
}

static HostCosts costs_of_host(int host)
{
    HostRates rates = machine_host(host)->rates;
    gboolean degrades = effects_conditions()->degradations != NULL;
    return (HostCosts){1 / rates.copy, 1 / rates.reduce,
                       degrades ? degradation_of(machine_simgrid_host(host)) : 1};
}

static HostCosts costs_of_node(int node)
{
    HostCosts costs = costs_of_host(network.host_of_node[node]);
    network.has_degraded_host |= costs.slowdown > 1;
    return costs;
}

static MachineTraits traits(const TimedRun *run G_GNUC_UNUSED)
{
    const Conditions *conditions = effects_conditions();
    const LoggpEffects *effects = effects_enabled();
    gboolean hosts_differ = conditions->degradations || machine_hosts_differ();
    return (MachineTraits){.eager_limit = costs_largest_own_eager(),
                           .least_send_overhead = factors_overhead(machine_setting("smpi/ois"), 0),
                           .host = costs_of_host(0),
                           .host_of_node = hosts_differ ? costs_of_node : NULL,
                           .effects = *effects,
                           .has_intra_node_costs = node_is_described(&effects->node),
                           .overlaps_exchanges = !node_is_described(&effects->node),
                           .fastest_sync = SYNC_RUN_AHEAD,
                           .skew = conditions->skew,
                           .noise = conditions->noise,
                           .seed = conditions->seed};
}

/* Every set of hosts is as likely, and they stay in order, as a batch system hands them out. */
static void allocate_hosts(int nodes, int sample)
{
    const Conditions *conditions = effects_conditions();
    const guint32 seed[] = {conditions->seed, sample, CONDITION_ALLOCATION};
    g_autoptr(GRand) random =
        conditions->scattered ? g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed)) : NULL;
    int hosts = conditions->scattered ? machine_host_count() : nodes;
    network.host_of_node = g_new(int, nodes);
    for (int host = 0, node = 0; node < nodes; host++)
        if (hosts - host == nodes - node ||
            g_rand_int_range(random, 0, hosts - host) < nodes - node)
            network.host_of_node[node++] = host;
}

static void follow_route(const Request *send, MessageCost *cost)
{
    const FlowRoute *route = routes_find(host_of_rank(send->owner), host_of_rank(send->peer));
    cost->per_byte = 1 / (route->limit * TICKS_PER_SECOND);
    cost->latency = ticks_from_seconds(route->latency * cost->latency_factor);
    cost->handshake =
        ticks_from_seconds(route->latency * costs_handshake_factor(message_is_within_node(send)));
    cost->transfer = cost->occupancy = ticks_from_seconds(cost->wire_bytes * cost->per_byte);
}

static void on_finished(Flow *flow, Ticks time)
{
    protocol_arrive(flow->message, time + flow->detour);
    flow->next_spare = network.spare_flows;
    network.spare_flows = flow;
}

static void on_start(void *subject)
{
    Flow *flow = subject;
    const Request *send = flow->message;
    if (effects_conditions()->adaptive) {
        double direct = flow->route->latency;
        flow->route = routes_choose(host_of_rank(send->owner), host_of_rank(send->peer));
        flow->detour = ticks_from_seconds(MAX(flow->route->latency - direct, 0));
    }
    gint64 bytes = request_bytes(send);
    for (const Hop *hop = flow->route->hops; hop < flow->route->hops + flow->route->n_forward;
         hop++) {
        hop->link->bytes += bytes;
        hop->link->load += (double)bytes * hop->share;
    }
    sharing_start(flow);
}

static void depart(TimedRequest *send, const MessageCost *cost, Ticks time)
{
    protocol_left(send, time);
    FlowRoute *route =
        routes_find(host_of_rank(send->request.owner), host_of_rank(send->request.peer));
    if (route->n_hops == 0) {
        protocol_arrive(send, time + MAX(cost->latency + cost->transfer, cost->least_duration));
        return;
    }
    Flow *flow = network.spare_flows;
    if (flow)
        network.spare_flows = flow->next_spare;
    else
        flow = arena_take(&network.arena, sizeof *flow);
    *flow = (Flow){.message = send,
                   .route = route,
                   .bytes = cost->wire_bytes,
                   .not_before = time + cost->least_duration};
    events_schedule(time + cost->latency, EVENT_START, flow);
}

static void open_network(const TimedRun *run)
{
    routes_reset();
    network.node_of = run->node_map->node_of;
    network.has_degraded_host = FALSE;
    allocate_hosts(run->node_map->nodes, run->sample);
    sharing_open(effects_conditions()->sharing, on_finished);
    events.handlers[EVENT_START] = on_start;
}

static void close_network(void)
{
    sharing_close();
    g_clear_pointer(&network.host_of_node, g_free);
    arena_reset(&network.arena);
    network.spare_flows = NULL;
}

gboolean flow_network_met_degradation(void)
{
    gboolean met = network.has_degraded_host;
    for (guint i = 0; i < link_table_all()->len; i++) {
        const FlowLink *link = link_table_all()->pdata[i];
        met |= link->degraded && link->bytes > 0;
    }
    return met;
}

const Network flow_network = {traits,       open_network, close_network, costs_by_size,
                              follow_route, NULL,         depart};
