/* Rules are chosen on guesses where times are missing. What they name is then timed, and they are
 * chosen again, until they rest on times alone. */
#include "sim/tools/tune/choose.h"

#include "models/support/error.h"
#include "sim/tools/tune/bounds.h"
#include "sim/tools/tune/partition.h"
#include "sim/tools/tune/race.h"
#include "sim/tools/tune/robust.h"

/* Ranks outside the tuned range need rules that run there, and good ones only if that is free. */
static const double beyond_weight = 1e-4;

/* Among equals, prefer the default, default parameters, and what needs no commutative operation. */
static double tie_break(const Candidate *candidate)
{
    return 1e-8 * (candidate->kind != CANDIDATE_DEFAULT) + 1e-8 * candidate->changes +
           (candidate->ordered ? 0 : 1e-7);
}

/* The time that choices are compared by: infinite if the candidate may not have the point. */
static double expected_time(const TimingGrid *grid, int at, int candidate)
{
    const Search *search = grid->search;
    const Point *point = grid_point(grid, at);
    if (!grid_permits(grid, point, candidate, 0))
        return INFINITY;
    const TuneTrial *trial = point->cells[candidate].trial;
    gboolean has_default = trial_has_time(point->untuned);
    const TuneTrial *rival = has_default ? point->untuned : point->cells[point->winner].trial;
    double guess = bounds_guess(grid, at, candidate);
    if (!trial_has_time(rival) || !isfinite(guess))
        return guess;
    double ratio = time_ratio(rival->time_us, guess);
    Speedup speedup =
        trial->settled ? robust_speedup(grid, point, trial, rival) : (Speedup){ratio, ratio};
    double needed = search->uncertainty > 0 ? 1 : 1 + search->tolerance;
    if (has_default && point->cells[0].eligible && trial != point->cells[0].trial &&
        speedup.worst < needed)
        return INFINITY;
    return search_merit(search, candidate, MAX(rival->time_us, LEAST_TIME_US) / speedup.expected);
}

/* How much slower than the best a choice may be at any one point. */
static double most_loss(const Search *search)
{
    return space_sees_size(&search->space) ? search->tolerance + search->uncertainty : INFINITY;
}

/* The permitted candidate that was fastest on the real machine, or -1. */
static int fastest_measured(const TimingGrid *grid, const Point *point)
{
    int fastest = -1;
    for (int i = 0; i < (int)grid->search->candidates->len; i++) {
        const TuneTrial *trial = point->cells[i].trial;
        if (trial && trial->measured && grid_permits(grid, point, i, 0) &&
            (fastest < 0 || trial->time_us < point->cells[fastest].trial->time_us))
            fastest = i;
    }
    return fastest;
}

/* No shorter table is worth a rule that lost on the real machine to one that may stand there. */
static void strike_measured_losers(const TimingGrid *grid, int at, const GArray *finalists,
                                   double *loss)
{
    const Search *search = grid->search;
    const Cell *cells = grid_point(grid, at)->cells;
    const int *candidates = (const int *)finalists->data;
    double least = INFINITY;
    for (guint i = 0; i < finalists->len; i++) {
        const TuneTrial *trial = cells[candidates[i]].trial;
        if (isfinite(loss[i]) && trial && trial->measured)
            least = MIN(least, trial->time_us);
    }
    for (guint i = 0; i < finalists->len; i++) {
        const TuneTrial *trial = cells[candidates[i]].trial;
        gboolean must_remain = search_is_default(search, candidates[i]) && search->fires_in_nodes;
        if (trial && trial->measured && trial->time_us > least * (1 + search->tolerance) &&
            !must_remain)
            loss[i] = INFINITY;
    }
}

