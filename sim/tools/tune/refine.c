#include "sim/tools/tune/refine.h"

#include <math.h>

#include "models/support/error.h"
#include "sim/tools/tune/pockets.h"
#include "sim/tools/tune/race.h"

/* The points on either side of a crossover end up this close. */
static const double bracket = 1.05;

/* Where the two choices' times cross if both are linear in the size, as a count; else NAN. */
static double linear_crossing(const TimingGrid *grid, const Point *low, const Point *high)
{
    const Point *ends[] = {low, high};
    double lead[2];
    for (int end = 0; end < 2; end++) {
        if (!grid_knows(grid, ends[end], low->chosen) || !grid_knows(grid, ends[end], high->chosen))
            return NAN;
        lead[end] = grid_merit(grid, ends[end], high->chosen).expected -
                    grid_merit(grid, ends[end], low->chosen).expected;
    }
    if (lead[0] < 0 || lead[1] >= 0)
        return NAN;
    return (double)low->count + (double)(high->count - low->count) * lead[0] / (lead[0] - lead[1]);
}

/* The number from `least` to `most` with the most trailing zero bits, so that sizes read well. */
static gint64 roundest(gint64 least, gint64 most)
{
    while ((most & (most - 1)) >= least && most > 0)
        most &= most - 1;
    return most;
}

/* A round count within 1% of `wanted`, kept between `least` and `most`. */
static gint64 count_near(double wanted, gint64 least, gint64 most)
{
    gint64 low = llround(wanted / 1.01), high = llround(wanted * 1.01);
    return roundest(CLAMP(low, least, most), CLAMP(high, least, most));
}

static gboolean is_narrow(gint64 low, gint64 high)
{
    return high - low <= 1 || (double)high <= (double)low * bracket;
}

gint64 refine_threshold(const TimingGrid *grid, int above)
{
    const Point *low = grid_point(grid, above - 1), *high = grid_point(grid, above);
    double crossing = linear_crossing(grid, low, high);
    if (is_narrow(low->count, high->count) || isnan(crossing))
        return grid_bytes(grid, high->count);
    return grid_bytes(grid, count_near(crossing, low->count + 1, high->count));
}

static int points_added_around(const TimingGrid *grid, int above)
{
    int added = 0;
    for (int at = above; at < (int)grid->points->len && !grid_point(grid, at)->coarse; at++)
        added++;
    for (int at = above - 1; at >= 0 && !grid_point(grid, at)->coarse; at--)
        added++;
    return added;
}

/* The next count to sample between two points that choose differently. */
static gint64 next_count(const TimingGrid *grid, int above)
{
    const Point *low = grid_point(grid, above - 1), *high = grid_point(grid, above);
    double from = (double)MAX(low->count, 1), to = (double)high->count;
    double crossing = linear_crossing(grid, low, high), step = bracket / 1.015;
    double wanted = sqrt(from * to);
    int added = points_added_around(grid, above);
    /* The edge of the search space, and a library's thresholds, mostly lie on the coarse grid.
     * Elsewhere a straight line finds most crossings in two steps; jumps in time need bisection. */
    if (isnan(crossing) && added < 2 && (low->coarse || high->coarse))
        wanted = low->coarse && (added > 0 || !grid_permits(grid, high, low->chosen) ||
                                 !low->cells[high->chosen].trial)
                     ? from * step
                     : to / step;
    else if (!isnan(crossing) && to / from > step * step && (added < 2 || added % 2))
        wanted = CLAMP(crossing, from * step, to / step);
    return count_near(wanted, low->count + 1, high->count - 1);
}

static void advance(const TimingGrid *grid, int at, int candidate)
{
    const Point *point = grid_point(grid, at);
    if (grid_permits(grid, point, candidate))
        evaluator_advance(grid->search->evaluator, point->cells[candidate].trial);
}

static gboolean may_cover(const TimingGrid *grid, int at, int candidate)
{
    const Point *point = grid_point(grid, at);
    return candidate >= 0 && grid_ties(grid, point, candidate, grid_tolerance(grid, point));
}

