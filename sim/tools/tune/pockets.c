#include "sim/tools/tune/pockets.h"

#include <math.h>

#include "sim/case/formula.h"

enum { PROBES_A_DOUBLING = 8 };

static const double pocket_depth = 1.08;

/* How far the closed form falls short of the forecast at a point; NAN without both. */
static double correction_at(const TimingGrid *grid, const Point *point, int candidate)
{
    TuneTrial *trial = point->cells[candidate].trial;
    return grid_permits(grid, point, candidate)
               ? evaluator_forecast(grid->search->evaluator, trial).expected /
                     trial->us[STAGE_FORMULA]
               : NAN;
}

/* The closed form, corrected as at the two points, in proportion to how near each is. */
static double estimate(const TimingGrid *grid, int candidate, const double corrections[2],
                       gint64 count, double way_up)
{
    const Space *space = &grid->search->space;
    const Candidate *asked = grid_candidate(grid, candidate);
    CollShape shape = space_shape(space, grid->span.sample, count);
    if (!asked->choice || !isfinite(corrections[0]) || !isfinite(corrections[1]))
        return NAN;
    return formula_time(asked->choice, &shape, space->machine) *
           (corrections[0] * (1 - way_up) + corrections[1] * way_up);
}

/* The count between two points at which their common choice is furthest behind; or 0. */
static gint64 deepest_pocket(const TimingGrid *grid, const Point *low, const Point *high)
{
    int candidates = (int)grid->candidates->len;
    g_autofree double(*corrections)[2] = g_malloc_n(candidates, sizeof *corrections);
    for (int i = 0; i < candidates; i++) {
        corrections[i][0] = correction_at(grid, low, i);
        corrections[i][1] = correction_at(grid, high, i);
    }
    double depth = pocket_depth;
    gint64 deepest = 0;
    for (int probe = 1; probe < PROBES_A_DOUBLING; probe++) {
        gint64 count = low->count + low->count * probe / PROBES_A_DOUBLING;
        double way_up = (double)(count - low->count) / (double)(high->count - low->count);
        if (count <= low->count || count >= high->count)
            continue;
        double chosen = estimate(grid, low->chosen, corrections[low->chosen], count, way_up);
        for (int i = 0; i < candidates; i++) {
            double behind = chosen / estimate(grid, i, corrections[i], count, way_up);
            if (behind > depth) {
                depth = behind;
                deepest = count;
            }
        }
    }
    return deepest;
}

gboolean pockets_add_points(TimingGrid *grid)
{
    guint before = grid->points->len;
    for (int at = (int)grid->points->len - 2; at >= 0; at--) {
        Point *low = grid_point(grid, at);
        const Point *high = grid_point(grid, at + 1);
        if (low->scanned || low->chosen != high->chosen || low->count == 0 ||
            !space_sees_size(&grid->search->space))
            continue;
        low->scanned = TRUE;
        gint64 count = deepest_pocket(grid, low, high);
        if (count)
            grid_add_point(grid, count, FALSE);
    }
    return grid->points->len > before;
}
