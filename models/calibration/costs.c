#include "models/calibration/costs.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

#include "models/platform/plausible_node.h"

/* Errors below this count by their square, and larger ones in proportion. */
static const double SMALL_ERROR = 0.05;

/* Keeps a cost that the timings hardly show near its usual value. */
static const double PULL = 0.01;

static const double RENDEZVOUS_SHARE = 0.6;

enum { SEARCHES = 3, STEPS_PER_SEARCH = 1000, LARGE_BYTES = 128 << 10 };

static const struct {
    double usual;
    Cost scales_with; /* the usual value is for a network with the usual value of this one */
    Figure figure;    /* that states it; N_FIGURES if none does */
    gboolean is_rate; /* the figure is the cost's inverse */
} KINDS[N_COSTS] = {
    [COST_LATENCY] = {0.6e-6, COST_LATENCY, FIGURE_LATENCY, FALSE},
    [COST_BYTE] = {1 / 12.5e9, COST_BYTE, FIGURE_BANDWIDTH, TRUE},
    [COST_OVERHEAD] = {0.25e-6, COST_LATENCY, FIGURE_SEND_OVERHEAD, FALSE},
    [COST_EAGER_BYTE] = {1 / 10e9, N_COSTS, N_FIGURES, FALSE},
    [COST_HANDSHAKE] = {1.2e-6, COST_LATENCY, N_FIGURES, FALSE},
    [COST_PIPELINE] = {0.6e-6, COST_LATENCY, N_FIGURES, FALSE},
    [COST_COPIED_BYTE] = {1 / 10e9, N_COSTS, FIGURE_COPY_RATE, TRUE},
    [COST_REDUCED_BYTE] = {1 / 5e9, N_COSTS, FIGURE_REDUCE_RATE, TRUE},
    [COST_LOOPBACK_LATENCY] = {0.2e-6, N_COSTS, FIGURE_LOOPBACK_LATENCY, FALSE},
    [COST_LOOPBACK_BYTE] = {1 / 10e9, N_COSTS, FIGURE_LOOPBACK_BANDWIDTH, TRUE},
    [COST_CACHED_SHARE] = {0.6, N_COSTS, FIGURE_CACHE_SPEEDUP, TRUE},
    [COST_FRESH_BYTE] = {1 / 5e9, N_COSTS, FIGURE_FRESH_RATE, TRUE},
};

gboolean costs_is_given(const Figures *given, Cost cost)
{
    return KINDS[cost].figure != N_FIGURES && given->stated[KINDS[cost].figure];
}

Costs costs_guess(const Figures *given)
{
    Costs costs;
    for (Cost cost = 0; cost < N_COSTS; cost++) {
        costs.of[cost] = KINDS[cost].usual;
        if (costs_is_given(given, cost)) {
            double value = given->value[KINDS[cost].figure];
            costs.of[cost] = fmax(KINDS[cost].is_rate ? 1 / value : value, 1e-18);
        }
    }
    return costs;
}

/* A node has the handshake itself, and charges a rendezvous its overheads. They are tied to those
 * of the largest eager message, since no stream gets several times as fast at the eager limit. */
static PlatformRange first_rendezvous(const Costs *costs, gboolean has_node, gint64 eager_limit)
{
    double handshake = costs->of[COST_HANDSHAKE] / costs->of[COST_LATENCY];
    if (!has_node)
        return (PlatformRange){eager_limit, 1 + handshake, 1, {0, 0}, {0, 0}};
    double copy = RENDEZVOUS_SHARE * costs->of[COST_EAGER_BYTE] * (double)eager_limit;
    PlatformOverhead overhead = {costs->of[COST_OVERHEAD] + copy, 0};
    return (PlatformRange){eager_limit, handshake / 2, 1, overhead, overhead};
}

