#include "sim/engines/smpi/pmpi/node_costs.h"

#include <math.h>
#include <simgrid/host.h>
#include <xbt/config.h>

#include "models/platform/platform.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/network_model.h"
#include "sim/engines/machine/settings.h"

/* What the settings say of one size. */
typedef struct {
    gint64 bytes;
    double send, isend, receive;
    double latency_factor, bandwidth_factor;
} SizeCosts;

/* Remembered, as the settings are text. */
static const SizeCosts *size_costs(gint64 bytes)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_int64_hash, g_int64_equal);
    SizeCosts *costs = g_hash_table_lookup(known, &bytes);
    if (costs)
        return costs;
    costs = g_new(SizeCosts, 1);
    *costs = (SizeCosts){bytes,
                         factors_overhead(machine_setting("smpi/os"), bytes),
                         factors_overhead(machine_setting("smpi/ois"), bytes),
                         factors_overhead(machine_setting("smpi/or"), bytes),
                         network_model_latency_factor(bytes),
                         network_model_bandwidth_factor(bytes)};
    g_hash_table_add(known, costs);
    return costs;
}

static double quantity(NodeQuantity which, double otherwise)
{
    return node_get(&effects_enabled()->node, which, otherwise);
}

/* Of the narrowest link, before node_resources_add() widened them all. */
static double port_bandwidth(const SimulatedRank *from, const SimulatedRank *to)
{
    double bandwidth = sg_host_get_route_bandwidth(from->host, to->host);
    return bandwidth > 0 ? bandwidth / quantity(NODE_PORTS, 1) : INFINITY;
}

static void add_local(NodeCosts *costs, const SimulatedRank *from, const SimulatedRank *to,
                      gint64 bytes)
{
    costs->is_rendezvous |=
        (double)bytes >= quantity(NODE_INTRA_EAGER_LIMIT, sg_cfg_get_int(EAGER_LIMIT_KEY));
    costs->send_overhead =
        effects_intra_overhead(NODE_INTRA_SEND_OVERHEAD, bytes, costs->send_overhead);
    costs->receive_overhead =
        effects_intra_overhead(NODE_INTRA_RECEIVE_OVERHEAD, bytes, costs->receive_overhead);
    if (from->socket != to->socket)
        costs->latency = quantity(NODE_CROSS_SOCKET_LATENCY, costs->latency);
    costs->handshake = costs->latency;
    costs->rate_limit = port_bandwidth(from, to);
    costs->transfer = core_least_seconds(&to->core, bytes, costs->rate_limit);
}

static void add_remote(NodeCosts *costs, const SimulatedRank *from, const SimulatedRank *to,
                       const SizeCosts *size)
{
    costs->is_rendezvous |= size->bytes >= sg_cfg_get_int(EAGER_LIMIT_KEY);
    double further = costs->is_rendezvous ? quantity(NODE_RENDEZVOUS_OVERHEAD, 0) : 0;
    costs->send_overhead += further;
    costs->receive_overhead += further;
    costs->handshake = costs->latency * size_costs(0)->latency_factor;
    costs->latency *= size->latency_factor;
    double port = port_bandwidth(from, to);
    double all_ports = port * size->bandwidth_factor * quantity(NODE_PORTS, 1);
    double limit = quantity(NODE_FLOW_LIMIT, port) * size->bandwidth_factor;
    costs->rate_limit = limit < all_ports ? limit : -1;
    costs->transfer = (double)(size->bytes + SMPI_ENVELOPE_BYTES) / MIN(limit, all_ports);
}

NodeCosts node_costs(const Operation *send, gboolean blocks)
{
    const SimulatedRank *from = send->owner, *to = &from->simulation->of_rank[send->peer];
    const SizeCosts *size = size_costs(send->bytes);
    NodeCosts costs = {.is_local = from->node == to->node,
                       .is_rendezvous = send->kind == OPERATION_SYNCHRONOUS_SEND,
                       .send_overhead = blocks ? size->send : size->isend,
                       .receive_overhead = size->receive,
                       .latency = sg_host_get_route_latency(from->host, to->host)};
    if (costs.is_local)
        add_local(&costs, from, to, send->bytes);
    else
        add_remote(&costs, from, to, size);
    return costs;
}
