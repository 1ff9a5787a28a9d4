#include "sim/tools/tune/race.h"

#include "models/support/error.h"
#include "sim/tools/tune/bounds.h"

/* A run of up to this many messages a rank goes to its end, as its time bounds those of other
 * sizes. Others are abandoned at a multiple of the time to beat, which leaves such a bound too. */
enum { CHEAP_MESSAGES_A_RANK = 32 };
static const double deadline_factor = 1.5;

/* A smaller lead is not looked for. Where one link decides, scores of candidates nearly tie. */
static double least_lead(const TuneTrial *trial)
{
    return trial->busiest_link_us > trial->formula_us ? 1.02 : 1.002;
}

static gboolean is_essential(const Point *point, const TuneTrial *trial)
{
    return point->untuned && (trial == point->untuned || trial == point->cells[0].trial);
}

void race_enter(const TimingGrid *grid, const Point *point, TuneTrial *trial, double useful_us)
{
    Evaluator *evaluator = grid->search->evaluator;
    if (!trial || trial->settled || trial->queued)
        return;
    if (!evaluator_affords(evaluator, trial, 1, is_essential(point, trial))) {
        bounds_estimate(grid, point, trial);
        return;
    }
    gboolean cheap =
        evaluator_messages(evaluator, trial) <= CHEAP_MESSAGES_A_RANK * trial->call.ranks;
    double deadline = deadline_factor * MAX(useful_us, trial->least_us);
    evaluator_queue(evaluator, trial, cheap || trial->call.loaded || useful_us == 0 ? 0 : deadline);
}

static double time_to_beat(const TimingGrid *grid, const Point *point, Hazards waived)
{
    int best = grid_best(grid, point, waived);
    return best < 0 ? INFINITY
                    : search_merit(grid->search, best, point->cells[best].trial->time_us);
}

static gboolean is_open(const TimingGrid *grid, const Point *point, int candidate, Hazards waived)
{
    const TuneTrial *trial = point->cells[candidate].trial;
    return trial && !trial->settled && grid_permits(grid, point, candidate, waived);
}

/* Of those that may yet come in under `bound` and may be simulated, the one with the best guess. */
static int find_favourite(const TimingGrid *grid, int at, double bound, Hazards waived)
{
    const Point *point = grid_point(grid, at);
    int favourite = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)grid->search->candidates->len; i++) {
        if (!is_open(grid, point, i, waived) ||
            bounds_least(grid, point, i) * least_lead(point->cells[i].trial) >= bound)
            continue;
        const TuneTrial *trial = point->cells[i].trial;
        /* Of equals, the one timed first gets the rule: keep names short. */
        double guess =
            bounds_guess(grid, at, i) * (1 + 1e-6 * search_candidate(grid->search, i)->changes);
        if (guess < least && evaluator_affords(grid->search->evaluator, trial, 1, FALSE) &&
            (!waived || trial->messages <= CHEAP_RUN_MESSAGES)) {
            least = guess;
            favourite = i;
        }
    }
    return favourite;
}

/* Before a dear run, a far cheaper one of the same traffic shows whether a link rules it out. */
static int find_scout(const TimingGrid *grid, const Point *point, int favourite)
{
    const TuneTrial *dear = point->cells[favourite].trial;
    if (dear->messages <= CHEAP_RUN_MESSAGES || !dear->traffic || dear->busiest_link_us > 0)
        return favourite;
    int scout = favourite;
    double fewest = dear->messages / 4;
    for (int i = 0; i < (int)grid->search->candidates->len; i++) {
        const TuneTrial *trial = point->cells[i].trial;
        if (!trial || trial->traffic != dear->traffic)
            continue;
        if (trial->settled)
            return favourite;
        if (trial->messages < fewest) {
            fewest = trial->messages;
            scout = i;
        }
    }
    return scout;
}

/* Rounds of one run at each of the points, until no other candidate can win there. */
static gboolean race_points(TimingGrid *grid, const GArray *points, Hazards waived, GError **error)
{
    Evaluator *evaluator = grid->search->evaluator;
    g_autofree int *entered = g_new(int, points->len);
    for (;;) {
        for (guint i = 0; i < points->len; i++) {
            int at = g_array_index(points, int, i);
            const Point *point = grid_point(grid, at);
            double bound = time_to_beat(grid, point, waived);
            int favourite = find_favourite(grid, at, bound, waived);
            entered[i] = favourite < 0 ? -1 : find_scout(grid, point, favourite);
            if (entered[i] >= 0)
                race_enter(grid, point, point->cells[entered[i]].trial,
                           isfinite(bound) && entered[i] == favourite ? bound : 0);
        }
        if (!evaluator_has_queue(evaluator))
            return TRUE;
        if (!evaluator_run(evaluator, error))
            return FALSE;
        for (guint i = 0; i < points->len; i++)
            if (entered[i] >= 0)
                bounds_learn(grid, grid_point(grid, g_array_index(points, int, i)), entered[i]);
    }
}

/* On uneven links an algorithm can beat its closed form. So each one's most promising variant runs,
 * to show how far that can be trusted. */
