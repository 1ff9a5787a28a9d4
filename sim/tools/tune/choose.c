#include "sim/tools/tune/choose.h"

#include <math.h>

/* More than the losses of any table add up to: fewer rules come first. */
static const double price_of_a_rule = 1000;

static double log_time(double time_us)
{
    return log(time_us + 1e-6);
}

/* Among equals, prefer the choice of the span before, default parameters, and one that needs no
 * commutative operation. */
static double loss(const TimingGrid *grid, const Point *point, int index)
{
    const Candidate *candidate = grid_candidate(grid, index);
    return log_time(grid_merit(grid, point, index).expected) -
           (point->cells[index].incumbent && point->coarse ? grid->search->tolerance / 8 : 0) +
           1e-6 * candidate->changes + (candidate->ordered ? 0 : 1e-4);
}

static int least_of(const double *values, int length)
{
    int least = 0;
    for (int i = 1; i < length; i++)
        least = values[i] < values[least] ? i : least;
    return least;
}

/* A shortest path through the points, whose nodes are the candidates that tie there. */
void choose_rules(TimingGrid *grid)
{
    int points = (int)grid->points->len, candidates = (int)grid->candidates->len;
    g_autofree double *cost = g_new0(double, candidates);
    g_autofree int *came_from = g_new0(int, (gsize)points *candidates);
    for (int at = 0; at < points; at++) {
        const Point *point = grid_point(grid, at);
        gboolean anything_runs = grid_best(grid, point, FALSE) >= 0;
        int leader = least_of(cost, candidates);
        double switching = cost[leader] + price_of_a_rule;
        for (int i = 0; i < candidates; i++) {
            came_from[at * candidates + i] = cost[i] <= switching ? i : leader;
            if (anything_runs)
                cost[i] = grid_knows(grid, point, i) &&
                                  grid_ties(grid, point, i, grid_tolerance(grid, point))
                              ? MIN(cost[i], switching) + loss(grid, point, i)
                              : INFINITY;
        }
    }
    for (int at = points - 1, chosen = least_of(cost, candidates); at >= 0; at--) {
        grid_point(grid, at)->chosen = chosen;
        chosen = came_from[at * candidates + chosen];
    }
}

static int least_total(const TimingGrid *grid, int first, int last, const gboolean *wanted,
                       gboolean optimistic)
{
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        double total = !wanted || wanted[i] ? 0 : INFINITY;
        for (int at = first; at <= last && isfinite(total); at++) {
            const Point *point = grid_point(grid, at);
            Forecast merit = grid_permits(grid, point, i) ? grid_merit(grid, point, i)
                                                          : (Forecast){INFINITY, INFINITY};
            total += log_time(optimistic ? merit.optimistic : merit.expected);
        }
        if (total < least) {
            least = total;
            best = i;
        }
    }
    return best;
}

int choose_overall(const TimingGrid *grid, int first, int last, const gboolean *wanted)
{
    return least_total(grid, first, last, wanted, FALSE);
}

gboolean choose_single_rule(TimingGrid *grid)
{
    int best = least_total(grid, 0, (int)grid->points->len - 1, NULL, TRUE);
    for (int at = 0; best >= 0 && at < (int)grid->points->len; at++) {
        grid_point(grid, at)->chosen = best;
        evaluator_advance(grid->search->evaluator, grid_point(grid, at)->cells[best].trial);
    }
    return best >= 0;
}

GArray *choose_stretches(const TimingGrid *grid)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (int at = 0; at < (int)grid->points->len; at++) {
        Stretch stretch = {grid_point(grid, at)->chosen, at, at};
        if (at > 0 && grid_point(grid, at - 1)->chosen == stretch.candidate)
            g_array_index(stretches, Stretch, stretches->len - 1).last = at;
        else
            g_array_append_val(stretches, stretch);
    }
    return stretches;
}

const Point *choose_evidence(const TimingGrid *grid, const Stretch *stretch)
{
    double middle = (log((double)grid_point(grid, stretch->first)->count + 1) +
                     log((double)grid_point(grid, stretch->last)->count + 1)) /
                    2;
    const Point *evidence = NULL;
    double least = INFINITY;
    for (int at = stretch->first; at <= stretch->last; at++) {
        const Point *point = grid_point(grid, at);
        if (!grid_knows(grid, point, stretch->candidate))
            continue;
        double distance = fabs(log((double)point->count + 1) - middle) + (point->coarse ? 0 : 100) +
                          (point->cells[stretch->candidate].trial->confirmed ? 1000 : 0);
        if (distance < least) {
            least = distance;
            evidence = point;
        }
    }
    return evidence;
}