static void fill_losses(const TimingGrid *grid, int at, const GArray *finalists, double *loss)
{
    const Search *search = grid->search;
    const int *candidates = (const int *)finalists->data;
    gboolean is_hole = grid_point(grid, at)->winner < 0;
    double least = INFINITY;
    for (guint i = 0; i < finalists->len; i++) {
        const Candidate *candidate = search_candidate(search, candidates[i]);
        if (is_hole)
            loss[i] = candidate_runs(candidate, grid->span.min, grid->span.max) ? 1 : INFINITY;
        else
            loss[i] = expected_time(grid, at, candidates[i]);
        if (is_hole || trial_has_time(grid_point(grid, at)->cells[candidates[i]].trial))
            least = MIN(least, loss[i]);
    }
    if (grid_is_sampled(grid) && space_sees_size(&search->space))
        strike_measured_losers(grid, at, finalists, loss);
    for (guint i = 0; i < finalists->len; i++) {
        if (!isfinite(loss[i]))
            continue;
        double ratio = MAX(time_ratio(loss[i], least), 1);
        /* The default may always stay, at the price of its loss, if anything speaks for caution. */
        gboolean is_exempt = search_is_default(search, candidates[i]) &&
                             (search->uncertainty > 0 || search->fires_in_nodes);
        if (grid->role == GRID_IN_NODE)
            loss[i] = 0;
        else if (grid->role == GRID_BEYOND)
            loss[i] = beyond_weight * log(ratio);
        else
            loss[i] = ratio > 1 + most_loss(search) + 1e-9 && !is_exempt ? INFINITY : log(ratio);
        loss[i] += tie_break(search_candidate(search, candidates[i]));
    }
}

/* Only what wins somewhere is worth timing everywhere. */
static GArray *find_finalists(const GPtrArray *grids)
{
    const Search *search = ((const TimingGrid *)grids->pdata[0])->search;
    g_autofree gboolean *has_won = g_new0(gboolean, search->candidates->len);
    for (guint g = 0; g < grids->len; g++) {
        const TimingGrid *grid = grids->pdata[g];
        for (int at = 0; at < (int)grid->points->len; at++) {
            const Point *point = grid_point(grid, at);
            const int winners[] = {point->winner, fastest_measured(grid, point)};
            for (guint i = 0; i < G_N_ELEMENTS(winners); i++)
                if (winners[i] >= 0)
                    has_won[winners[i]] = TRUE;
        }
    }
    GArray *finalists = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)search->candidates->len; i++)
        if (has_won[i] || search_is_default(search, i) || !search->guided ||
            !space_sees_size(&search->space))
            g_array_append_val(finalists, i);
    return finalists;
}

/* A row's evidence speaks for all its ranks, so spans that borrow their times stay apart. */
static Cut cut_before(const TimingGrid *before, const TimingGrid *grid)
{
    if (grid->role == GRID_IN_NODE)
        return CUT_FORBIDDEN;
    return before->role == GRID_TUNED && grid->role == GRID_TUNED &&
                   grid_is_sampled(before) != grid_is_sampled(grid)
               ? CUT_REQUIRED
               : CUT_ALLOWED;
}

static gboolean choose_once(const GPtrArray *grids, const GArray *finalists, gboolean *starts_row)
{
    TimingGrid *const *all = (TimingGrid *const *)grids->pdata;
    const Search *search = all[0]->search;
    int points = (int)all[0]->points->len, tuned = 0;
    g_autofree double *loss = g_new(double, (gsize)grids->len *points * finalists->len);
    g_autofree Cut *cuts = g_new(Cut, grids->len);
    g_autofree int *chosen = g_new(int, (gsize)grids->len *points);
    LossMap map = {
        (int)grids->len, points, (int)finalists->len, loss, cuts, !space_sees_size(&search->space)};
    for (int g = 0; g < map.grids; g++) {
        cuts[g] = g > 0 ? cut_before(all[g - 1], all[g]) : CUT_REQUIRED;
        tuned += all[g]->role == GRID_TUNED;
        for (int at = 0; at < points; at++)
            fill_losses(all[g], at, finalists, loss_at(&map, g, at));
    }
    if (!partition_find(&map, log1p(search->tolerance) * tuned * points, chosen, starts_row))
        return FALSE;
    for (int i = 0; i < map.grids * points; i++)
        grid_point(all[i / points], i % points)->chosen = g_array_index(finalists, int, chosen[i]);
    return TRUE;
}

TuneTrial *choose_rival(const TimingGrid *grid, int at)
{
    const Point *point = grid_point(grid, at);
    if (trial_has_time(point->untuned))
        return point->untuned;
    int rival = point->winner;
    if (rival >= 0 && rival == point->chosen)
        rival = race_runner_up(grid, at, rival, FALSE);
    return rival < 0 ? NULL : point->cells[rival].trial;
}

