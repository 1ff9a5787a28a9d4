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
static double loss(const Sheet *sheet, const Point *point, int index)
{
    const Candidate *candidate = sheet_candidate(sheet, index);
    return log_time(sheet_merit(sheet, point, index).expected) -
           (point->cells[index].incumbent && point->on_grid ? sheet->search->tolerance / 8 : 0) +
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
void choose_rules(Sheet *sheet)
{
    int points = (int)sheet->points->len, candidates = (int)sheet->candidates->len;
    g_autofree double *cost = g_new0(double, candidates);
    g_autofree int *came_from = g_new0(int, (gsize)points *candidates);
    for (int at = 0; at < points; at++) {
        const Point *point = sheet_point(sheet, at);
        gboolean anything_runs = sheet_best(sheet, point, FALSE) >= 0;
        int leader = least_of(cost, candidates);
        double switching = cost[leader] + price_of_a_rule;
        for (int i = 0; i < candidates; i++) {
            came_from[at * candidates + i] = cost[i] <= switching ? i : leader;
            if (anything_runs)
                cost[i] = sheet_knows(sheet, point, i) &&
                                  sheet_ties(sheet, point, i, sheet_tolerance(sheet, point))
                              ? MIN(cost[i], switching) + loss(sheet, point, i)
                              : INFINITY;
        }
    }
    for (int at = points - 1, chosen = least_of(cost, candidates); at >= 0; at--) {
        sheet_point(sheet, at)->chosen = chosen;
        chosen = came_from[at * candidates + chosen];
    }
}

static int least_total(const Sheet *sheet, int first, int last, const gboolean *wanted,
                       gboolean optimistic)
{
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        double total = !wanted || wanted[i] ? 0 : INFINITY;
        for (int at = first; at <= last && isfinite(total); at++) {
            const Point *point = sheet_point(sheet, at);
            Forecast merit = sheet_permits(sheet, point, i) ? sheet_merit(sheet, point, i)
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

int choose_overall(const Sheet *sheet, int first, int last, const gboolean *wanted)
{
    return least_total(sheet, first, last, wanted, FALSE);
}

gboolean choose_single_rule(Sheet *sheet)
{
    int best = least_total(sheet, 0, (int)sheet->points->len - 1, NULL, TRUE);
    for (int at = 0; best >= 0 && at < (int)sheet->points->len; at++) {
        sheet_point(sheet, at)->chosen = best;
        lab_advance(sheet->search->lab, sheet_point(sheet, at)->cells[best].trial);
    }
    return best >= 0;
}

GArray *choose_stretches(const Sheet *sheet)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (int at = 0; at < (int)sheet->points->len; at++) {
        Stretch stretch = {sheet_point(sheet, at)->chosen, at, at};
        if (at > 0 && sheet_point(sheet, at - 1)->chosen == stretch.candidate)
            g_array_index(stretches, Stretch, stretches->len - 1).last = at;
        else
            g_array_append_val(stretches, stretch);
    }
    return stretches;
}

const Point *choose_evidence(const Sheet *sheet, const Stretch *stretch)
{
    double middle = (log((double)sheet_point(sheet, stretch->first)->count + 1) +
                     log((double)sheet_point(sheet, stretch->last)->count + 1)) /
                    2;
    const Point *evidence = NULL;
    double least = INFINITY;
    for (int at = stretch->first; at <= stretch->last; at++) {
        const Point *point = sheet_point(sheet, at);
        if (!sheet_knows(sheet, point, stretch->candidate))
            continue;
        double distance = fabs(log((double)point->count + 1) - middle) +
                          (point->on_grid ? 0 : 100) +
                          (point->cells[stretch->candidate].trial->confirmed ? 1000 : 0);
        if (distance < least) {
            least = distance;
            evidence = point;
        }
    }
    return evidence;
}
