#include "models/calibration/prior.h"

#include <math.h>

#include "models/calibration/link_start.h"
#include "models/calibration/node_ranges.h"
#include "models/platform/plausible_node.h"

enum { USUAL_RDMA_EAGER_LIMIT = 16 << 10, MOST_CORES = 1 << 16 };

/* Of a small message's time: what each end can have, if the wire is to have any. */
static const double MOST_OVERHEAD = 0.45;

/* How much longer a kernel's delays are than those of RDMA. */
static const double TCP_DELAYS = 15;

/* What the rows of pairs can show of the node. */
typedef struct {
    gboolean within, across_sockets, load_across_sockets;
} PairEvidence;

static PairEvidence survey_pairs(const GArray *pairs)
{
    PairEvidence evidence = {0};
    for (guint i = 0; i < pairs->len; i++) {
        const MeasuredPair *pair = &g_array_index(pairs, MeasuredPair, i);
        evidence.within |= pair->level != LEVEL_NETWORK;
        evidence.across_sockets |= pair->level == LEVEL_NODE;
        evidence.load_across_sockets |= pair->level == LEVEL_NODE && pair->pairs > 1;
    }
    return evidence;
}

int prior_cores_in_use(const Measurements *measurements)
{
    gint64 cores = 1;
    for (guint i = 0; i < measurements->pairs->len; i++) {
        MeasuredPair pair = g_array_index(measurements->pairs, MeasuredPair, i);
        /* With a pair across them, each socket has a core for that and one for its neighbour. */
        int ranks = pair.level == LEVEL_NETWORK ? 1 : 2;
        cores = MAX(cores, MAX((gint64)ranks * pair.pairs, pair.level == LEVEL_NODE ? 4 : 1));
    }
    for (guint i = 0; i < measurements->memory->len; i++)
        cores = MAX(cores, g_array_index(measurements->memory, MeasuredMemory, i).cores);
    for (guint i = 0; i < measurements->calls->len; i++) {
        MeasuredCall call = g_array_index(measurements->calls, MeasuredCall, i);
        cores = MAX(cores, MIN(call.ranks_per_node, call.ranks));
    }
    return (int)MIN(cores, MOST_CORES);
}

/* Frees a quantity, unless it was stated. A `value` of 0 stands for the usual one. */
static void admit(Prior *prior, FitQuantity quantity, double value, gboolean is_stated)
{
    const FitQuantityInfo *info = &fit_quantities[quantity];
    value = value > 0 || is_stated ? value : info->usual;
    prior->roles[quantity] = is_stated ? ROLE_HELD : ROLE_FREE;
    prior->centre.values.of[quantity] = value;
    prior->least.of[quantity] = fmin(info->least, value);
    prior->most.of[quantity] = fmax(info->most, value);
}

static void admit_figure(Prior *prior, FitQuantity quantity, Figure figure, double value)
{
    admit(prior, quantity, figures_get(&prior->given, figure, value), prior->given.stated[figure]);
}

static void admit_of_node(Prior *prior, FitQuantity quantity, NodeQuantity which, double otherwise)
{
    admit(prior, quantity, node_get(&prior->start.node, which, otherwise),
          node_states(&prior->given.node, which));
}

static gboolean states_overhead(const Figures *given)
{
    return given->stated[FIGURE_SEND_OVERHEAD] || given->stated[FIGURE_RECEIVE_OVERHEAD];
}

static void admit_delays(Prior *prior, double scale)
{
    const PlatformRange *small = &prior->start.ranges[0];
    admit_figure(prior, FIT_SEND_OVERHEAD, FIGURE_SEND_OVERHEAD, scale * small->send.fixed);
    admit_figure(prior, FIT_RECEIVE_OVERHEAD, FIGURE_RECEIVE_OVERHEAD,
                 scale * small->receive.fixed);
    for (FitQuantity end = FIT_SEND_OVERHEAD; prior->between && end <= FIT_RECEIVE_OVERHEAD; end++)
        prior->most.of[end] = fmax(MOST_OVERHEAD * piecewise_time(prior->between->pieces, 0),
                                   prior->centre.values.of[end]);
    if (prior->between)
        return;
    admit_figure(prior, FIT_LATENCY, FIGURE_LATENCY, scale * fit_quantities[FIT_LATENCY].usual);
    if (!states_overhead(&prior->given)) {
        admit(prior, FIT_EAGER_RATE, 0, FALSE);
        admit_of_node(prior, FIT_RENDEZVOUS_OVERHEAD, NODE_RENDEZVOUS_OVERHEAD, 0);
    }
}

