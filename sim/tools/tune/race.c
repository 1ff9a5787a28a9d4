#include "sim/tools/tune/race.h"

#include <math.h>

static gboolean competes(const TimingGrid *grid, const Point *point, int candidate, Hazards waived)
{
    const Cell *cell = &point->cells[candidate];
    return cell->trial && !cell->trial->settled &&
           grid_would_permit(grid, point, candidate, waived);
}

/* The open candidate with the best expected merit, of those that might come in under `bound`. */
static int find_favourite(const TimingGrid *grid, const Point *point, double bound, Hazards waived)
{
    int favourite = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        if (!competes(grid, point, i, waived))
            continue;
        Forecast merit = grid_merit(grid, point, i);
        /* Of equals, the one timed first gets the rule: keep rows alike and names short. */
        double order = merit.expected * (1 + 1e-5 * grid_candidate(grid, i)->changes) /
                       (point->cells[i].incumbent ? 1 + grid->search->tolerance : 1);
        if (merit.optimistic < bound && (favourite < 0 || order < least)) {
            least = order;
            favourite = i;
        }
    }
    return favourite;
}

/* One step at one point: first all cheap runs that could unseat the favourite, else the favourite.
 */
static void nominate(const TimingGrid *grid, const Point *point, Hazards waived)
{
    Evaluator *evaluator = grid->search->evaluator;
    int best = grid_best(grid, point, waived);
    double bound =
        best < 0 ? INFINITY
                 : grid_merit(grid, point, best).expected / (1 + grid_tolerance(grid, point) / 2);
    int favourite = find_favourite(grid, point, bound, waived);
    if (favourite < 0)
        return;
    bound = MIN(bound, grid_merit(grid, point, favourite).expected);
    gboolean steering = FALSE;
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        if (competes(grid, point, i, waived) &&
            evaluator_next_is_cheap(evaluator, point->cells[i].trial) &&
            grid_merit(grid, point, i).optimistic < bound) {
            evaluator_advance(evaluator, point->cells[i].trial);
            steering = TRUE;
        }
    }
    if (!steering)
        evaluator_advance(evaluator, point->cells[favourite].trial);
}

static void queue_point(const TimingGrid *grid, const Point *point)
{
    const Search *search = grid->search;
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        TuneTrial *trial = point->cells[i].trial;
        if (trial && !search->guided)
            evaluator_decide(search->evaluator, trial);
        else if (trial && grid_candidate(grid, i)->kind == CANDIDATE_DEFAULT)
            evaluator_advance(search->evaluator, trial);
    }
    if (!search->guided)
        return;
    nominate(grid, point, 0);
    /* The report of what an --assume option would gain needs the unsafe winner. */
    if (search->space.library && search->assumed != HAZARD_ALL && point->coarse)
        nominate(grid, point, HAZARD_ALL);
}

/* Where nothing has a time, the rule would name a candidate that is known to fail there. */
static gboolean check_none_failed(const TimingGrid *grid, const Point *point, GError **error)
{
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        const TuneTrial *trial = point->cells[i].trial;
        if (trial && trial->failure) {
            evaluator_fail(trial, error);
            g_prefix_error(error, "no other candidate is left where ");
            return FALSE;
        }
    }
    return TRUE;
}

gboolean race_run(TimingGrid *grid, GError **error)
{
    Evaluator *evaluator = grid->search->evaluator;
    for (;;) {
        for (int at = 0; at < (int)grid->points->len; at++)
            queue_point(grid, grid_point(grid, at));
        if (!evaluator_has_queue(evaluator))
            break;
        if (!evaluator_run(evaluator, error))
            return FALSE;
    }
    for (int at = (int)grid->points->len - 1; at >= 0; at--) {
        const Point *point = grid_point(grid, at);
        if (grid_best(grid, point, 0) >= 0)
            continue;
        if (!check_none_failed(grid, point, error))
            return FALSE;
        if (point->coarse)
            g_ptr_array_remove_index(grid->points, at);
    }
    return TRUE;
}

static gboolean is_rival(const TuneTrial *one, const TuneTrial *other)
{
    Stage shared = MIN(one->stage, other->stage);
    return one->history != other->history && one->us[shared] != other->us[shared];
}

int race_runner_up(const TimingGrid *grid, const Point *point)
{
    const TuneTrial *chosen = point->cells[point->chosen].trial;
    int second[2] = {-1, -1};
    double least[2] = {INFINITY, INFINITY};
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        TuneTrial *trial = point->cells[i].trial;
        if (!grid_permits(grid, point, i) || trial == chosen)
            continue;
        double time = evaluator_forecast(grid->search->evaluator, trial).expected;
        int rival = is_rival(trial, chosen);
        if (time < least[rival]) {
            least[rival] = time;
            second[rival] = i;
        }
    }
    return second[TRUE] >= 0 ? second[TRUE] : second[FALSE];
}
