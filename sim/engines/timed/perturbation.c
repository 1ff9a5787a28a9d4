#include "sim/engines/timed/perturbation.h"

static struct {
    const Network *inner;
    Perturbation by;
    HostCosts (*host_of_node)(int node);
} perturbed;

static void scale(Ticks *time, double change)
{
    *time = (Ticks)((double)*time * (1 + change) + 0.5);
}

static HostCosts scale_host(HostCosts costs)
{
    costs.copy_per_byte *= 1 + perturbed.by.copy;
    costs.reduce_per_byte *= 1 + perturbed.by.reduce;
    return costs;
}

static HostCosts host_of_node(int node)
{
    return scale_host(perturbed.host_of_node(node));
}

static MachineTraits traits(const TimedRun *run)
{
    MachineTraits machine = perturbed.inner->traits(run);
    double *node = machine.effects.node.value;
    machine.least_send_overhead *= 1 + perturbed.by.overhead;
    machine.host = scale_host(machine.host);
    perturbed.host_of_node = machine.host_of_node;
    machine.host_of_node = machine.host_of_node ? host_of_node : NULL;
    node[NODE_CROSS_SOCKET_LATENCY] *= 1 + perturbed.by.latency;
    node[NODE_MEMORY_BANDWIDTH] /= 1 + perturbed.by.copy;
    node[NODE_MESSAGE_RATE] /= 1 + perturbed.by.overhead;
    machine.skew += perturbed.by.skew_us / 1e6;
    return machine;
}

/* Within a node, moving a message is a copy. */
static MessageCost cost_by_size(gboolean within_node, gint64 bytes)
{
    MessageCost cost = perturbed.inner->cost(within_node, bytes);
    double transfer = within_node ? perturbed.by.copy : perturbed.by.transfer;
    Ticks *overheads[] = {&cost.send,   &cost.isend,   &cost.ssend,
                          &cost.issend, &cost.receive, &cost.synchronous_receive};
    for (guint i = 0; i < G_N_ELEMENTS(overheads); i++)
        scale(overheads[i], perturbed.by.overhead);
    scale(&cost.latency, perturbed.by.latency);
    scale(&cost.handshake, perturbed.by.latency);
    cost.latency_factor *= 1 + perturbed.by.latency;
    scale(&cost.transfer, transfer);
    scale(&cost.occupancy, transfer);
    cost.wire_bytes *= 1 + transfer;
    cost.per_byte *= 1 + transfer;
    return cost;
}

/* A route replaces these two, where the latency and the transfer follow from the factors above. */
static void follow_route(const Request *send, MessageCost *cost)
{
    perturbed.inner->follow_route(send, cost);
    scale(&cost->handshake, perturbed.by.latency);
    cost->per_byte *= 1 + perturbed.by.copy;
}

const Network *perturbed_network(const Network *network, const Perturbation *perturbation)
{
    static Network scaled;
    const Perturbation *by = perturbation;
    if (!by->latency && !by->transfer && !by->overhead && !by->copy && !by->reduce && !by->skew_us)
        return network;
    perturbed.inner = network;
    perturbed.by = *by;
    scaled = *network;
    scaled.traits = traits;
    scaled.cost = cost_by_size;
    scaled.follow_route = network->follow_route ? follow_route : NULL;
    return &scaled;
}
