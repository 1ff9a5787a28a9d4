/* From the values of the quantities to a platform. */
#include <math.h>

#include "models/calibration/node_ranges.h"
#include "models/calibration/prior.h"

/* A library changes protocol about where the two cost the same. So a rendezvous takes at least this
 * share of the CPU time of the largest eager message, even if no timing is near the limit. */
static const double LEAST_RENDEZVOUS_SHARE = 2.0 / 3;

static double least_rendezvous(double overhead, double copy_per_byte, gint64 limit)
{
    return LEAST_RENDEZVOUS_SHARE * (overhead + copy_per_byte * (double)limit);
}

static double value_of(const Prior *prior, const Estimate *estimate, FitQuantity quantity,
                       double otherwise)
{
    return prior->roles[quantity] == ROLE_ABSENT ? otherwise : estimate->values.of[quantity];
}

static void set_node(const Prior *prior, const Estimate *estimate, NodeModel *node)
{
    static const struct {
        FitQuantity from;
        NodeQuantity to;
    } same[] = {{FIT_MESSAGE_RATE, NODE_MESSAGE_RATE},
                {FIT_RENDEZVOUS_OVERHEAD, NODE_RENDEZVOUS_OVERHEAD},
                {FIT_CROSS_SOCKET_LATENCY, NODE_CROSS_SOCKET_LATENCY},
                {FIT_CROSS_SOCKET_RATE, NODE_CROSS_SOCKET_RATE},
                {FIT_CROSS_SOCKET_BANDWIDTH, NODE_CROSS_SOCKET_BANDWIDTH},
                {FIT_MEMORY_BANDWIDTH, NODE_MEMORY_BANDWIDTH}};
    for (guint i = 0; i < G_N_ELEMENTS(same); i++)
        if (prior->roles[same[i].from] != ROLE_ABSENT)
            node_set(node, same[i].to, estimate->values.of[same[i].from]);
    const gint64 *settings = estimate->settings;
    if (settings[SETTING_SOCKET_CHUNK] > 0)
        node_set(node, NODE_SOCKET_CHUNK, (double)settings[SETTING_SOCKET_CHUNK]);
    if (settings[SETTING_BLOCKING_EAGER_LIMIT] > 0)
        node_set(node, NODE_BLOCKING_EAGER_LIMIT, (double)settings[SETTING_BLOCKING_EAGER_LIMIT]);
    node_set(node, NODE_INTRA_EAGER_LIMIT, (double)settings[SETTING_INTRA_EAGER_LIMIT]);
}

static void set_memory(const Prior *prior, const Estimate *estimate, Platform *platform)
{
    MemoryModel *memory = &platform->memory;
    platform->copy_rate = estimate->values.of[FIT_COPY_RATE];
    platform->reduce_rate = estimate->values.of[FIT_REDUCE_RATE];
    memory->cache_bytes = (gint64)value_of(prior, estimate, FIT_CACHE_SIZE, 0);
    memory->cache_speedup = value_of(prior, estimate, FIT_CACHE_SPEEDUP, memory->cache_speedup);
    memory->fresh_rate = value_of(prior, estimate, FIT_FRESH_RATE, memory->fresh_rate);
}

/* What slows one message is its own limit, never a narrower link. */
static void set_rates(const Prior *prior, const Estimate *estimate, Platform *platform)
{
    double flow = estimate->values.of[FIT_FLOW_RATE];
    if (prior->roles[FIT_CARD_WIDTH] != ROLE_ABSENT)
        platform->bandwidth =
            flow * estimate->values.of[FIT_CARD_WIDTH] / node_get(&platform->node, NODE_PORTS, 1);
    if (fabs(flow / platform->bandwidth - 1) > 1e-4)
        node_set(&platform->node, NODE_FLOW_LIMIT, flow);
}

static void set_between(const Prior *prior, const Estimate *estimate, Platform *platform)
{
    const double *of = estimate->values.of;
    gint64 handshake = MAX(platform->eager_limit, estimate->settings[SETTING_BLOCKING_EAGER_LIMIT]);
    if (prior->between) {
        gboolean firm = prior->roles[FIT_SEND_OVERHEAD] == ROLE_HELD ||
                        prior->roles[FIT_RECEIVE_OVERHEAD] == ROLE_HELD;
        Overheads overheads = {of[FIT_SEND_OVERHEAD], of[FIT_RECEIVE_OVERHEAD], firm, FALSE};
        node_ranges_between(prior->between, overheads, handshake, platform);
        return;
    }
    double copy = 1 / value_of(prior, estimate, FIT_EAGER_RATE, INFINITY);
    platform->latency = of[FIT_LATENCY];
    platform->n_ranges = 0;
    if (handshake > 0)
        platform->ranges[platform->n_ranges++] = (PlatformRange){
            0, 1, 1, {of[FIT_SEND_OVERHEAD], copy}, {of[FIT_RECEIVE_OVERHEAD], copy}};
    double further = node_get(&platform->node, NODE_RENDEZVOUS_OVERHEAD, 0);
    double send = of[FIT_SEND_OVERHEAD], receive = of[FIT_RECEIVE_OVERHEAD];
    send = fmax(send, least_rendezvous(send, copy, handshake) - further);
    receive = fmax(receive, least_rendezvous(receive, copy, handshake) - further);
    platform->ranges[platform->n_ranges++] =
        (PlatformRange){handshake, 1, 1, {send, 0}, {receive, 0}};
}

static void set_within(const Prior *prior, const Estimate *estimate, Platform *platform)
{
    const double *of = estimate->values.of;
    gint64 limit = estimate->settings[SETTING_INTRA_EAGER_LIMIT];
    if (prior->within) {
        node_ranges_within(prior->within, &prior->given, limit, platform);
        return;
    }
    platform->loopback_latency = of[FIT_SOCKET_LATENCY];
    platform->loopback_bandwidth = of[FIT_SOCKET_RATE];
    if (prior->roles[FIT_INTRA_OVERHEAD] == ROLE_ABSENT)
        return;
    node_unset(&platform->node, NODE_INTRA_SEND_OVERHEAD);
    node_unset(&platform->node, NODE_INTRA_RECEIVE_OVERHEAD);
    double overhead = of[FIT_INTRA_OVERHEAD], copy = 1 / of[FIT_INTRA_EAGER_RATE];
    double rendezvous =
        fmax(overhead + of[FIT_INTRA_RENDEZVOUS_OVERHEAD], least_rendezvous(overhead, copy, limit));
    platform->n_intra_ranges = 0;
    if (limit > 0)
        platform->intra_ranges[platform->n_intra_ranges++] =
            (PlatformIntraRange){0, {overhead, copy}};
    platform->intra_ranges[platform->n_intra_ranges++] =
        (PlatformIntraRange){limit, {rendezvous, 0}};
}

Platform prior_platform(const Prior *prior, const Estimate *estimate)
{
    Platform platform = prior->start;
    gint64 serial = estimate->settings[SETTING_SERIAL_EXCHANGE];
    platform.eager_limit = estimate->settings[SETTING_EAGER_LIMIT];
    platform.serial_exchange = serial > 0 ? MAX(serial, platform.eager_limit) : PLATFORM_NEVER;
    set_node(prior, estimate, &platform.node);
    set_memory(prior, estimate, &platform);
    set_rates(prior, estimate, &platform);
    set_between(prior, estimate, &platform);
    set_within(prior, estimate, &platform);
    return platform;
}