static gboolean probe_algorithms(TimingGrid *grid, int at, GError **error)
{
    const Search *search = grid->search;
    const Point *point = grid_point(grid, at);
    int n = (int)search->candidates->len;
    double bound = time_to_beat(grid, point, 0);
    for (int first = 0, next = 0; first < n; first = next) {
        const CollChoice *choice = search_candidate(search, first)->choice;
        TuneTrial *probe = NULL;
        for (next = first; next < n; next++) {
            const CollChoice *variant = search_candidate(search, next)->choice;
            if (next > first && (!choice || !variant || variant->algorithm != choice->algorithm))
                break;
            TuneTrial *trial = point->cells[next].trial;
            if (grid_permits(grid, point, next, 0) &&
                (!probe || trial->formula_us < probe->formula_us))
                probe = trial;
        }
        if (probe && isfinite(bound) && probe->least_us < deadline_factor * bound &&
            probe->messages <= CHEAP_RUN_MESSAGES &&
            evaluator_affords(search->evaluator, probe, 1, FALSE))
            race_enter(grid, point, probe, bound);
    }
    if (!evaluator_run(search->evaluator, error))
        return FALSE;
    for (int i = 0; i < n; i++)
        if (point->cells[i].trial && point->cells[i].trial->confirmed)
            bounds_learn(grid, point, i);
    return TRUE;
}

/* The ends come first, and then ever finer steps between, so that each point has bounds from both
 * sides. */
static gboolean race_guided(TimingGrid *grid, Hazards waived, GError **error)
{
    int last = (int)grid->points->len - 1;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(points, (int[]){last, 0}, last > 0 ? 2 : 1);
    if (!race_points(grid, points, waived, error) || !probe_algorithms(grid, 0, error) ||
        !probe_algorithms(grid, last, error) || !race_points(grid, points, waived, error))
        return FALSE;
    for (int step = 1 << g_bit_storage((gulong)last); step > 0; step /= 2) {
        g_array_set_size(points, 0);
        for (int at = step; at < last; at += 2 * step)
            g_array_append_val(points, at);
        if (!race_points(grid, points, waived, error))
            return FALSE;
    }
    return TRUE;
}

/* The library's default always runs, and without guidance everything does. */
static gboolean run_compulsory(TimingGrid *grid, GError **error)
{
    const Search *search = grid->search;
    for (int at = 0; at < (int)grid->points->len; at++) {
        const Point *point = grid_point(grid, at);
        for (int i = -1; i < (int)search->candidates->len; i++) {
            TuneTrial *trial = i < 0 ? point->untuned : point->cells[i].trial;
            if (trial && (!search->guided || is_essential(point, trial)) &&
                evaluator_affords(search->evaluator, trial, 1, is_essential(point, trial)))
                evaluator_queue(search->evaluator, trial, 0);
        }
    }
    return evaluator_run(search->evaluator, error);
}

/* What might have won but was too dear to simulate competes on an estimate. */
static void estimate_the_rest(const TimingGrid *grid, const Point *point)
{
    double bound = time_to_beat(grid, point, 0);
    if (point->untuned && !point->untuned->settled)
        bounds_estimate(grid, point, point->untuned);
    for (int i = 0; i < (int)grid->search->candidates->len; i++) {
        TuneTrial *trial = point->cells[i].trial;
        if (is_open(grid, point, i, 0) &&
            bounds_least(grid, point, i) * least_lead(trial) < bound &&
            !evaluator_affords(grid->search->evaluator, trial, 1, FALSE))
            bounds_estimate(grid, point, trial);
    }
}

/* Where nothing has a time, the rule would name a candidate that is known to fail there. */
static gboolean check_none_failed(const TimingGrid *grid, const Point *point, GError **error)
{
    for (guint i = 0; i < grid->search->candidates->len; i++) {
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
    const Search *search = grid->search;
    gboolean races = search->guided && grid->role != GRID_IN_NODE;
    gboolean for_note =
        search->space.library && search->assumed != HAZARD_ALL && grid_is_sampled(grid);
    if (!run_compulsory(grid, error) || (races && !race_guided(grid, 0, error)) ||
        (races && for_note && !race_guided(grid, HAZARD_ALL, error)))
        return FALSE;
    gboolean anything_runs = FALSE;
    for (int at = 0; at < (int)grid->points->len; at++) {
        Point *point = grid_point(grid, at);
        estimate_the_rest(grid, point);
        point->winner = grid_best(grid, point, 0);
        if (point->winner < 0 && !check_none_failed(grid, point, error))
            return FALSE;
        anything_runs |= point->winner >= 0;
    }
    return anything_runs || grid->role == GRID_IN_NODE ||
           fail_input(error, "no candidate for %s can run at every rank count from %d to %d",
                      coll_collectives[search->space.collective].name, grid->span.min,
                      grid->span.max);
}

/* On few ranks, different algorithms may send the very same messages. */
static gboolean is_other_algorithm(const Search *search, const Point *point, int one, int other)
{
    const CollChoice *a = search_candidate(search, one)->choice;
    const CollChoice *b = search_candidate(search, other)->choice;
    const TuneTrial *first = point->cells[one].trial, *second = point->cells[other].trial;
    return first != second && !(first && second->settled && first->time_us == second->time_us) &&
           (!a || !b || a->algorithm != b->algorithm);
}

int race_runner_up(const TimingGrid *grid, int at, int chosen, gboolean open)
{
    const Point *point = grid_point(grid, at);
    int second = -1;
    double least = INFINITY;
    for (int i = 0; i < (int)grid->search->candidates->len; i++) {
        const TuneTrial *trial = point->cells[i].trial;
        if (!grid_permits(grid, point, i, 0) ||
            !(trial->settled || (open && trial->messages <= CHEAP_RUN_MESSAGES)) ||
            !is_other_algorithm(grid->search, point, chosen, i))
            continue;
        double time = bounds_guess(grid, at, i);
        if (time < least) {
            least = time;
            second = i;
        }
    }
    return second;
}
