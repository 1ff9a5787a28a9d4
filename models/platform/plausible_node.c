#include "models/platform/plausible_node.h"

#include <math.h>

enum {
    LEAST_CORES_OF_TWO_SOCKETS = 16,
    CACHE_BYTES_PER_CORE = 2 << 20,
    MOST_CACHE_BYTES = 1 << 30,
    INTRA_EAGER_LIMIT = 4 << 10,
    SMALLEST_PACKET_BYTES = 100,
};

static const double CACHE_SPEEDUP = 2, CROSS_SOCKET_RATIO = 2;
static const double INTRA_OVERHEAD = 0.1e-6, RENDEZVOUS_OVERHEAD = 0.3e-6;

/* In cores' worth. At 10 GB/s a core, 16 cores then get 64 GB/s and 128 get 181. */
static double memory_breadth(int cores)
{
    return 1.6 * sqrt(cores);
}

static void offer(NodeModel *node, NodeQuantity quantity, double value)
{
    NodeBounds bounds = node_bounds[node_quantities[quantity].unit];
    if (!node_states(node, quantity))
        node_set(node, quantity, CLAMP(value, bounds.least, bounds.most));
}

static void add_sockets(const Figures *given, Platform *platform)
{
    NodeModel *node = &platform->node;
    gboolean has_two = platform->cores >= LEAST_CORES_OF_TWO_SOCKETS && platform->cores % 2 == 0;
    offer(node, NODE_SOCKETS, has_two || node_states(node, NODE_CROSS_SOCKET_LATENCY) ? 2 : 1);
    /* The loopback link is then all that is known of a pair of ranks. */
    gboolean is_uniform =
        (given->stated[FIGURE_LOOPBACK_LATENCY] && !node_states(&given->node, NODE_SOCKETS)) ||
        platform->cores <= node->value[NODE_SOCKETS];
    if (node->value[NODE_SOCKETS] > 1 && !is_uniform)
        offer(node, NODE_CROSS_SOCKET_LATENCY, CROSS_SOCKET_RATIO * platform->loopback_latency);
}

static void add_memory(const Figures *given, Platform *platform)
{
    MemoryModel *memory = &platform->memory;
    gboolean states_core = given->stated[FIGURE_COPY_RATE] || given->stated[FIGURE_REDUCE_RATE] ||
                           given->stated[FIGURE_LOOPBACK_BANDWIDTH];
    gboolean states_memory = node_states(&given->node, NODE_MEMORY_BANDWIDTH);
    /* Data in a cache would pass the stated bandwidth by. */
    if (memory->cache_bytes == 0 && !given->stated[FIGURE_CACHE_SIZE] &&
        (!states_memory || given->stated[FIGURE_CACHE_SPEEDUP]))
        memory->cache_bytes = MIN((gint64)CACHE_BYTES_PER_CORE * platform->cores, MOST_CACHE_BYTES);
    if (memory->cache_speedup == 0)
        memory->cache_speedup = states_core ? 1 : CACHE_SPEEDUP;
    double core =
        fmax(platform->loopback_bandwidth, fmax(platform->copy_rate, platform->reduce_rate));
    offer(&platform->node, NODE_MEMORY_BANDWIDTH, core * memory_breadth(platform->cores));
}

/* Small packets fill the card's links, and no single rank is held up by it. */
static void add_message_rate(Platform *platform)
{
    NodeModel *node = &platform->node;
    double card = platform->bandwidth * node_get(node, NODE_PORTS, 1);
    double overhead = platform->ranges[0].send.fixed;
    if (overhead > 0)
        offer(node, NODE_MESSAGE_RATE, fmax(card / SMALLEST_PACKET_BYTES, 2 / overhead));
}

/* A stated overhead or eager limit holds within the node too. */
static void add_protocols(const Figures *given, Platform *platform)
{
    NodeModel *node = &platform->node;
    if (!given->stated[FIGURE_SEND_OVERHEAD])
        offer(node, NODE_INTRA_SEND_OVERHEAD, INTRA_OVERHEAD);
    if (!given->stated[FIGURE_RECEIVE_OVERHEAD])
        offer(node, NODE_INTRA_RECEIVE_OVERHEAD, INTRA_OVERHEAD);
    if (!given->stated[FIGURE_EAGER_LIMIT])
        offer(node, NODE_INTRA_EAGER_LIMIT, INTRA_EAGER_LIMIT);
    /* Overheads that were fitted by size already hold a rendezvous's own. */
    if (!given->stated[FIGURE_SEND_OVERHEAD] && !given->stated[FIGURE_RECEIVE_OVERHEAD] &&
        platform->n_ranges == 1 && platform->eager_limit > 0)
        offer(node, NODE_RENDEZVOUS_OVERHEAD, RENDEZVOUS_OVERHEAD);
}

gint64 plausible_intra_eager_limit(const Figures *given)
{
    return (gint64)node_get(&given->node, NODE_INTRA_EAGER_LIMIT,
                            figures_get(given, FIGURE_EAGER_LIMIT, INTRA_EAGER_LIMIT));
}

void plausible_node_add(const Figures *given, Platform *platform)
{
    if (!given->has_node)
        return;
    platform->node = given->node;
    platform->node.cores = platform->cores;
    add_sockets(given, platform);
    add_memory(given, platform);
    add_message_rate(platform);
    add_protocols(given, platform);
}
