#include "sim/tools/tune/refine.h"

#include <math.h>

#include "models/support/error.h"
#include "sim/tools/tune/pockets.h"
#include "sim/tools/tune/race.h"

/* The points on either side of a crossover end up this close. */
static const double bracket = 1.05;

/* Where the two choices' times cross if both are linear in the size, as a count; else NAN. */
static double linear_crossing(const Sheet *sheet, const Point *low, const Point *high)
{
    const Point *ends[] = {low, high};
    double lead[2];
    for (int end = 0; end < 2; end++) {
        if (!sheet_knows(sheet, ends[end], low->chosen) ||
            !sheet_knows(sheet, ends[end], high->chosen))
            return NAN;
        lead[end] = sheet_merit(sheet, ends[end], high->chosen).expected -
                    sheet_merit(sheet, ends[end], low->chosen).expected;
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

gint64 refine_threshold(const Sheet *sheet, int above)
{
    const Point *low = sheet_point(sheet, above - 1), *high = sheet_point(sheet, above);
    double crossing = linear_crossing(sheet, low, high);
    if (is_narrow(low->count, high->count) || isnan(crossing))
        return sheet_bytes(sheet, high->count);
    return sheet_bytes(sheet, count_near(crossing, low->count + 1, high->count));
}

static int points_added_around(const Sheet *sheet, int above)
{
    int added = 0;
    for (int at = above; at < (int)sheet->points->len && !sheet_point(sheet, at)->on_grid; at++)
        added++;
    for (int at = above - 1; at >= 0 && !sheet_point(sheet, at)->on_grid; at--)
        added++;
    return added;
}

/* The next count to sample between two points that choose differently. */
static gint64 next_count(const Sheet *sheet, int above)
{
    const Point *low = sheet_point(sheet, above - 1), *high = sheet_point(sheet, above);
    double from = (double)MAX(low->count, 1), to = (double)high->count;
    double crossing = linear_crossing(sheet, low, high), step = bracket / 1.015;
    double wanted = sqrt(from * to);
    int added = points_added_around(sheet, above);
    /* The edge of the search space, and a library's thresholds, mostly lie on the grid. Elsewhere a
     * straight line finds most crossings in two steps; jumps in time need bisection. */
    if (isnan(crossing) && added < 2 && (low->on_grid || high->on_grid))
        wanted = low->on_grid && (added > 0 || !sheet_permits(sheet, high, low->chosen) ||
                                  !low->cells[high->chosen].trial)
                     ? from * step
                     : to / step;
    else if (!isnan(crossing) && to / from > step * step && (added < 2 || added % 2))
        wanted = CLAMP(crossing, from * step, to / step);
    return count_near(wanted, low->count + 1, high->count - 1);
}

static void advance(const Sheet *sheet, int at, int candidate)
{
    const Point *point = sheet_point(sheet, at);
    if (sheet_permits(sheet, point, candidate))
        lab_advance(sheet->search->lab, point->cells[candidate].trial);
}

static gboolean may_cover(const Sheet *sheet, int at, int candidate)
{
    const Point *point = sheet_point(sheet, at);
    return candidate >= 0 && sheet_ties(sheet, point, candidate, sheet_tolerance(sheet, point));
}

/* Times the neighbours of a rule at its points, if between them they may make it needless. */
static void try_to_absorb(const Sheet *sheet, const Stretch *stretch, int before, int after)
{
    int split = stretch->first;
    while (split <= stretch->last && may_cover(sheet, split, before))
        split++;
    for (int at = split; at <= stretch->last; at++) {
        if (!may_cover(sheet, at, after))
            return;
    }
    for (int at = stretch->first; at <= stretch->last; at++)
        advance(sheet, at, at < split ? before : after);
}

static void queue_neighbours(const Sheet *sheet, const GArray *stretches)
{
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        int before = i > 0 ? stretch[-1].candidate : -1;
        int after = i + 1 < stretches->len ? stretch[1].candidate : -1;
        try_to_absorb(sheet, stretch, before, after);
        if (before >= 0)
            advance(sheet, stretch->first, before);
        if (after >= 0)
            advance(sheet, stretch->last, after);
    }
}

static gboolean add_points(Sheet *sheet, const GArray *stretches)
{
    guint before = sheet->points->len;
    for (guint i = stretches->len - 1; i > 0; i--) {
        int above = g_array_index(stretches, Stretch, i).first;
        const Point *low = sheet_point(sheet, above - 1), *high = sheet_point(sheet, above);
        if (!is_narrow(low->count, high->count))
            sheet_add_point(sheet, next_count(sheet, above), FALSE);
    }
    return sheet->points->len > before;
}

/* A user's function declares no restrictions, so it is asked: at both ends of the span, and at a
 * count that divides by nothing in particular. TRUE if it declined. */
static gboolean probe_loaded(const Sheet *sheet, const Stretch *stretch)
{
    Point *point = sheet_point(sheet, stretch->first);
    Cell *cell = &point->cells[stretch->candidate];
    const int ranks[] = {sheet->span.min, MAX(sheet->span.max - 1, sheet->span.min),
                         sheet->span.max};
    gboolean declined = FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(ranks) && cell->eligible; i++) {
        gint64 count = MIN(point->count + (i == 1), G_MAXINT);
        Trial *trial = sheet_trial(sheet, stretch->candidate, ranks[i], count);
        if (isnan(trial->us[STAGE_LOGGP]))
            lab_advance(sheet->search->lab, trial);
        declined = trial->confirmed && !isfinite(trial->time_us);
        cell->eligible = !declined;
    }
    return declined;
}

/* TRUE if a choice turned out not to be eligible. */
static gboolean queue_evidence(const Sheet *sheet, const GArray *stretches)
{
    gboolean overturned = FALSE;
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        const Point *point = choose_evidence(sheet, stretch);
        int second = point ? race_runner_up(sheet, point) : -1;
        if (second >= 0)
            lab_advance(sheet->search->lab, point->cells[second].trial);
        if (sheet_candidate(sheet, stretch->candidate)->kind == CANDIDATE_LOADED)
            overturned |= probe_loaded(sheet, stretch);
    }
    return overturned;
}

/* Takes the first step that is still needed. FALSE when there is none. */
static gboolean step_on(Sheet *sheet)
{
    const Search *search = sheet->search;
    g_autoptr(GArray) stretches = choose_stretches(sheet);
    queue_neighbours(sheet, stretches);
    return lab_has_queue(search->lab) ||
           (search->guided && (add_points(sheet, stretches) || pockets_add_points(sheet))) ||
           queue_evidence(sheet, stretches) || lab_has_queue(search->lab);
}

static gboolean fail_no_candidate(const Sheet *sheet, GError **error)
{
    const Span *span = &sheet->span;
    return fail_input(error, "no candidate for %s can run at every rank count from %d to %d",
                      coll_collectives[sheet->search->space.collective].name, span->min, span->max);
}

gboolean refine_sheet(Sheet *sheet, GError **error)
{
    do {
        if (!race_run(sheet, error))
            return FALSE;
        if (sheet->points->len == 0)
            return fail_no_candidate(sheet, error);
        if (space_sees_size(&sheet->search->space))
            choose_rules(sheet);
        else if (!choose_single_rule(sheet))
            return fail_no_candidate(sheet, error);
    } while (step_on(sheet));
    return TRUE;
}
