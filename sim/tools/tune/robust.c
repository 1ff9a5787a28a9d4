#include "sim/tools/tune/robust.h"

void robust_machines(double uncertainty, double skew_us, guint32 seed,
                     Perturbation machines[N_PERTURBED])
{
    int pairs[] = {0x3, 0x5, 0x6, 0x9, 0xa, 0xc}; /* every two of the four, as bits */
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = G_N_ELEMENTS(pairs) - 1; i > 0; i--) {
        int other = g_rand_int_range(random, 0, i + 1), moved = pairs[other];
        pairs[other] = pairs[i];
        pairs[i] = moved;
    }
    for (int m = 0; m < N_PERTURBED; m++) {
        double *costs[] = {&machines[m].latency, &machines[m].transfer, &machines[m].overhead,
                           &machines[m].copy, &machines[m].reduce};
        for (guint i = 0; i < G_N_ELEMENTS(costs); i++)
            *costs[i] = pairs[i] & 1 << m ? uncertainty : -uncertainty;
        machines[m].skew_us = pairs[G_N_ELEMENTS(costs)] & 1 << m ? skew_us : 0;
    }
}

/* Ranks arrive as uncertainly as the fastest time is known. */
static double skew_at(const TimingGrid *grid, const Point *point)
{
    const TuneTrial *fastest = point->winner < 0 ? NULL : point->cells[point->winner].trial;
    return trial_has_time(fastest) ? grid->search->uncertainty * fastest->time_us : 0;
}

/* Measurements draw the ratio on a perturbed machine towards the expected one. */
static double in_view_of_measurements(double ratio, const TuneTrial *trial, const TuneTrial *rival)
{
    if (trial->residual.settled == 0 && rival->residual.settled == 0)
        return ratio;
    double doubt = hypot(1 - trial->residual.settled, 1 - rival->residual.settled) / G_SQRT2;
    double expected = time_ratio(rival->time_us, trial->time_us);
    return expected * pow(ratio / expected, doubt);
}

/* A time changes by no larger a share than the costs that it is made of. */
static double least_speedup(const TimingGrid *grid, const Point *point, const TuneTrial *trial,
                            const TuneTrial *rival)
{
    double uncertainty = grid->search->uncertainty;
    double least = time_ratio(rival->time_us * (1 - uncertainty),
                              trial->time_us * (1 + uncertainty) + skew_at(grid, point));
    return in_view_of_measurements(least, trial, rival);
}

/* A dear comparison is not repeated if no perturbation can change its winner. */
static gboolean is_worth_perturbing(const TimingGrid *grid, const Point *point,
                                    const TuneTrial *trial, const TuneTrial *rival)
{
    const Evaluator *evaluator = grid->search->evaluator;
    const TuneTrial *dearer = trial->messages > rival->messages ? trial : rival;
    return trial->confirmed && rival->confirmed && !(trial->measured && rival->measured) &&
           evaluator_affords(evaluator, dearer, 2 * N_PERTURBED, TRUE) &&
           (dearer->messages <= CHEAP_RUN_MESSAGES || least_speedup(grid, point, trial, rival) < 1);
}

Speedup robust_speedup(const TimingGrid *grid, const Point *point, const TuneTrial *trial,
                       const TuneTrial *rival)
{
    double nominal = time_ratio(rival->time_us, trial->time_us);
    Speedup speedup = {nominal, nominal};
    if (grid->search->uncertainty == 0 || trial == rival)
        return speedup;
    if (!trial->perturbed || !rival->perturbed) {
        if (!is_worth_perturbing(grid, point, trial, rival))
            speedup.worst = least_speedup(grid, point, trial, rival);
        return speedup;
    }
    for (int m = 0; m < N_PERTURBED; m++) {
        double ratio = time_ratio(rival->perturbed_us[m], trial->perturbed_us[m]);
        ratio = in_view_of_measurements(ratio, trial, rival);
        speedup.expected *= ratio;
        speedup.worst = MIN(speedup.worst, ratio);
    }
    speedup.expected = pow(speedup.expected, 1.0 / (N_PERTURBED + 1));
    return speedup;
}

void robust_enter(const TimingGrid *grid, const Point *point, TuneTrial *trial, TuneTrial *rival)
{
    const Search *search = grid->search;
    if (search->uncertainty == 0 || trial == rival || !trial_has_time(trial) ||
        !trial_has_time(rival) || !is_worth_perturbing(grid, point, trial, rival))
        return;
    Perturbation machines[N_PERTURBED];
    /* In the simulation's own time, so that other measurements find these runs in the cache. */
    const TuneTrial *fastest = point->winner < 0 ? NULL : point->cells[point->winner].trial;
    double skew_us = fastest && fastest->simulated_us > 0
                         ? search->uncertainty * fastest->simulated_us
                         : skew_at(grid, point);
    robust_machines(search->uncertainty, skew_us, search->seed, machines);
    evaluator_queue_perturbed(search->evaluator, trial, machines);
    evaluator_queue_perturbed(search->evaluator, rival, machines);
}
