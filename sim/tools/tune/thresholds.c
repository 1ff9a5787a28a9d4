#include "sim/tools/tune/thresholds.h"

#include "sim/tools/tune/race.h"
#include "sim/tools/tune/robust.h"

/* Bisection ends when the counts on either side are this close. */
static const double bracket = 1.05;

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

/* The merits of the rule before `upper` and of `upper` at a count, each summed over the row's
 * grids. One is infinite if it cannot be named there. */
static gboolean time_both(const Stretch *upper, gint64 count, double merits[2], GError **error)
{
    const Search *search = upper->grids[0]->search;
    const int candidates[] = {upper[-1].candidate, upper->candidate};
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func(g_free);
    for (int g = 0; g < upper->n_grids; g++) {
        const TimingGrid *grid = upper->grids[g];
        if (grid->role != GRID_TUNED && upper->n_grids > 1)
            continue;
        Point *point = grid_extra_point(grid, count, candidates[0], candidates[1]);
        g_ptr_array_add(points, point);
        for (int i = 0;
             i < 2 && point->cells[candidates[0]].eligible && point->cells[candidates[1]].eligible;
             i++)
            if (evaluator_affords(search->evaluator, point->cells[candidates[i]].trial, 1, FALSE))
                evaluator_queue(search->evaluator, point->cells[candidates[i]].trial, 0);
    }
    if (!evaluator_run(search->evaluator, error))
        return FALSE;
    merits[0] = merits[1] = 0;
    for (guint g = 0; g < points->len; g++) {
        const Cell *cells = ((const Point *)points->pdata[g])->cells;
        const TuneTrial *low = cells[candidates[0]].trial, *high = cells[candidates[1]].trial;
        /* A simulated time and a closed form do not compare. */
        gboolean known =
            low && high && low->settled && high->settled && low->confirmed == high->confirmed;
        for (int i = 0; i < 2; i++) {
            const Cell *cell = &cells[candidates[i]];
            double time = !cell->eligible || !cell->trial ? INFINITY
                          : known                         ? cell->trial->time_us
                                                          : cell->trial->formula_us;
            merits[i] += search_merit(search, candidates[i], time);
        }
    }
    return TRUE;
}

/* By how much the rule's worst case against the default is below its time as described. */
static double handicap(const Stretch *stretch)
{
    double most = 1;
    for (int g = 0; g < stretch->n_grids; g++) {
        const Point *point = grid_point(stretch->grids[g], stretch->last);
        const TuneTrial *trial = point->cells[stretch->candidate].trial;
        if (trial_has_time(trial) && trial_has_time(point->untuned))
            most = MAX(most,
                       time_ratio(point->untuned->time_us, trial->time_us) /
                           robust_speedup(stretch->grids[g], point, trial, point->untuned).worst);
    }
    return most;
}

/* Where the two times cross if both are linear in the size. */
static gboolean interpolate(Stretch *upper, gint64 low, GError **error)
{
    const Search *search = upper->grids[0]->search;
    double from[2], to[2];
    if (!time_both(upper, low, from, error) || !time_both(upper, upper->min_count, to, error))
        return FALSE;
    double scale = search_is_default(search, upper->candidate) ? handicap(upper - 1) : 1;
    double lead = from[1] - scale * from[0], lag = scale * to[0] - to[1];
    if (isfinite(lead + lag) && lag > 0)
        upper->min_count = count_near((double)low + (double)(upper->min_count - low) *
                                                        MAX(lead, 0) / (MAX(lead, 0) + lag),
                                      low + 1, upper->min_count);
    else if (search_candidate(search, upper[-1].candidate)->kind == CANDIDATE_LOADED)
        upper->min_count = low + 1; /* nothing says that it takes any larger count */
    return TRUE;
}

static gboolean bisect(Stretch *upper, gint64 low, GError **error)
{
    while (upper->min_count - low > 1 && (double)upper->min_count > (double)low * bracket) {
        gint64 middle = count_near(sqrt((double)MAX(low, 1) * (double)upper->min_count), low + 1,
                                   upper->min_count - 1);
        double merits[2];
        if (!time_both(upper, middle, merits, error))
            return FALSE;
        *(merits[1] < merits[0] ? &upper->min_count : &low) = middle;
    }
    return TRUE;
}

gboolean thresholds_find(GArray *stretches, GError **error)
{
    for (guint i = 0; i < stretches->len; i++) {
        Stretch *upper = &g_array_index(stretches, Stretch, i);
        if (upper->first == 0)
            continue;
        const TimingGrid *grid = upper->grids[0];
        const Search *search = grid->search;
        gint64 low = grid_point(grid, upper->first - 1)->count;
        upper->min_count = grid_point(grid, upper->first)->count;
        /* A default often turns slow at one of its own thresholds, which are sampled sizes. So it
         * is left only where the gain was seen. */
        if (search->uncertainty > 0 && search_is_default(search, upper[-1].candidate))
            continue;
        if (!(search->guided && search->uncertainty == 0 ? bisect : interpolate)(upper, low, error))
            return FALSE;
    }
    return TRUE;
}
