#include "sim/tools/tune/checks.h"

#include "sim/tools/tune/race.h"
#include "sim/tools/tune/rows.h"

/* SMPI takes about a tenth of a second for so many messages, and flow for the larger number. */
enum { SMPI_MESSAGES = 2000, SMPI_RULES = 4, PARTIAL_NODE_MESSAGES = 200000 };

/* A rule and its rival at one point. */
typedef struct {
    const Search *search;
    int candidates[2];
    TuneTrial *trials[2];
} Duel;

static gboolean row_holds(const Stretch *stretch, int ranks)
{
    for (int g = 0; g < stretch->n_grids; g++) {
        const TimingGrid *grid = stretch->grids[g];
        if (grid->role == GRID_TUNED && grid->span.min <= ranks && ranks <= grid->span.max)
            return TRUE;
    }
    return FALSE;
}

/* At the rule's evidence, or `offset` ranks beside it. FALSE if the rule has no rival there. */
static gboolean find_duel(const Stretch *stretch, int offset, Duel *duel)
{
    const TimingGrid *grid = NULL;
    int at = rows_evidence(stretch, &grid);
    if (at < 0 || !grid_is_sampled(grid))
        return FALSE;
    const Point *point = grid_point(grid, at);
    gboolean leaves_default =
        point->untuned && point->cells[stretch->candidate].trial != point->untuned;
    int rival = leaves_default ? 0 : race_runner_up(grid, at, stretch->candidate, FALSE);
    int ranks =
        grid->span.sample + (row_holds(stretch, grid->span.sample - offset) ? -offset : offset);
    if (rival < 0 || !row_holds(stretch, ranks))
        return FALSE;
    *duel = (Duel){grid->search,
                   {stretch->candidate, rival},
                   {grid_trial(grid, stretch->candidate, ranks, point->count),
                    leaves_default ? grid_untuned_trial(grid, ranks, point->count)
                                   : grid_trial(grid, rival, ranks, point->count)}};
    return duel->trials[0] && duel->trials[1] && duel->trials[0] != duel->trials[1];
}

static gboolean has_times(const Duel *duel)
{
    return trial_has_time(duel->trials[0]) && trial_has_time(duel->trials[1]) &&
           duel->trials[0]->confirmed && duel->trials[1]->confirmed;
}

static JsonObject *describe(const Duel *duel)
{
    const Search *search = duel->search;
    JsonObject *object = evaluator_describe_call(
        &duel->trials[0]->call, search_candidate(search, duel->candidates[0])->text);
    json_object_set_int_member(object, "ppn", search->space.ppn);
    json_object_set_double_member(object, "time_us", duel->trials[0]->time_us);
    json_object_set_string_member(object, "rival",
                                  search_candidate(search, duel->candidates[1])->text);
    json_object_set_double_member(object, "rival_us", duel->trials[1]->time_us);
    return object;
}

static gboolean repeat_on(Evaluator *reference, const Duel *duel, JsonArray *results,
                          GError **error)
{
    TuneTrial *again[2];
    for (int i = 0; i < 2; i++) {
        again[i] = evaluator_trial(reference, &duel->trials[i]->call, NULL);
        evaluator_queue(reference, again[i], 0);
    }
    if (!evaluator_run(reference, error))
        return FALSE;
    if (!trial_has_time(again[0]) || !trial_has_time(again[1]))
        return TRUE;
    /* A rule that gave up a near tie for a shorter table may trail by as much again. */
    double lead = time_ratio(duel->trials[1]->simulated_us, duel->trials[0]->simulated_us);
    double lead_there = time_ratio(again[1]->time_us, again[0]->time_us);
    JsonObject *result = describe(duel);
    json_object_set_double_member(result, "time_us", duel->trials[0]->simulated_us);
    json_object_set_double_member(result, "rival_us", duel->trials[1]->simulated_us);
    json_object_set_double_member(result, "smpi_us", again[0]->time_us);
    json_object_set_double_member(result, "smpi_rival_us", again[1]->time_us);
    json_object_set_boolean_member(
        result, "agrees", lead_there * (1 + duel->search->tolerance + 1e-3) >= MIN(lead, 1));
    json_array_add_object_element(results, result);
    return TRUE;
}

gboolean checks_on_smpi(const GArray *stretches, Pool *reference, Work *work, JsonArray *results,
                        GError **error)
{
    g_autoptr(GArray) duels = g_array_new(FALSE, FALSE, sizeof(Duel));
    for (guint i = 0; i < stretches->len; i++) {
        Duel duel;
        if (find_duel(&g_array_index(stretches, Stretch, i), 0, &duel) && has_times(&duel) &&
            !duel.trials[0]->call.loaded && !duel.trials[1]->call.loaded &&
            duel.trials[0]->messages + duel.trials[1]->messages <= SMPI_MESSAGES)
            g_array_append_val(duels, duel);
    }
    g_autoptr(Evaluator) evaluator =
        evaluator_new(reference, NULL, (Limits){INFINITY, INFINITY}, work);
    guint wanted = MIN(duels->len, SMPI_RULES);
    for (guint i = 0; i < wanted; i++) {
        guint evenly = (2 * i + 1) * duels->len / (2 * wanted);
        if (!repeat_on(evaluator, &g_array_index(duels, Duel, evenly), results, error))
            return FALSE;
    }
    return TRUE;
}

gboolean checks_on_partial_nodes(const GArray *stretches, JsonArray *results, GError **error)
{
    const Search *search = g_array_index(stretches, Stretch, 0).grids[0]->search;
    for (guint i = 0; i < stretches->len; i++) {
        Duel duel;
        if (!find_duel(&g_array_index(stretches, Stretch, i), search->unit / 2, &duel))
            continue;
        for (int side = 0; side < 2; side++)
            if (evaluator_messages(search->evaluator, duel.trials[side]) <= PARTIAL_NODE_MESSAGES &&
                evaluator_affords(search->evaluator, duel.trials[side], 1, FALSE))
                evaluator_queue(search->evaluator, duel.trials[side], 0);
        if (!evaluator_run(search->evaluator, error))
            return FALSE;
        if (has_times(&duel))
            json_array_add_object_element(results, describe(&duel));
    }
    return TRUE;
}