static void admit_rates(Prior *prior)
{
    const Figures *given = &prior->given;
    double ports = node_get(&given->node, NODE_PORTS, 1), port = prior->start.bandwidth;
    double flow =
        node_get(&given->node, NODE_FLOW_LIMIT, prior->between ? prior->between->rate : port);
    admit(prior, FIT_FLOW_RATE, flow, prior->between || node_states(&given->node, NODE_FLOW_LIMIT));
    if (given->stated[FIGURE_BANDWIDTH])
        prior->most.of[FIT_FLOW_RATE] = ports * port;
    else
        admit(prior, FIT_CARD_WIDTH, fmax(ports, port / flow), FALSE);
    if (node_states(&prior->start.node, NODE_MESSAGE_RATE))
        admit_of_node(prior, FIT_MESSAGE_RATE, NODE_MESSAGE_RATE, 0);
}

static void admit_node(Prior *prior, PairEvidence pairs, Uses uses)
{
    const Figures *given = &prior->given;
    const Platform *start = &prior->start;
    if (!prior->within) {
        admit_figure(prior, FIT_SOCKET_LATENCY, FIGURE_LOOPBACK_LATENCY, start->loopback_latency);
        admit_figure(prior, FIT_SOCKET_RATE, FIGURE_LOOPBACK_BANDWIDTH, start->loopback_bandwidth);
    }
    if (!prior->within && (pairs.within || uses & USES_NODE) && !states_overhead(given) &&
        !node_states(&given->node, NODE_INTRA_SEND_OVERHEAD) &&
        !node_states(&given->node, NODE_INTRA_RECEIVE_OVERHEAD))
        for (FitQuantity q = FIT_INTRA_OVERHEAD; q <= FIT_INTRA_RENDEZVOUS_OVERHEAD; q++)
            admit(prior, q, 0, FALSE);
    if (node_get(&start->node, NODE_SOCKETS, 1) == 1)
        return;
    if (pairs.across_sockets || node_states(&start->node, NODE_CROSS_SOCKET_LATENCY))
        admit_of_node(prior, FIT_CROSS_SOCKET_LATENCY, NODE_CROSS_SOCKET_LATENCY, 0);
    if (pairs.across_sockets || uses & USES_NODE)
        admit_of_node(prior, FIT_CROSS_SOCKET_RATE, NODE_CROSS_SOCKET_RATE, 0);
    if (pairs.load_across_sockets || uses & USES_NODE)
        admit_of_node(prior, FIT_CROSS_SOCKET_BANDWIDTH, NODE_CROSS_SOCKET_BANDWIDTH, 0);
}

static void admit_memory(Prior *prior, Uses uses)
{
    const Platform *start = &prior->start;
    admit_of_node(prior, FIT_MEMORY_BANDWIDTH, NODE_MEMORY_BANDWIDTH, 0);
    admit_figure(prior, FIT_COPY_RATE, FIGURE_COPY_RATE, start->copy_rate);
    admit_figure(prior, FIT_REDUCE_RATE, FIGURE_REDUCE_RATE, start->reduce_rate);
    if (start->memory.cache_bytes > 0) {
        admit_figure(prior, FIT_CACHE_SIZE, FIGURE_CACHE_SIZE, (double)start->memory.cache_bytes);
        admit_figure(prior, FIT_CACHE_SPEEDUP, FIGURE_CACHE_SPEEDUP, start->memory.cache_speedup);
    }
    if (uses & USES_HUGE_BUFFER)
        admit_figure(prior, FIT_FRESH_RATE, FIGURE_FRESH_RATE, 0);
}

