#include "sim/tools/tune/rows.h"

#include "sim/case/blocks.h"
#include "sim/sweep/result_keys.h"
#include "sim/tools/tune/bounds.h"
#include "sim/tools/tune/race.h"
#include "sim/tools/tune/robust.h"

/* A row that only serves ranks beyond the range speaks with the times that it borrowed. */
static gboolean speaks_for_row(const Stretch *stretch, const TimingGrid *grid)
{
    return grid->role == GRID_TUNED || (grid->role == GRID_BEYOND && stretch->n_grids == 1);
}

int rows_evidence(const Stretch *stretch, const TimingGrid **grid)
{
    int found = -1, least = G_MAXINT;
    for (int g = 0; g < stretch->n_grids; g++) {
        for (int at = stretch->first; at <= stretch->last; at++) {
            const TuneTrial *trial =
                grid_point(stretch->grids[g], at)->cells[stretch->candidate].trial;
            if (!trial_has_time(trial) || !speaks_for_row(stretch, stretch->grids[g]))
                continue;
            int distance =
                ABS(2 * g + 1 - stretch->n_grids) + ABS(2 * at - stretch->first - stretch->last) +
                (trial->measured ? 0 : G_MAXINT / 4) + (trial->confirmed ? G_MAXINT / 4 : 0);
            if (distance < least) {
                least = distance;
                found = at;
                *grid = stretch->grids[g];
            }
        }
    }
    return found;
}

static gboolean rests_on_estimate(const Stretch *stretch)
{
    for (int g = 0; g < stretch->n_grids; g++) {
        for (int at = stretch->first; at <= stretch->last; at++) {
            const TuneTrial *trial =
                grid_point(stretch->grids[g], at)->cells[stretch->candidate].trial;
            if (trial_has_time(trial) && !trial->confirmed &&
                speaks_for_row(stretch, stretch->grids[g]))
                return TRUE;
        }
    }
    return FALSE;
}

static void record_evidence(TableRule *rule, const Stretch *stretch)
{
    const TimingGrid *grid = NULL;
    int at = rows_evidence(stretch, &grid);
    if (at < 0)
        return;
    const Cell *cells = grid_point(grid, at)->cells;
    const TuneTrial *trial = cells[stretch->candidate].trial;
    rule->ranks = trial->call.ranks;
    rule->bytes = blocks_decisive_bytes(&trial->call);
    rule->time_us = trial->time_us;
    rule->engine = g_strdup(trial->measured && grid_is_sampled(grid) ? "measured" : trial->engine);
    rule->confirmed = !rests_on_estimate(stretch) && grid_is_sampled(grid);
    int second = race_runner_up(grid, at, stretch->candidate, FALSE);
    if (second >= 0) {
        rule->runner_up = g_strdup(search_candidate(grid->search, second)->text);
        rule->runner_up_us = cells[second].trial->time_us;
    }
}

static double rounded(double ratio)
{
    return round(ratio * 1e3) / 1e3;
}

/* Over all of the rule's points, against the default, or without one against the fastest rival. */
static void record_speedup(TableRule *rule, const Stretch *stretch)
{
    double log_sum = 0, worst = INFINITY;
    int points = 0;
    gboolean has_library = stretch->grids[0]->search->space.library != NULL;
    for (int g = 0; g < stretch->n_grids; g++) {
        const TimingGrid *grid = stretch->grids[g];
        for (int at = stretch->first; at <= stretch->last && grid_is_sampled(grid); at++) {
            const Point *point = grid_point(grid, at);
            const TuneTrial *trial = point->cells[stretch->candidate].trial;
            const TuneTrial *rival = has_library ? point->untuned : choose_rival(grid, at);
            if (!trial_has_time(trial) || !trial_has_time(rival))
                continue;
            Speedup speedup = robust_speedup(grid, point, trial, rival);
            log_sum += log(speedup.expected);
            worst = MIN(worst, speedup.worst);
            points++;
        }
    }
    if (points > 0 && has_library) {
        rule->expected_gain = rounded(exp(log_sum / points));
        rule->worst_gain = rounded(worst);
    } else if (points > 0 && worst > 0) {
        rule->worst_slowdown = rounded(MAX(1 / worst, 1));
    }
}

/* The best guess at what runs throughout a rule for a non-commutative operation; or NULL. */
static const char *ordered_substitute(const Stretch *stretch)
{
    const Search *search = stretch->grids[0]->search;
    const char *best = NULL;
    double least = INFINITY;
    for (int i = 0; i < (int)search->candidates->len; i++) {
        const Candidate *candidate = search_candidate(search, i);
        double total = candidate->ordered ? 0 : INFINITY;
        for (int g = 0; g < stretch->n_grids && isfinite(total); g++) {
            const TimingGrid *grid = stretch->grids[g];
            if (!candidate_runs(candidate, grid->span.min, grid->span.max))
                total = INFINITY;
            /* Measurements have holes, which count as a very long time. */
            for (int at = stretch->first; at <= stretch->last; at++)
                total +=
                    log1p(grid_permits(grid, grid_point(grid, at), i, 0) ? bounds_guess(grid, at, i)
                                                                         : G_MAXFLOAT);
        }
        if (total < least && !(candidate->hazards & ~search->assumed)) {
            least = total;
            best = candidate->text;
        }
    }
    return best;
}

