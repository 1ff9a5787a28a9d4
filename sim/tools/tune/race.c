#include "sim/tools/tune/race.h"

#include <math.h>

static gboolean competes(const Sheet *sheet, const Point *point, int candidate, Hazards waived)
{
    const Cell *cell = &point->cells[candidate];
    return cell->trial && !cell->trial->settled &&
           sheet_would_permit(sheet, point, candidate, waived);
}

/* The open candidate with the best expected merit, of those that might come in under `bound`. */
static int find_favourite(const Sheet *sheet, const Point *point, double bound, Hazards waived)
{
    int favourite = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        if (!competes(sheet, point, i, waived))
            continue;
        Forecast merit = sheet_merit(sheet, point, i);
        /* Of equals, the one timed first gets the rule: keep rows alike and names short. */
        double order = merit.expected * (1 + 1e-5 * sheet_candidate(sheet, i)->changes) /
                       (point->cells[i].incumbent ? 1 + sheet->search->tolerance : 1);
        if (merit.optimistic < bound && (favourite < 0 || order < least)) {
            least = order;
            favourite = i;
        }
    }
    return favourite;
}

/* One step at one point: first all cheap runs that could unseat the favourite, else the favourite.
 */
static void nominate(const Sheet *sheet, const Point *point, Hazards waived)
{
    Lab *lab = sheet->search->lab;
    int best = sheet_best(sheet, point, waived);
    double bound = best < 0 ? INFINITY
                            : sheet_merit(sheet, point, best).expected /
                                  (1 + sheet_tolerance(sheet, point) / 2);
    int favourite = find_favourite(sheet, point, bound, waived);
    if (favourite < 0)
        return;
    bound = MIN(bound, sheet_merit(sheet, point, favourite).expected);
    gboolean steering = FALSE;
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        if (competes(sheet, point, i, waived) && lab_next_is_cheap(lab, point->cells[i].trial) &&
            sheet_merit(sheet, point, i).optimistic < bound) {
            lab_advance(lab, point->cells[i].trial);
            steering = TRUE;
        }
    }
    if (!steering)
        lab_advance(lab, point->cells[favourite].trial);
}

static void queue_point(const Sheet *sheet, const Point *point)
{
    const Search *search = sheet->search;
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        Trial *trial = point->cells[i].trial;
        if (trial && !search->guided)
            lab_decide(search->lab, trial);
        else if (trial && sheet_candidate(sheet, i)->kind == CANDIDATE_DEFAULT)
            lab_advance(search->lab, trial);
    }
    if (!search->guided)
        return;
    nominate(sheet, point, 0);
    /* The report of what an --assume option would gain needs the unsafe winner. */
    if (search->space.library && search->assumed != HAZARD_ALL && point->on_grid)
        nominate(sheet, point, HAZARD_ALL);
}

/* Where nothing has a time, the rule would name a candidate that is known to fail there. */
static gboolean check_none_failed(const Sheet *sheet, const Point *point, GError **error)
{
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        const Trial *trial = point->cells[i].trial;
        if (trial && trial->failure) {
            lab_fail(trial, error);
            g_prefix_error(error, "no other candidate is left where ");
            return FALSE;
        }
    }
    return TRUE;
}

gboolean race_run(Sheet *sheet, GError **error)
{
    Lab *lab = sheet->search->lab;
    for (;;) {
        for (int at = 0; at < (int)sheet->points->len; at++)
            queue_point(sheet, sheet_point(sheet, at));
        if (!lab_has_queue(lab))
            break;
        if (!lab_run(lab, error))
            return FALSE;
    }
    for (int at = (int)sheet->points->len - 1; at >= 0; at--) {
        const Point *point = sheet_point(sheet, at);
        if (sheet_best(sheet, point, 0) >= 0)
            continue;
        if (!check_none_failed(sheet, point, error))
            return FALSE;
        if (point->on_grid)
            g_ptr_array_remove_index(sheet->points, at);
    }
    return TRUE;
}

static gboolean is_rival(const Trial *one, const Trial *other)
{
    Stage shared = MIN(one->stage, other->stage);
    return one->history != other->history && one->us[shared] != other->us[shared];
}

int race_runner_up(const Sheet *sheet, const Point *point)
{
    const Trial *chosen = point->cells[point->chosen].trial;
    int second[2] = {-1, -1};
    double least[2] = {INFINITY, INFINITY};
    for (int i = 0; i < (int)sheet->candidates->len; i++) {
        Trial *trial = point->cells[i].trial;
        if (!sheet_permits(sheet, point, i) || trial == chosen)
            continue;
        double time = lab_forecast(sheet->search->lab, trial).expected;
        int rival = is_rival(trial, chosen);
        if (time < least[rival]) {
            least[rival] = time;
            second[rival] = i;
        }
    }
    return second[TRUE] >= 0 ? second[TRUE] : second[FALSE];
}
