#include "models/calibration/pair_times.h"

#include <math.h>

/* Seconds of one message. */
typedef struct {
    double send, receive, latency, transfer; /* one after another */
    double queued; /* of the transfer, what holds up the next message of the same pair */
    double shared; /* of the resource that all pairs share */
} PairCosts;

static double charge(PlatformOverhead overhead, double bytes)
{
    return overhead.fixed + overhead.per_byte * bytes;
}

static const PlatformRange *range_of(const Platform *platform, double bytes)
{
    int index = platform->n_ranges - 1;
    while (index > 0 && (double)platform->ranges[index].min_bytes > bytes)
        index--;
    return &platform->ranges[index];
}

static gboolean stays_eager(const Platform *platform, const MeasuredPair *pair)
{
    return pair->window == 1 &&
           pair->bytes < node_get(&platform->node, NODE_BLOCKING_EAGER_LIMIT, 0);
}

static PairCosts between_nodes(const Platform *platform, const MeasuredPair *pair)
{
    const NodeModel *node = &platform->node;
    const PlatformRange *range = range_of(platform, pair->bytes);
    gboolean rendezvous =
        pair->bytes >= (double)platform->eager_limit && !stays_eager(platform, pair);
    double further = rendezvous ? node_get(node, NODE_RENDEZVOUS_OVERHEAD, 0) : 0;
    double route = platform->latency * platform->topology.nearest_links;
    double wire = pair->bytes + SMPI_ENVELOPE_BYTES;
    double transfer = wire / node_flow_rate(node, platform->bandwidth);
    gboolean takes_turns = pair->kind == PAIR_EXCHANGE && rendezvous &&
                           pair->bytes >= (double)platform->serial_exchange;
    return (PairCosts){
        charge(range->send, pair->bytes) + further,
        charge(range->receive, pair->bytes) + further,
        route * (range->latency_factor + 2 * rendezvous * platform->ranges[0].latency_factor),
        (1 + takes_turns) * transfer,
        takes_turns ? 2 * transfer : (!rendezvous && platform->send_queue) * transfer,
        fmax(wire / (platform->bandwidth * node_get(node, NODE_PORTS, 1)),
             1 / node_get(node, NODE_MESSAGE_RATE, INFINITY))};
}

static double intra_overhead(const Platform *platform, NodeQuantity end, double bytes)
{
    const PlatformRange *range = range_of(platform, bytes);
    int index = platform->n_intra_ranges - 1;
    while (index > 0 && (double)platform->intra_ranges[index].min_bytes > bytes)
        index--;
    PlatformOverhead otherwise = end == NODE_INTRA_SEND_OVERHEAD ? range->send : range->receive;
    return node_get(&platform->node, end,
                    charge(index >= 0 ? platform->intra_ranges[index].overhead : otherwise, bytes));
}

static double intra_end(const Platform *platform, NodeQuantity end, const MeasuredPair *pair,
                        double eager_limit)
{
    if (pair->bytes < eager_limit || !stays_eager(platform, pair))
        return intra_overhead(platform, end, pair->bytes);
    double largest = fmax(eager_limit - 1, 1), empty = intra_overhead(platform, end, 0);
    return empty + fmax(intra_overhead(platform, end, largest) - empty, 0) * pair->bytes / largest;
}

static PairCosts within_node(const Platform *platform, const MeasuredPair *pair)
{
    const NodeModel *node = &platform->node;
    double eager_limit = node_get(node, NODE_INTRA_EAGER_LIMIT, (double)platform->eager_limit);
    gboolean rendezvous = pair->bytes >= eager_limit && !stays_eager(platform, pair);
    CacheShare cache = node_cache_share(&platform->memory, (gint64)pair->bytes, 2 * pair->pairs);
    double latency = platform->loopback_latency, rate = platform->loopback_bandwidth;
    double shared = cache.traffic / node_get(node, NODE_MEMORY_BANDWIDTH, INFINITY);
    if (pair->level == LEVEL_NODE) {
        latency = node_get(node, NODE_CROSS_SOCKET_LATENCY, latency);
        rate = node_get(node, NODE_CROSS_SOCKET_RATE, rate);
        shared = fmax(shared, 1 / node_get(node, NODE_CROSS_SOCKET_BANDWIDTH, INFINITY));
    }
    double transfer = pair->bytes * fmax(cache.time / rate, shared);
    return (PairCosts){intra_end(platform, NODE_INTRA_SEND_OVERHEAD, pair, eager_limit),
                       intra_end(platform, NODE_INTRA_RECEIVE_OVERHEAD, pair, eager_limit),
                       (1 + 2 * rendezvous) * latency,
                       transfer,
                       transfer,
                       (1 + (pair->kind == PAIR_EXCHANGE)) * pair->bytes * shared};
}

static double alone(PairCosts costs)
{
    return costs.send + costs.latency + costs.transfer + costs.receive;
}

double pair_seconds(const Platform *platform, const MeasuredPair *pair)
{
    PairCosts (*find)(const Platform *, const MeasuredPair *) =
        pair->level == LEVEL_NETWORK ? between_nodes : within_node;
    PairCosts costs = find(platform, pair);
    /* Pairs fall out of step, until only the busiest resource holds them up. */
    double period = pair->pairs * costs.shared;
    if (pair->window == 1)
        return fmax(alone(costs), period);
    double core =
        pair->kind == PAIR_EXCHANGE ? costs.send + costs.receive : fmax(costs.send, costs.receive);
    period = fmax(period, fmax(core, costs.queued));
    MeasuredPair reply = {PAIR_PINGPONG, pair->level, 1, 1, 0, 0};
    double ends = fmax(alone(costs) - period, 0) +
                  (pair->kind == PAIR_STREAM ? alone(find(platform, &reply)) : 0);
    return period + ends / pair->window;
}

double memory_rate(const Platform *platform, const MeasuredMemory *memory)
{
    CacheShare cache = node_cache_share(&platform->memory, (gint64)memory->bytes, memory->cores);
    double core = memory->kind == MEMORY_COPY ? platform->copy_rate : platform->reduce_rate;
    return 1 / fmax(cache.time / (core * memory->cores),
                    cache.traffic / node_get(&platform->node, NODE_MEMORY_BANDWIDTH, INFINITY));
}
