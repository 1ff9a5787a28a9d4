#include "sim/engines/smpi/pmpi/node_resources.h"

#include <math.h>
#include <simgrid/link.h>
#include <xbt/config.h>

#include "sim/engines/machine/effects.h"
#include "sim/engines/smpi/resources/s4u.h"

static void add_ports(double ports)
{
    size_t count = sg_link_count();
    g_autofree sg_link_t *links = sg_link_list();
    for (size_t i = 0; i < count && ports > 1; i++)
        sg_link_set_bandwidth(links[i], ports * sg_link_get_bandwidth(links[i]));
}

/* With no TCP window SimGrid drops a flow's own limit too. */
static void allow_flow_limits(void)
{
    if (sg_cfg_get_double("network/TCP-gamma") == 0)
        sg_cfg_set_double("network/TCP-gamma", 1e100);
}

static void add_node(Simulation *simulation, const int *members, int ranks)
{
    const NodeModel *node = &effects_enabled()->node;
    sg_host_t host = simulation->of_rank[members[0]].host;
    Card *card = g_new(Card, 1);
    *card = (Card){.queue.host = host, .gap = 1 / node_get(node, NODE_MESSAGE_RATE, INFINITY)};
    Memory *memory = g_new(Memory, 1);
    *memory = memory_new(
        node_get(node, NODE_MEMORY_BANDWIDTH, INFINITY),
        node_cache_share(effects_memory(), simulation->payload->largest_buffer, ranks), ranks);
    for (int i = 0; i < ranks; i++) {
        SimulatedRank *member = &simulation->of_rank[members[i]];
        member->socket = node_socket(node, i, ranks);
        member->card = card;
        member->core = (Core){memory, .is_alone = ranks == 1, .queue.host = host};
    }
}

void node_resources_add(Simulation *simulation, const CollNodeMap *nodes)
{
    add_ports(node_get(&effects_enabled()->node, NODE_PORTS, 1));
    allow_flow_limits();
    for (int node = 0; node < nodes->nodes; node++)
        add_node(simulation, nodes->members + nodes->first[node],
                 nodes->first[node + 1] - nodes->first[node]);
}
