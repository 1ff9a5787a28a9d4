#include "sim/tools/tune/bounds.h"

/* Twice the data takes at most twice the time, but for a handshake that begins at the eager limit.
 */
static const double handshake_allowance = 1.1;

/* A closed form knows one kind of link, so a run this cheap does not rely on it. */
enum { FEW_MESSAGES = 100 };

/* Where ranks finish far apart, their mean time lies far below the closed form. It also jumps at
 * the eager limit, from where the senders wait for the root. */
static gboolean is_mean_of_unlike_ranks(const TuneTrial *trial)
{
    const CollCollectiveInfo *info = &coll_collectives[trial->call.collective];
    return trial->call.loop.method == METHOD_OSU &&
           (info->rooted || info->prefix != COLL_NO_PREFIX);
}

double bounds_least(const TimingGrid *grid, const Point *point, int candidate)
{
    const TuneTrial *trial = point->cells[candidate].trial;
    if (trial->settled)
        return trial->time_us;
    gboolean has_formula = trial->messages > FEW_MESSAGES && !is_mean_of_unlike_ranks(trial);
    /* The short way within a node may help any algorithm as much as it has helped one. */
    gboolean is_doubted = grid->mapping.ppn > 1 && trial->messages <= CHEAP_RUN_MESSAGES;
    double trust = is_doubted ? grid->least_trust : grid->trust[candidate];
    return MAX(trial->least_us, has_formula ? trial->formula_us * trust : 0);
}

double bounds_guess(const TimingGrid *grid, int at, int candidate)
{
    const TuneTrial *trial = grid_point(grid, at)->cells[candidate].trial;
    double guess = trial->formula_us;
    if (trial->settled)
        return trial->time_us;
    for (int step = 1; step < 2 * (int)grid->points->len; step++) {
        int near = at + (step % 2 ? (step + 1) / 2 : -step / 2);
        const TuneTrial *other = near >= 0 && near < (int)grid->points->len
                                     ? grid_point(grid, near)->cells[candidate].trial
                                     : NULL;
        if (trial_has_time(other) && other->formula_us > 0) {
            guess *= other->time_us / other->formula_us;
            break;
        }
    }
    return MAX(guess, bounds_least(grid, grid_point(grid, at), candidate));
}

static void learn_trust(TimingGrid *grid, int candidate, const TuneTrial *trial)
{
    const CollChoice *choice = search_candidate(grid->search, candidate)->choice;
    for (int i = 0; choice && i < (int)grid->search->candidates->len; i++) {
        const CollChoice *variant = search_candidate(grid->search, i)->choice;
        if (variant && variant->algorithm == choice->algorithm)
            grid->trust[i] = MIN(grid->trust[i], time_ratio(trial->time_us, trial->formula_us));
    }
    grid->least_trust = MIN(grid->least_trust, grid->trust[candidate]);
}

/* Where a shared link decides, closed forms rule nothing out, and every segment size ties. */
static void learn_link(const TimingGrid *grid, const Point *point, const TuneTrial *trial)
{
    for (int at = 0; at < (int)grid->points->len && grid_point(grid, at)->count <= point->count;
         at++) {
        for (int i = 0; i < (int)grid->search->candidates->len; i++) {
            TuneTrial *other = grid_point(grid, at)->cells[i].trial;
            if (!other || other->traffic != trial->traffic || other->busiest_link_us > 0)
                continue;
            other->busiest_link_us =
                trial->busiest_link_us * (double)other->call.count / (double)point->count;
            other->least_us =
                MAX(other->least_us, other->busiest_link_us * trial_correction(other));
        }
    }
}

/* Its handshakes then hide behind other messages. */
static gboolean is_bound_by_link(const TuneTrial *trial)
{
    return trial->settled && trial->busiest_link_us > trial->formula_us &&
           trial->busiest_link_us > 0.75 * trial->simulated_us;
}

/* More data takes no less time, and no more time for each byte. */
void bounds_learn(TimingGrid *grid, const Point *point, int candidate)
{
    const TuneTrial *trial = point->cells[candidate].trial;
    double known = trial->settled ? trial->time_us : trial->least_us;
    /* A user's function may switch algorithms, or decline some sizes. */
    if (trial->call.loaded || !isfinite(known) || (trial->settled && !trial->confirmed) ||
        (trial->measured && trial->simulated_us == 0))
        return;
    if (trial->settled)
        learn_trust(grid, candidate, trial);
    if (trial->settled && trial->traffic && trial->busiest_link_us > trial->formula_us / 2)
        learn_link(grid, point, trial);
    double allowance = is_bound_by_link(trial) ? 1 : handshake_allowance;
    for (int at = 0; at < (int)grid->points->len; at++) {
        TuneTrial *other = grid_point(grid, at)->cells[candidate].trial;
        if (!other || other->call.algorithm != trial->call.algorithm ||
            (other->call.count < point->count && is_mean_of_unlike_ranks(trial)))
            continue;
        double share = other->call.count >= point->count
                           ? 1
                           : (double)other->call.count / (double)point->count / allowance;
        share *= trial_correction(other) / trial_correction(trial);
        other->least_us = MAX(other->least_us, known * share);
    }
}

void bounds_estimate(const TimingGrid *grid, const Point *point, TuneTrial *trial)
{
    double excess = 1;
    for (guint i = 0; i < grid->search->candidates->len; i++) {
        const TuneTrial *other = point->cells[i].trial;
        if (trial_has_time(other) && other->confirmed && other->formula_us > 0)
            excess = MAX(excess, other->time_us / other->formula_us);
    }
    evaluator_estimate(grid->search->evaluator, trial,
                       trial->call.loaded ? INFINITY
                                          : MAX(trial->least_us, trial->formula_us * excess));
}
