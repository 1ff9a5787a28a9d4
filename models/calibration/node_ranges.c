/* A message of m bytes takes its overheads, its latency and its transfer, and as a rendezvous two
 * latencies more. Between nodes the factors are solved for, and within a node the overheads. */
#include "models/calibration/node_ranges.h"

#include <math.h>

#include "models/platform/plausible_node.h"

G_STATIC_ASSERT(CURVE_MAX_PIECES + 2 <= PLATFORM_MAX_RANGES);

/* Shares of a small message's time. */
static const double MOST_OVERHEAD = 0.9, MOST_ASSUMED_OVERHEAD = 0.75;
static const double INTRA_LATENCY = 0.25, LEAST_INTRA_LATENCY = 0.1;

static const double LEAST_LATENCY_FACTOR = 0.01;

/* A handshake may add this share to a measured time. */
static const double UNSEEN = 0.01;

/* Of the largest eager message's overheads. With less, a stream of messages would be several times
 * as fast at the eager limit as just below it. */
static const double LEAST_RENDEZVOUS_SHARE = 0.6;

typedef struct {
    const Curve *curve;
    Overheads stated;
    gint64 eager_limit;
    double flow_rate;
    double overhead, rendezvous_overhead; /* of both ends, for a small message */
} Between;

static double wire_latency(const Between *between)
{
    double rest = piecewise_time(between->curve->pieces, 0) - between->overhead;
    gboolean has_handshake = between->eager_limit == 0 && between->curve->samples->len > 0;
    return fmax(has_handshake ? (rest - between->rendezvous_overhead) / 3 : rest, 1e-9);
}

/* Of both ends. What a byte costs beyond one message's rate is the cores' work on it. */
static PlatformOverhead eager_overhead(const Between *between, gint64 bytes)
{
    const Piece *piece = piecewise_find(between->curve->pieces, (double)bytes);
    return (PlatformOverhead){fmin(between->overhead, MOST_OVERHEAD * piece->intercept),
                              fmax(piece->slope - 1 / between->flow_rate, 0)};
}

/* Of both ends: as much as below the eager limit, if the measured time leaves room for that. */
static double rendezvous_overhead(const Between *between, gint64 bytes)
{
    if (between->stated.firm)
        return between->overhead + between->rendezvous_overhead;
    gint64 largest_eager = MAX(between->eager_limit - 1, 0);
    PlatformOverhead eager = eager_overhead(between, largest_eager);
    double below = eager.fixed + eager.per_byte * (double)largest_eager;
    double least = LEAST_RENDEZVOUS_SHARE * below - (double)bytes / between->flow_rate / 2;
    double room = piecewise_find(between->curve->pieces, (double)bytes)->intercept -
                  3 * wire_latency(between);
    return fmax(fmin(room, below + between->rendezvous_overhead),
                fmax(least, between->rendezvous_overhead));
}

/* What a rendezvous has left for its data's latency. */
static double spare_time(const Between *between, gint64 bytes)
{
    return piecewise_find(between->curve->pieces, (double)bytes)->intercept -
           2 * wire_latency(between) - rendezvous_overhead(between, bytes);
}

static gboolean has_room_for_handshake(const Between *between)
{
    for (gint64 bytes = between->eager_limit; bytes < G_MAXINT64;
         bytes = curve_next_break(between->curve, 0, bytes))
        if (spare_time(between, bytes) <
            -UNSEEN * piecewise_time(between->curve->pieces, (double)bytes))
            return FALSE;
    return TRUE;
}

static PlatformRange range_at(const Between *between, gint64 bytes)
{
    const Piece *piece = piecewise_find(between->curve->pieces, (double)bytes);
    PlatformOverhead overhead = eager_overhead(between, bytes);
    double latency = piece->intercept - overhead.fixed;
    if (bytes >= between->eager_limit) {
        overhead.fixed = rendezvous_overhead(between, bytes) - between->rendezvous_overhead;
        latency = spare_time(between, bytes);
    }
    /* A line that was not measured has no handshake in it. */
    if (between->curve->samples->len == 0) {
        overhead = (PlatformOverhead){between->overhead, 0};
        latency = wire_latency(between);
    }
    double both = between->stated.send + between->stated.receive;
    double sender = both > 0 ? between->stated.send / both : 0.5;
    return (PlatformRange){
        .min_bytes = bytes,
        .latency_factor = fmax(latency / wire_latency(between), LEAST_LATENCY_FACTOR),
        .bandwidth_factor = 1,
        .send = {overhead.fixed * sender, overhead.per_byte / 2},
        .receive = {overhead.fixed * (1 - sender), overhead.per_byte / 2},
    };
}