/* A user's function declares no restrictions, so it is asked: at both ends of the span, and at a
 * count that divides by nothing in particular. TRUE if it has declined. */
static gboolean probe_loaded(const TimingGrid *grid, Point *point)
{
    const int ranks[] = {grid->span.min, MAX(grid->span.max - 1, grid->span.min), grid->span.max};
    Cell *cell = &point->cells[point->chosen];
    for (guint i = 0; i < G_N_ELEMENTS(ranks); i++) {
        gint64 count = MIN(point->count + (i == 1 && point->count > 0), G_MAXINT);
        TuneTrial *trial = grid_trial(grid, point->chosen, ranks[i], count);
        race_enter(grid, point, trial, 0);
        cell->eligible &= !trial->confirmed || trial_has_time(trial);
    }
    if (!cell->eligible)
        point->winner = -1;
    return !cell->eligible;
}

/* Asks for the times that the choices lack. TRUE if there were any. */
static gboolean enter_chosen(TimingGrid *grid)
{
    gboolean lacking = FALSE;
    for (int at = 0; at < (int)grid->points->len; at++) {
        Point *point = grid_point(grid, at);
        if (point->winner < 0)
            continue;
        TuneTrial *trial = point->cells[point->chosen].trial;
        double useful = point->cells[point->winner].trial->time_us * (1 + most_loss(grid->search));
        lacking |= !trial->settled;
        race_enter(grid, point, trial, grid->role == GRID_TUNED && isfinite(useful) ? useful : 0);
        if (trial->call.loaded && probe_loaded(grid, point))
            return TRUE;
    }
    return lacking;
}

static void enter_perturbed(const TimingGrid *grid)
{
    for (int at = 0; at < (int)grid->points->len && grid->role != GRID_BEYOND; at++) {
        const Point *point = grid_point(grid, at);
        robust_enter(grid, point, point->cells[point->chosen].trial, choose_rival(grid, at));
    }
}

static GArray *list_stretches(const GPtrArray *grids, const gboolean *starts_row)
{
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (guint first = 0, end = 1; first < grids->len; first = end++) {
        const TimingGrid *grid = grids->pdata[first];
        while (end < grids->len && !starts_row[end])
            end++;
        for (int at = 0; at < (int)grid->points->len; at++) {
            Stretch stretch = {grid_point(grid, at)->chosen,
                               (TimingGrid **)grids->pdata + first,
                               (int)(end - first),
                               at,
                               at,
                               0};
            if (at > 0 && grid_point(grid, at - 1)->chosen == stretch.candidate)
                g_array_index(stretches, Stretch, stretches->len - 1).last = at;
            else
                g_array_append_val(stretches, stretch);
        }
    }
    return stretches;
}

/* Races again where a winner has dropped out, and passes on what the last runs have shown. */
static gboolean take_stock(TimingGrid *grid, GError **error)
{
    gboolean vacant = FALSE;
    for (int at = 0; at < (int)grid->points->len; at++) {
        const Point *point = grid_point(grid, at);
        if (point->cells[point->chosen].trial)
            bounds_learn(grid, point, point->chosen);
        vacant |= point->winner < 0 || !trial_has_time(point->cells[point->winner].trial);
    }
    return !vacant || race_run(grid, error);
}

GArray *choose_rules(const GPtrArray *grids, GError **error)
{
    const Search *search = ((const TimingGrid *)grids->pdata[0])->search;
    g_autofree gboolean *starts_row = g_new0(gboolean, grids->len);
    for (;;) {
        g_autoptr(GArray) finalists = find_finalists(grids);
        if (!choose_once(grids, finalists, starts_row)) {
            fail_input(error, "no candidate for %s can run at every size",
                       coll_collectives[search->space.collective].name);
            return NULL;
        }
        gboolean lacking = FALSE;
        for (guint i = 0; i < grids->len; i++)
            lacking |= enter_chosen(grids->pdata[i]);
        for (guint i = 0; i < grids->len && !lacking; i++)
            enter_perturbed(grids->pdata[i]);
        if (!lacking && !evaluator_has_queue(search->evaluator))
            return list_stretches(grids, starts_row);
        if (!evaluator_run(search->evaluator, error))
            return NULL;
        for (guint i = 0; i < grids->len; i++)
            if (!take_stock(grids->pdata[i], error))
                return NULL;
    }
}
