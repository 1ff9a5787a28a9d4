#include <math.h>

#include "models/support/error.h"
#include "sim/tools/calibrate/collective_fit.h"
#include "sim/tools/calibrate/trial.h"

enum { LEAST_CASES = 4, MESSAGE_BUDGET = 200000, MESSAGES_TO_START = 700 };

static double one_step(G_GNUC_UNUSED const CollMachine *machine, G_GNUC_UNUSED double bytes)
{
    return 1;
}

/* About how many messages a simulation costs: every rank busy in every step. 0 if it cannot run. */
static double simulation_cost(const Case *call)
{
    if (!call->algorithm || call->ranks < 2)
        return 0;
    g_autoptr(CollChoice) choice = case_parse_algorithm(call->collective, call->algorithm, NULL);
    CollShape shape = case_shape(call);
    if (coll_choice_unmet(choice, &shape))
        return 0;
    CollMachine steps = {.message = one_step, .gap = one_step};
    return MESSAGES_TO_START + call->ranks * coll_choice_cost(choice, &shape, &steps).time;
}

/* A case that costs more than `level` is taken with the chance level / cost. */
static double chance(double cost, double level)
{
    return cost > 0 && cost * LEAST_CASES <= MESSAGE_BUDGET ? fmin(level / cost, 1) : 0;
}

static double affordable_level(const double *costs, guint n)
{
    double level = MESSAGE_BUDGET, total = INFINITY;
    while (total > MESSAGE_BUDGET) {
        level *= 0.95;
        total = 0;
        for (guint i = 0; i < n; i++)
            total += costs[i] * chance(costs[i], level);
    }
    return level;
}

GArray *collective_fit_sample(const GArray *all, GError **error)
{
    g_autofree double *costs = g_new(double, all->len);
    for (guint i = 0; i < all->len; i++)
        costs[i] = simulation_cost(&g_array_index(all, MeasuredCase, i).call);
    double level = affordable_level(costs, all->len);
    g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(MeasuredCase));
    for (guint i = 0; i < all->len; i++) {
        /* Multiples of the golden ratio spread evenly, whatever period the table's rows have. */
        if (fmod((i + 1) * 0.6180339887498949, 1) < chance(costs[i], level))
            g_array_append_val(sample, g_array_index(all, MeasuredCase, i));
    }
    if (sample->len < LEAST_CASES) {
        fail_input(error,
                   "a fit to collectives needs %d timings of known algorithms that send under %d "
                   "messages each, but there are %u",
                   LEAST_CASES, MESSAGE_BUDGET / LEAST_CASES, sample->len);
        return NULL;
    }
    return g_steal_pointer(&sample);
}

GArray *collective_fit_times(const GArray *sample, const Platform *platform,
                             const PoolOptions *workers, GError **error)
{
    g_autoptr(GArray) calls = measured_cases_calls(sample);
    return trial_times(platform, calls, workers, error);
}