void node_ranges_between(const Curve *curve, Overheads overheads, gint64 eager_limit,
                         Platform *platform)
{
    const NodeModel *node = &platform->node;
    double small = piecewise_time(curve->pieces, 0);
    Between between = {curve,
                       overheads,
                       eager_limit,
                       fmin(node_get(node, NODE_FLOW_LIMIT, curve->rate), curve->rate),
                       fmin(overheads.send + overheads.receive, MOST_OVERHEAD * small),
                       2 * node_get(node, NODE_RENDEZVOUS_OVERHEAD, 0)};
    /* A step too small for a round trip shows that less of the time is latency. */
    while (overheads.assumed && curve->samples->len > 0 &&
           between.overhead < MOST_ASSUMED_OVERHEAD * small && !has_room_for_handshake(&between))
        between.overhead += small / 100;
    platform->latency = wire_latency(&between) / platform->topology.nearest_links;
    platform->n_ranges = 0;
    for (gint64 bytes = 0; bytes < G_MAXINT64; bytes = curve_next_break(curve, eager_limit, bytes))
        platform->ranges[platform->n_ranges++] = range_at(&between, bytes);
}

static double latency_within(const Curve *curve, gint64 eager_limit)
{
    double small = piecewise_time(curve->pieces, 0), latency = INTRA_LATENCY * small;
    for (gint64 bytes = eager_limit; bytes < G_MAXINT64; bytes = curve_next_break(curve, 0, bytes))
        latency = fmin(latency, (piecewise_find(curve->pieces, (double)bytes)->intercept +
                                 UNSEEN * piecewise_time(curve->pieces, (double)bytes)) /
                                    3);
    return fmax(latency, LEAST_INTRA_LATENCY * small);
}

/* What the receiver's copy leaves of a measured piece's time, as a line. */
static PlatformOverhead beyond_copy(const Piece *piece, const Platform *platform, gint64 bytes)
{
    const MemoryModel *memory = &platform->memory;
    double copy = 1 / platform->loopback_bandwidth, cached = copy / fmax(memory->cache_speedup, 1);
    gint64 cache = memory->cache_bytes / 2;
    if (bytes < cache)
        return (PlatformOverhead){piece->intercept, piece->slope - cached};
    return (PlatformOverhead){piece->intercept + (double)cache * (copy - cached),
                              piece->slope - copy};
}

void node_ranges_within(const Curve *curve, const Figures *given, gint64 eager_limit,
                        Platform *platform)
{
    double stated = 0;
    int open_ends = 0;
    for (NodeQuantity end = NODE_INTRA_SEND_OVERHEAD; end <= NODE_INTRA_RECEIVE_OVERHEAD; end++) {
        stated += node_get(&given->node, end, 0);
        if (!node_states(&given->node, end)) {
            node_unset(&platform->node, end);
            open_ends++;
        }
    }
    platform->n_intra_ranges = 0;
    gint64 cache = platform->memory.cache_speedup > 1 ? platform->memory.cache_bytes / 2 : 0;
    for (gint64 bytes = 0; open_ends > 0 && bytes < G_MAXINT64;
         bytes = MIN(curve_next_break(curve, eager_limit, bytes),
                     curve_next_break(curve, cache, bytes))) {
        PlatformOverhead rest =
            beyond_copy(piecewise_find(curve->pieces, (double)bytes), platform, bytes);
        rest.fixed -= stated + (bytes < eager_limit ? 1 : 3) * platform->loopback_latency;
        platform->intra_ranges[platform->n_intra_ranges++] = (PlatformIntraRange){
            bytes, {fmax(rest.fixed, 0) / open_ends, fmax(rest.per_byte, 0) / open_ends}};
    }
}

void node_ranges_start_within(const Curve *curve, Figures *known, Platform *platform)
{
    NodeModel *node = &known->node;
    gint64 handshake = curve_find_handshake(curve);
    if (handshake > 0 && !node_states(node, NODE_INTRA_EAGER_LIMIT))
        node_set(node, NODE_INTRA_EAGER_LIMIT, (double)handshake);
    gint64 eager_limit = plausible_intra_eager_limit(known);
    figures_offer(known, FIGURE_LOOPBACK_BANDWIDTH, curve->rate);
    platform->loopback_bandwidth = known->value[FIGURE_LOOPBACK_BANDWIDTH];
    platform->loopback_latency =
        figures_get(known, FIGURE_LOOPBACK_LATENCY, latency_within(curve, eager_limit));
    plausible_node_add(known, platform);
}