void costs_apply(const Costs *costs, const Figures *given, Platform *platform)
{
    PlatformOverhead overhead = {costs->of[COST_OVERHEAD], costs->of[COST_EAGER_BYTE]};
    PlatformRange eager = {0, 1, 1, overhead, overhead};
    PlatformRange rendezvous = first_rendezvous(costs, given->has_node, platform->eager_limit);
    platform->n_ranges = 0;
    if (platform->eager_limit > 0)
        platform->ranges[platform->n_ranges++] = eager;
    platform->ranges[platform->n_ranges++] = rendezvous;
    rendezvous.min_bytes = MAX(LARGE_BYTES, 2 * platform->eager_limit);
    rendezvous.latency_factor += costs->of[COST_PIPELINE] / costs->of[COST_LATENCY];
    if (rendezvous.min_bytes < 1 << 30)
        platform->ranges[platform->n_ranges++] = rendezvous;
    platform->latency = costs->of[COST_LATENCY];
    platform->bandwidth = 1 / costs->of[COST_BYTE];
    platform->loopback_latency = costs->of[COST_LOOPBACK_LATENCY];
    platform->loopback_bandwidth = 1 / costs->of[COST_LOOPBACK_BYTE];
    platform->copy_rate = 1 / costs->of[COST_COPIED_BYTE];
    platform->reduce_rate = 1 / costs->of[COST_REDUCED_BYTE];
    platform->memory.cache_speedup = 1 / costs->of[COST_CACHED_SHARE];
    platform->memory.fresh_rate = 1 / costs->of[COST_FRESH_BYTE];
    figures_apply(given, platform);
    plausible_node_add(given, platform);
}

typedef struct {
    Costs start;
    const CostCase *cases;
    guint n;
    gboolean moves[N_COSTS];
} Problem;

/* The search is over the logarithm of each cost's change, which keeps the costs positive. */
static Costs costs_at(const Problem *problem, const gsl_vector *point)
{
    Costs costs = problem->start;
    for (Cost cost = 0; cost < N_COSTS; cost++)
        if (problem->moves[cost])
            costs.of[cost] *= exp(CLAMP(gsl_vector_get(point, cost), -12, 12));
    costs.of[COST_CACHED_SHARE] = fmin(costs.of[COST_CACHED_SHARE], 1);
    return costs;
}

static double oddness(const Costs *costs, Cost cost)
{
    Cost scale = KINDS[cost].scales_with;
    double usual =
        KINDS[cost].usual * (scale == N_COSTS ? 1 : costs->of[scale] / KINDS[scale].usual);
    return pow(log(costs->of[cost] / usual), 2);
}

static double loss(const gsl_vector *point, void *data)
{
    const Problem *problem = data;
    Costs costs = costs_at(problem, point);
    double sum = 0;
    for (const CostCase *each = problem->cases; each < problem->cases + problem->n; each++) {
        double time = each->simulated;
        for (Cost cost = 0; cost < N_COSTS; cost++)
            time += each->slopes.of[cost] * (costs.of[cost] - problem->start.of[cost]);
        time = fmax(time, fmax(each->simulated / 100, 1e-12));
        sum += hypot(log(time / each->measured), SMALL_ERROR) - SMALL_ERROR;
    }
    for (Cost cost = 0; cost < N_COSTS; cost++)
        sum += problem->moves[cost] ? PULL * oddness(&costs, cost)
                                    : pow(gsl_vector_get(point, cost), 2);
    return sum / problem->n;
}

double costs_improve(Costs *costs, const CostCase *cases, guint n)
{
    Problem problem = {*costs, cases, n, {0}};
    for (Cost cost = 0; cost < N_COSTS; cost++)
        for (guint i = 0; i < n; i++)
            problem.moves[cost] |= cases[i].slopes.of[cost] != 0;

    double origin[N_COSTS] = {0}, strides[N_COSTS];
    gsl_vector_view point = gsl_vector_view_array(origin, N_COSTS);
    gsl_vector_view stride = gsl_vector_view_array(strides, N_COSTS);
    gsl_vector_set_all(&stride.vector, 1);
    gsl_multimin_function function = {loss, N_COSTS, &problem};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, N_COSTS);
    /* A simplex can collapse short of the minimum, so it starts afresh from where it stopped. */
    for (int search = 0; search < SEARCHES; search++) {
        gsl_multimin_fminimizer_set(simplex, &function, &point.vector, &stride.vector);
        for (int step = 0; step < STEPS_PER_SEARCH && simplex->size > 1e-5; step++)
            gsl_multimin_fminimizer_iterate(simplex);
        gsl_vector_memcpy(&point.vector, simplex->x);
    }
    gsl_multimin_fminimizer_free(simplex);
    *costs = costs_at(&problem, &point.vector);
    return loss(&point.vector, &problem);
}