static TableRow *add_row(Table *table, const Stretch *stretch)
{
    const Space *space = &stretch->grids[0]->search->space;
    int min_ranks = G_MAXINT, max_ranks = 0;
    for (int g = 0; g < stretch->n_grids; g++) {
        RankSpan span = stretch->grids[g]->span;
        if (!speaks_for_row(stretch, stretch->grids[g]))
            continue;
        /* The last row serves all higher rank counts without saying so. */
        min_ranks = MIN(min_ranks, span.min);
        max_ranks = span.max == CASE_MAX_RANKS ? span.min : span.max;
    }
    TableRow *row = table_add_row(table, coll_collectives[space->collective].name,
                                  space->element_bytes, min_ranks, max_ranks);
    row->ppn = space->ppn;
    return row;
}

/* The search goes by the largest block, and a table by what all ranks know. */
static gint64 first_byte(const Stretch *stretch, const TableRow *row)
{
    const TimingGrid *middle = stretch->grids[stretch->n_grids / 2];
    const Search *search = middle->search;
    gint64 bytes = blocks_decisive_bytes(
        &(Case){search->space.collective, .ranks = middle->span.sample, .count = stretch->min_count,
                .type = search->type, .blocks = search->blocks});
    const TableRule *before = row->rules->len ? row->rules->pdata[row->rules->len - 1] : NULL;
    return before ? MAX(bytes, before->min_bytes + 1) : bytes;
}

gboolean rows_add(Table *table, const GArray *stretches, GError **error)
{
    const Stretch *all = (const Stretch *)stretches->data;
    const Search *search = all->grids[0]->search;
    for (const Stretch *stretch = all; stretch < all + stretches->len; stretch++) {
        const TimingGrid *grid = NULL;
        int at = rows_evidence(stretch, &grid);
        int second = at < 0 ? -1 : race_runner_up(grid, at, stretch->candidate, TRUE);
        if (second >= 0)
            race_enter(grid, grid_point(grid, at), grid_point(grid, at)->cells[second].trial, 0);
    }
    if (!evaluator_run(search->evaluator, error))
        return FALSE;
    /* That may have shown new rivals. */
    for (const Stretch *stretch = all; stretch < all + stretches->len; stretch++) {
        const TimingGrid *grid = NULL;
        int at = rows_evidence(stretch, &grid);
        if (at >= 0)
            robust_enter(grid, grid_point(grid, at),
                         grid_point(grid, at)->cells[stretch->candidate].trial,
                         choose_rival(grid, at));
    }
    if (!evaluator_run(search->evaluator, error))
        return FALSE;
    TableRow *row = NULL;
    for (const Stretch *stretch = all; stretch < all + stretches->len; stretch++) {
        const Candidate *candidate = search_candidate(search, stretch->candidate);
        row = !row || stretch->first == 0 ? add_row(table, stretch) : row;
        TableRule *rule = table_row_add_rule(row, first_byte(stretch, row), candidate->text);
        if (!candidate->ordered)
            rule->ordered_algorithm = g_strdup(ordered_substitute(stretch));
        record_evidence(rule, stretch);
        record_speedup(rule, stretch);
    }
    return TRUE;
}

static void add_correction(JsonObject *timing, const TuneTrial *trial)
{
    if (trial->simulated_us > 0)
        json_object_set_double_member(timing, "simulated_us", trial->simulated_us);
    if (trial->measured)
        json_object_set_double_member(timing, "measured_us", trial->time_us);
    json_object_set_double_member(timing, "uncertainty_percent",
                                  round(1e3 * expm1(trial->residual.deviation)) / 10);
}

void rows_add_timings(Table *table, const TimingGrid *grid)
{
    const Search *search = grid->search;
    for (int at = 0; at < (int)grid->points->len; at++) {
        const Point *point = grid_point(grid, at);
        for (int i = 0; i < (int)search->candidates->len; i++) {
            const TuneTrial *trial =
                search_is_default(search, i) ? point->untuned : point->cells[i].trial;
            if (!trial_has_time(trial) ||
                (!trial->confirmed && i != point->chosen && trial != point->untuned))
                continue;
            const char *asked = search_candidate(search, i)->text;
            JsonObject *timing = evaluator_describe_call(&trial->call, asked);
            if (trial->call.algorithm != asked)
                json_object_set_string_member(timing, "runs", trial->call.algorithm);
            json_object_set_string_member(timing, "engine", trial->engine);
            json_object_set_double_member(timing, "time_us", trial->time_us);
            if (search->space.ppn > 0) {
                json_object_set_int_member(timing, "nodes",
                                           (trial->call.ranks - 1) / search->space.ppn + 1);
                json_object_set_int_member(timing, "ppn", search->space.ppn);
            }
            if (trial->residual.deviation > 0)
                add_correction(timing, trial);
            result_add_spread(timing, "", &trial->spread);
            json_array_add_object_element(table->timings, timing);
        }
    }
}
