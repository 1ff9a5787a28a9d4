#include "sim/tools/tune/rows.h"

#include <math.h>

#include "sim/sweep/result_keys.h"
#include "sim/tools/tune/race.h"
#include "sim/tools/tune/refine.h"

static void record_evidence(TableRule *rule, const TimingGrid *grid, const Point *point,
                            int candidate)
{
    const TuneTrial *trial = point->cells[candidate].trial;
    rule->ranks = grid->span.sample;
    rule->bytes = grid_bytes(grid, point->count);
    rule->time_us = trial->time_us;
    rule->engine = g_strdup(trial->engine);
    rule->confirmed = trial->confirmed && span_holds_sample(&grid->span);
    int second = race_runner_up(grid, point);
    if (second >= 0) {
        rule->runner_up = g_strdup(grid_candidate(grid, second)->text);
        rule->runner_up_us =
            evaluator_forecast(grid->search->evaluator, point->cells[second].trial).expected;
    }
}

/* What a stretch falls back on for a non-commutative operation; or -1. */
static int ordered_substitute(const Group *group, const Stretch *stretch)
{
    const TimingGrid *grid = group->grid;
    if (grid_candidate(grid, stretch->candidate)->ordered)
        return -1;
    g_autofree gboolean *wanted = g_new(gboolean, grid->candidates->len);
    for (int i = 0; i < (int)grid->candidates->len; i++) {
        const Candidate *candidate = grid_candidate(grid, i);
        wanted[i] =
            candidate->ordered && candidate_runs(candidate, group->min_ranks, group->max_ranks);
    }
    int best = choose_overall(grid, stretch->first, stretch->last, wanted);
    /* Measurements have holes. */
    for (int at = stretch->last; best < 0 && at >= 0; at--)
        best = choose_overall(grid, at, at, wanted);
    return best;
}

void rows_add(Table *table, const Group *group)
{
    const TimingGrid *grid = group->grid;
    const Space *space = &grid->search->space;
    /* The last row serves all higher rank counts without saying so. */
    int max_ranks = group->max_ranks == CASE_MAX_RANKS ? group->min_ranks : group->max_ranks;
    TableRow *row = table_add_row(table, coll_collectives[space->collective].name,
                                  space->element_bytes, group->min_ranks, max_ranks);
    g_autoptr(GArray) stretches = choose_stretches(grid);
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        TableRule *rule =
            table_row_add_rule(row, i > 0 ? refine_threshold(grid, stretch->first) : 0,
                               grid_candidate(grid, stretch->candidate)->text);
        int ordered = ordered_substitute(group, stretch);
        if (ordered >= 0)
            rule->ordered_algorithm = g_strdup(grid_candidate(grid, ordered)->text);
        const Point *evidence = choose_evidence(grid, stretch);
        if (evidence)
            record_evidence(rule, grid, evidence, stretch->candidate);
    }
}

void rows_add_timings(Table *table, const TimingGrid *grid)
{
    for (int at = 0; at < (int)grid->points->len; at++) {
        for (int i = 0; i < (int)grid->candidates->len; i++) {
            const TuneTrial *trial = grid_point(grid, at)->cells[i].trial;
            if (!trial || !trial->settled || !isfinite(trial->time_us) ||
                (!trial->confirmed && !grid_point(grid, at)->coarse))
                continue;
            const Case *call = &trial->call;
            const char *asked = grid_candidate(grid, i)->text;
            JsonObject *timing = json_object_new();
            json_object_set_string_member(timing, "collective",
                                          coll_collectives[call->collective].name);
            json_object_set_string_member(timing, "algorithm", asked);
            if (call->algorithm != asked)
                json_object_set_string_member(timing, "runs", call->algorithm);
            json_object_set_string_member(timing, "engine", trial->engine);
            json_object_set_int_member(timing, "ranks", call->ranks);
            json_object_set_int_member(timing, "count", call->count);
            json_object_set_int_member(timing, "bytes", case_bytes(call));
            json_object_set_string_member(timing, "type", case_types[call->type].name);
            json_object_set_double_member(timing, "time_us", trial->time_us);
            result_add_spread(timing, "", &trial->spread);
            json_array_add_object_element(table->timings, timing);
        }
    }
}

gboolean rows_can_serve(const Group *group, int min_ranks, int max_ranks)
{
    g_autoptr(GArray) stretches = choose_stretches(group->grid);
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        const int named[] = {stretch->candidate, ordered_substitute(group, stretch)};
        for (guint j = 0; j < G_N_ELEMENTS(named) && named[j] >= 0; j++) {
            const Candidate *candidate = grid_candidate(group->grid, named[j]);
            if (candidate->kind == CANDIDATE_LOADED ||
                !candidate_runs(candidate, min_ranks, max_ranks))
                return FALSE;
        }
    }
    return TRUE;
}
