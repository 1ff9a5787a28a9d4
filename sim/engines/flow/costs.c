#include "sim/engines/flow/costs.h"

#include <xbt/config.h>

#include "models/platform/platform.h"
#include "models/support/error.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/network_model.h"
#include "sim/engines/machine/settings.h"

static double handshake_factor;

gboolean costs_prepare(GError **error)
{
    if (!network_model_is_known())
        return fail_input(error, "the flow engine lacks the network model %s; use --engine smpi",
                          machine_setting("network/model"));
    if (node_is_described(&effects_enabled()->node))
        handshake_factor = network_model_latency_factor(0);
    return TRUE;
}

double costs_handshake_factor(gboolean within_node)
{
    return within_node ? 1 : handshake_factor;
}

static double overhead(const char *key, gint64 bytes)
{
    return factors_overhead(machine_setting(key), bytes);
}

/* Without a node, SMPI charges nothing for the blocking ends of a message that is not buffered. */
static void charge_as_smpi(MessageCost *cost, gboolean is_detached)
{
    cost->ssend = ticks_from_seconds(overhead("smpi/os", cost->bytes));
    cost->isend = cost->issend = ticks_from_seconds(overhead("smpi/ois", cost->bytes));
    cost->send = is_detached ? cost->ssend : 0;
    cost->receive = is_detached ? ticks_from_seconds(overhead("smpi/or", cost->bytes)) : 0;
}

static void charge_with_node(MessageCost *cost, const NodeModel *node, gboolean within_node)
{
    double send = overhead("smpi/os", cost->bytes), isend = overhead("smpi/ois", cost->bytes);
    double receive = overhead("smpi/or", cost->bytes);
    double handshake = within_node ? 0 : node_get(node, NODE_RENDEZVOUS_OVERHEAD, 0);
    if (within_node) {
        send = effects_intra_overhead(NODE_INTRA_SEND_OVERHEAD, cost->bytes, send);
        isend = effects_intra_overhead(NODE_INTRA_SEND_OVERHEAD, cost->bytes, isend);
        receive = effects_intra_overhead(NODE_INTRA_RECEIVE_OVERHEAD, cost->bytes, receive);
    }
    cost->ssend = ticks_from_seconds(send + handshake);
    cost->issend = ticks_from_seconds(isend + handshake);
    cost->synchronous_receive = ticks_from_seconds(receive + handshake);
    cost->send = cost->rendezvous ? cost->ssend : ticks_from_seconds(send);
    cost->isend = cost->rendezvous ? cost->issend : ticks_from_seconds(isend);
    cost->receive = cost->rendezvous ? cost->synchronous_receive : ticks_from_seconds(receive);
}

MessageCost costs_by_size(gboolean within_node, gint64 bytes)
{
    const NodeModel *node = &effects_enabled()->node;
    double eager_limit = sg_cfg_get_int(EAGER_LIMIT_KEY);
    double early_limit = sg_cfg_get_int(EARLY_DEPARTURE_KEY);
    MessageCost cost = {.bytes = bytes, .latency_factor = 1, .wire_bytes = (double)bytes};
    if (within_node) {
        eager_limit = node_get(node, NODE_INTRA_EAGER_LIMIT, eager_limit);
    } else {
        cost.latency_factor = network_model_latency_factor(bytes);
        cost.wire_bytes =
            (double)(bytes + SMPI_ENVELOPE_BYTES) / network_model_bandwidth_factor(bytes);
    }
    if (node_is_described(node)) {
        cost.rendezvous = (double)bytes >= eager_limit;
        charge_with_node(&cost, node, within_node);
    } else {
        cost.rendezvous = (double)bytes >= early_limit;
        cost.buffered = cost.rendezvous && (double)bytes < eager_limit;
        charge_as_smpi(&cost, (double)bytes < eager_limit);
    }
    return cost;
}

gint64 costs_largest_own_eager(void)
{
    double limit = sg_cfg_get_int(EAGER_LIMIT_KEY);
    return (gint64)node_get(&effects_enabled()->node, NODE_INTRA_EAGER_LIMIT, limit) - 1;
}