/* Times the neighbours of a rule at its points, if between them they may make it needless. */
static void try_to_absorb(const TimingGrid *grid, const Stretch *stretch, int before, int after)
{
    int split = stretch->first;
    while (split <= stretch->last && may_cover(grid, split, before))
        split++;
    for (int at = split; at <= stretch->last; at++) {
        if (!may_cover(grid, at, after))
            return;
    }
    for (int at = stretch->first; at <= stretch->last; at++)
        advance(grid, at, at < split ? before : after);
}

static void queue_neighbours(const TimingGrid *grid, const GArray *stretches)
{
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        int before = i > 0 ? stretch[-1].candidate : -1;
        int after = i + 1 < stretches->len ? stretch[1].candidate : -1;
        try_to_absorb(grid, stretch, before, after);
        if (before >= 0)
            advance(grid, stretch->first, before);
        if (after >= 0)
            advance(grid, stretch->last, after);
    }
}

static gboolean add_points(TimingGrid *grid, const GArray *stretches)
{
    guint before = grid->points->len;
    for (guint i = stretches->len - 1; i > 0; i--) {
        int above = g_array_index(stretches, Stretch, i).first;
        const Point *low = grid_point(grid, above - 1), *high = grid_point(grid, above);
        if (!is_narrow(low->count, high->count))
            grid_add_point(grid, next_count(grid, above), FALSE);
    }
    return grid->points->len > before;
}

/* A user's function declares no restrictions, so it is asked: at both ends of the span, and at a
 * count that divides by nothing in particular. TRUE if it declined. */
static gboolean probe_loaded(const TimingGrid *grid, const Stretch *stretch)
{
    Point *point = grid_point(grid, stretch->first);
    Cell *cell = &point->cells[stretch->candidate];
    const int ranks[] = {grid->span.min, MAX(grid->span.max - 1, grid->span.min), grid->span.max};
    gboolean declined = FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(ranks) && cell->eligible; i++) {
        gint64 count = MIN(point->count + (i == 1), G_MAXINT);
        TuneTrial *trial = grid_trial(grid, stretch->candidate, ranks[i], count);
        if (isnan(trial->us[STAGE_LOGGP]))
            evaluator_advance(grid->search->evaluator, trial);
        declined = trial->confirmed && !isfinite(trial->time_us);
        cell->eligible = !declined;
    }
    return declined;
}

/* TRUE if a choice turned out not to be eligible. */
static gboolean queue_evidence(const TimingGrid *grid, const GArray *stretches)
{
    gboolean overturned = FALSE;
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        const Point *point = choose_evidence(grid, stretch);
        int second = point ? race_runner_up(grid, point) : -1;
        if (second >= 0)
            evaluator_advance(grid->search->evaluator, point->cells[second].trial);
        if (grid_candidate(grid, stretch->candidate)->kind == CANDIDATE_LOADED)
            overturned |= probe_loaded(grid, stretch);
    }
    return overturned;
}

/* Takes the first step that is still needed. FALSE when there is none. */
static gboolean step_on(TimingGrid *grid)
{
    const Search *search = grid->search;
    g_autoptr(GArray) stretches = choose_stretches(grid);
    queue_neighbours(grid, stretches);
    return evaluator_has_queue(search->evaluator) ||
           (search->guided && (add_points(grid, stretches) || pockets_add_points(grid))) ||
           queue_evidence(grid, stretches) || evaluator_has_queue(search->evaluator);
}

static gboolean fail_no_candidate(const TimingGrid *grid, GError **error)
{
    const RankSpan *span = &grid->span;
    return fail_input(error, "no candidate for %s can run at every rank count from %d to %d",
                      coll_collectives[grid->search->space.collective].name, span->min, span->max);
}

gboolean refine_grid(TimingGrid *grid, GError **error)
{
    do {
        if (!race_run(grid, error))
            return FALSE;
        if (grid->points->len == 0)
            return fail_no_candidate(grid, error);
        if (space_sees_size(&grid->search->space))
            choose_rules(grid);
        else if (!choose_single_rule(grid))
            return fail_no_candidate(grid, error);
    } while (step_on(grid));
    return TRUE;
}
