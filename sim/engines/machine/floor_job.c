/* Answers a FloorRequest from the routes alone, without a simulation. */
#include <math.h>
#include <xbt/config.h>

#include "models/platform/platform.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/link_loads.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"

/* The other network models do not read this setting. */
static double bandwidth_factor(gint64 bytes)
{
    return g_str_equal(machine_setting("network/model"), "SMPI")
               ? factors_factor(machine_setting("smpi/bw-factor"), bytes)
               : 1;
}

gboolean machine_floor_job(const Setup *setup, gconstpointer request, gpointer reply,
                           G_GNUC_UNUSED GError **error)
{
    const FloorRequest *asked = request;
    FloorReply *found = reply;
    g_autoptr(CollNodeMap) nodes = setup_place_as(setup, asked->call.ranks, asked->call.mapping);
    const NodeModel *node = &effects_enabled()->node;
    LinkLoads *loads = link_loads_new();
    for (guint i = 0; asked->traffic && i < asked->traffic->len; i++) {
        TrafficPair pair = g_array_index(asked->traffic, TrafficPair, i);
        gint64 bytes = pair.bytes + pair.messages * SMPI_ENVELOPE_BYTES;
        int from = nodes->node_of[pair.source], to = nodes->node_of[pair.destination];
        /* A node's own messages are copied by its cores. */
        if (from == to && node_is_described(node))
            continue;
        link_loads_add(loads, machine_simgrid_host(from), machine_simgrid_host(to),
                       llround((double)bytes / bandwidth_factor(bytes / pair.messages)));
        if (pair.bytes / pair.messages < sg_cfg_get_int(EAGER_LIMIT_KEY))
            found->eager_messages += pair.messages;
    }
    found->floor_us = 1e6 * link_loads_longest_seconds(loads) / node_get(node, NODE_PORTS, 1);
    return TRUE;
}