/* Only collectives tell the settings apart, but for what a curve shows. */
static void admit_settings(Prior *prior, const Measurements *measurements, Uses uses)
{
    const Platform *start = &prior->start;
    const NodeModel *node = &start->node, *stated = &prior->given.node;
    gint64 *centre = prior->centre.settings;
    gboolean *is_open = prior->is_open, states_limit = prior->given.stated[FIGURE_EAGER_LIMIT];
    centre[SETTING_SOCKET_CHUNK] = (gint64)node_get(node, NODE_SOCKET_CHUNK, 0);
    centre[SETTING_BLOCKING_EAGER_LIMIT] = (gint64)node_get(node, NODE_BLOCKING_EAGER_LIMIT, 0);
    centre[SETTING_INTRA_EAGER_LIMIT] =
        (gint64)node_get(node, NODE_INTRA_EAGER_LIMIT, (double)start->eager_limit);
    centre[SETTING_EAGER_LIMIT] = start->eager_limit;
    centre[SETTING_SERIAL_EXCHANGE] =
        start->serial_exchange == PLATFORM_NEVER ? 0 : MAX(start->serial_exchange, 1);
    is_open[SETTING_SOCKET_CHUNK] = uses & USES_NODE && node_get(node, NODE_SOCKETS, 1) > 1 &&
                                    !node_states(stated, NODE_SOCKET_CHUNK);
    is_open[SETTING_BLOCKING_EAGER_LIMIT] =
        uses && !states_limit && !node_states(stated, NODE_BLOCKING_EAGER_LIMIT);
    is_open[SETTING_INTRA_EAGER_LIMIT] =
        uses & USES_NODE && !states_limit && !node_states(stated, NODE_INTRA_EAGER_LIMIT);
    is_open[SETTING_EAGER_LIMIT] = uses & USES_NETWORK && !states_limit;
    is_open[SETTING_SERIAL_EXCHANGE] = uses & USES_NETWORK &&
                                       !prior->given.stated[FIGURE_SERIAL_EXCHANGE] &&
                                       measurements->series[SERIES_EXCHANGE]->len == 0;
}

static gboolean start_link(Prior *prior, Measurements *measurements, Transport transport, Uses uses,
                           GError **error)
{
    Platform *start = &prior->start;
    if (uses & USES_NETWORK && measurements->series[SERIES_BETWEEN]->len == 0) {
        start->bandwidth = fit_quantities[FIT_FLOW_RATE].usual;
        start->eager_limit =
            transport == TRANSPORT_TCP ? start->eager_limit : USUAL_RDMA_EAGER_LIMIT;
        start->cross_traffic = transport == TRANSPORT_TCP;
        figures_apply(&prior->given, start);
        return TRUE;
    }
    prior->between = link_start(measurements, &prior->given, transport, start, error);
    return prior->between != NULL;
}

Prior *prior_new(Measurements *measurements, const Platform *shape, const Figures *given,
                 Transport transport, Uses uses, GError **error)
{
    g_autoptr(Prior) prior = g_new0(Prior, 1);
    PairEvidence pairs = survey_pairs(measurements->pairs);
    prior->start = *shape;
    prior->given = *given;
    figures_offer(&prior->given, FIGURE_SEND_QUEUE, TRUE);
    if (pairs.across_sockets && !node_states(&given->node, NODE_SOCKETS))
        node_set(&prior->given.node, NODE_SOCKETS, 2);
    if (!start_link(prior, measurements, transport, uses, error))
        return NULL;
    /* Collectives within a node show its protocols better than a curve of one of them. */
    if (measurements->series[SERIES_WITHIN]->len > 0 && !(uses & USES_NODE)) {
        prior->within = curve_fit(measurements, SERIES_WITHIN, 0, error);
        if (!prior->within)
            return NULL;
        if (prior->between &&
            piecewise_time(prior->within->pieces, 0) > piecewise_time(prior->between->pieces, 0))
            measurements_warn(measurements, "small messages take longer within a node than between "
                                            "nodes; are the files swapped?");
        node_ranges_start_within(prior->within, &prior->given, &prior->start);
    } else {
        plausible_node_add(&prior->given, &prior->start);
    }
    admit_delays(prior, !prior->between && transport == TRANSPORT_TCP ? TCP_DELAYS : 1);
    admit_rates(prior);
    admit_node(prior, pairs, uses);
    admit_memory(prior, uses);
    admit_settings(prior, measurements, uses);
    return g_steal_pointer(&prior);
}

void prior_free(Prior *prior)
{
    g_clear_pointer(&prior->between, curve_free);
    g_clear_pointer(&prior->within, curve_free);
    g_free(prior);
}
