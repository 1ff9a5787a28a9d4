#include "sim/tools/calibrate/slopes.h"

#include "models/loggp/loggp.h"
#include "sim/tools/calibrate/trial.h"

static const double NUDGE = 0.2;

static LoggpLink link_of(const Platform *platform, double latency, double bandwidth,
                         LoggpSharing sharing)
{
    LoggpLink link = {.sharing = sharing, .n_segments = platform->n_ranges};
    for (int i = 0; i < platform->n_ranges; i++) {
        const PlatformRange *range = &platform->ranges[i];
        LoggpOverhead send = {range->send.fixed, range->send.per_byte};
        link.segments[i] = (LoggpSegment){
            .min_bytes = range->min_bytes,
            .L = latency * range->latency_factor,
            .G = 1 / (bandwidth * range->bandwidth_factor),
            .send = send,
            .isend = send,
            .receive = {range->receive.fixed, range->receive.per_byte},
        };
    }
    return link;
}

/* No factor applies within a node. */
static void add_node(const Platform *platform, LoggpModel *model)
{
    double flow_rate = node_flow_rate(&platform->node, platform->bandwidth);
    for (int i = 0; i < platform->n_ranges; i++) {
        model->inter_node.segments[i].G *= platform->bandwidth / flow_rate;
        model->intra_node.segments[i].L = platform->loopback_latency;
    }
    model->inter_node.handshake = model->inter_node.segments[0].L;
    model->intra_node.handshake = platform->loopback_latency;
    model->effects.node = platform->node;
    model->port_bandwidth = platform->bandwidth;
}

/* Of a route. Beyond one switch it is a guess, which the last step on SMPI corrects. */
static int usual_links(const Topology *topology, const GArray *sample)
{
    for (guint i = 0; topology->kind != TOPOLOGY_CROSSBAR && i < sample->len; i++) {
        const MeasuredCase *entry = &g_array_index(sample, MeasuredCase, i);
        if (entry->call.ranks > (gint64)topology->hosts_per_switch * entry->call.mapping.ppn)
            return 3;
    }
    return 2;
}

static GArray *time_sample(const CostProblem *problem, Platform platform, const Costs *costs,
                           GError **error)
{
    costs_apply(costs, problem->given, &platform);
    int links = usual_links(&platform.topology, problem->sample);
    LoggpModel model = {
        .inter_node =
            link_of(&platform, links * platform.latency, platform.bandwidth, LOGGP_SHARED),
        .intra_node = link_of(&platform, platform.loopback_latency, platform.loopback_bandwidth,
                              LOGGP_UNLIMITED),
        .eager_limit = MAX(platform.eager_limit - 1, 0),
        .reduce_per_byte = 1 / platform.reduce_rate,
        .copy_per_byte = 1 / platform.copy_rate,
        .effects = {.send_queue = platform.send_queue,
                    .serial_exchange = platform.serial_exchange == PLATFORM_NEVER
                                           ? 0
                                           : MAX(platform.serial_exchange, 1),
                    .memory = platform.memory},
    };
    if (node_is_described(&platform.node))
        add_node(&platform, &model);
    g_autoptr(Setup) setup = setup_new(ENGINE_LOGGP);
    g_autoptr(GArray) calls = measured_cases_calls(problem->sample);
    setup->model = loggp_model_to_json(&model);
    /* Nobody will ask for these again, so they are not cached. */
    return trial_run(setup, calls, &(PoolOptions){.jobs = problem->workers->jobs}, error);
}

gboolean slopes_simulate(const CostProblem *problem, const Platform *platform, const Costs *costs,
                         GError **error)
{
    g_autoptr(GArray) timings = time_sample(problem, *platform, costs, error);
    for (guint i = 0; timings && i < timings->len; i++)
        problem->cases[i].simulated = g_array_index(timings, double, i);
    return timings != NULL;
}

gboolean slopes_find(const CostProblem *problem, const Platform *platform, const Costs *costs,
                     GError **error)
{
    gboolean shares_nodes = measured_cases_largest_ppn(problem->sample) > 1;
    if (!slopes_simulate(problem, platform, costs, error))
        return FALSE;
    for (Cost cost = 0; cost < N_COSTS; cost++) {
        gboolean of_loopback = cost == COST_LOOPBACK_LATENCY || cost == COST_LOOPBACK_BYTE;
        if (costs_is_given(problem->given, cost) || (of_loopback && !shares_nodes))
            continue;
        Costs lower = *costs;
        lower.of[cost] *= 1 - NUDGE;
        g_autoptr(GArray) timings = time_sample(problem, *platform, &lower, error);
        if (!timings)
            return FALSE;
        for (guint i = 0; i < timings->len; i++)
            problem->cases[i].slopes.of[cost] =
                (problem->cases[i].simulated - g_array_index(timings, double, i)) /
                (NUDGE * costs->of[cost]);
    }
    return TRUE;
}
