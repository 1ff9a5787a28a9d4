#include "sim/cli/options/timed_sweep.h"

#include "models/support/error.h"
#include "models/support/json.h"
#include "models/support/json_members.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/decision/lookup.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"

void timed_sweep_add_options(TimedSweep *sweep, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"nodes", 0, 0, G_OPTION_ARG_FILENAME, &sweep->nodes,
         "Counts of whole nodes, in place of --ranks", "LIST"},
        {"root", 0, 0, G_OPTION_ARG_FILENAME, &sweep->root, "The root's rank (0)", "R"},
        {"in-place", 0, 0, G_OPTION_ARG_NONE, &sweep->in_place, "Pass MPI_IN_PLACE", NULL},
        G_OPTION_ENTRY_NULL};
    sweep_options_add(&sweep->sweep, context);
    sweep_options_add_blocks(&sweep->sweep, context);
    command_add_options(context, entries);
    load_options_add_for_timing(&sweep->load, context);
    sweep->machine.sweeps_ppn = TRUE;
    machine_options_add_timed(&sweep->machine, context);
    output_add_option(context);
}

void timed_sweep_clear(TimedSweep *sweep)
{
    job_sizes_clear(&sweep->sizes);
    g_clear_pointer(&sweep->setup, setup_free);
    g_clear_pointer(&sweep->selections, g_ptr_array_unref);
    g_clear_pointer(&sweep->pool, pool_free);
    g_clear_pointer(&sweep->cases, g_array_unref);
    g_clear_pointer(&sweep->timings, g_array_unref);
}

static gboolean add_cases(TimedSweep *sweep, Case point, GError **error)
{
    const CollCollectiveInfo *info = &coll_collectives[point.collective];
    if (!command_number("--root", sweep->root, 0, CASE_MAX_RANKS, &point.root, error))
        return FALSE;
    if (info->rooted && point.root >= point.ranks)
        return fail_input(error, "--root %d is not among %d ranks", point.root, point.ranks);
    if (sweep->in_place && !info->has_in_place)
        return fail_input(error, "--in-place: %s has no such form", info->name);
    point.root = info->rooted ? point.root : 0;
    point.in_place = sweep->in_place;
    for (guint i = 0; i < sweep->selections->len; i++) {
        Case call = point;
        if (!selection_apply(sweep->selections->pdata[i], sweep->setup, &call, error))
            return FALSE;
        g_array_append_val(sweep->cases, call);
    }
    return TRUE;
}

/* Before the setup, which may take seconds to fit a model. */
static gboolean check_sizes(const TimedSweep *sweep, CollCollective collective, GError **error)
{
    if (sweep->sweep.listed.listed_counts)
        return TRUE;
    g_autoptr(GArray) points =
        sweep_options_cases_at(&sweep->sweep, collective, sweep->sizes.counts, error);
    return points != NULL;
}

static gboolean make_setup(TimedSweep *sweep, GError **error)
{
    Engine engine;
    if (job_sizes_fit_machine(&sweep->sizes, &sweep->machine, error) &&
        machine_options_timed_engine(&sweep->machine, &engine, error))
        sweep->setup = machine_options_setup(&sweep->machine, engine, error);
    return sweep->setup != NULL;
}

static GPtrArray *select_algorithms(TimedSweep *sweep, CollCollective collective, const char *list,
                                    GError **error)
{
    g_auto(GStrv) names = list_split(list);
    g_auto(GStrv) loaded = load_module(&sweep->load, collective, names, sweep->setup, error);
    const char *implied = loaded && *loaded ? *loaded : "all";
    return loaded ? selection_parse_list(collective, list ? list : implied, loaded, error) : NULL;
}

/* A table that was tuned with --load may choose functions that --algorithm does not name. */
static gboolean load_for_tables(TimedSweep *sweep, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const Case *from_table = NULL;
    for (guint i = 0; i < sweep->cases->len; i++) {
        const Case *call = &g_array_index(sweep->cases, Case, i);
        const Selection *selection = sweep->selections->pdata[i % sweep->selections->len];
        if (call->loaded && !g_ptr_array_find(names, call->algorithm, NULL))
            g_ptr_array_add(names, (gpointer)call->algorithm);
        from_table = call->loaded && selection->table ? call : from_table;
    }
    if (!from_table)
        return TRUE;
    if (!sweep->load.files)
        return fail_input(error, "the table chooses the function %s; give its file with --load",
                          from_table->algorithm);
    g_auto(GStrv) loaded = load_module(&sweep->load, from_table->collective, (char **)names->pdata,
                                       sweep->setup, error);
    return loaded != NULL;
}

static gboolean plan_ppn(TimedSweep *sweep, CollCollective collective, Mapping mapping,
                         GError **error)
{
    g_autoptr(GArray) ranks = job_sizes_ranks(&sweep->sizes, sweep->setup, mapping, error);
    g_autoptr(GArray) points =
        ranks ? sweep_options_cases_at(&sweep->sweep, collective, ranks, error) : NULL;
    if (!points ||
        !sweep_check_size((gint64)points->len * sweep->selections->len * sweep->sizes.ppns->len,
                          error))
        return FALSE;
    int ppn = setup_ranks_per_node(sweep->setup, mapping);
    for (guint i = 0; i < points->len; i++) {
        g_array_index(points, Case, i).mapping = mapping;
        if (!add_cases(sweep, g_array_index(points, Case, i), error))
            return FALSE;
    }
    for (guint i = 0; i < sweep->selections->len; i++) {
        const Selection *selection = sweep->selections->pdata[i];
        if (selection->table)
            lookup_warn(selection->table, selection->label, points, ppn,
                        placement_names[mapping.placement]);
    }
    return TRUE;
}

gboolean timed_sweep_plan(TimedSweep *sweep, const char *collective_name, const char *algorithms,
                          GError **error)
{
    CollCollective collective;
    if (!case_parse_collective(collective_name, &collective, error) ||
        !sweep_options_read_blocks(&sweep->sweep, collective, sweep->in_place, sweep->nodes != NULL,
                                   error) ||
        !job_sizes_read(&sweep->sizes, &sweep->sweep, sweep->nodes, sweep->machine.ppn, error) ||
        !check_sizes(sweep, collective, error) || !make_setup(sweep, error))
        return FALSE;
    sweep->selections = select_algorithms(sweep, collective, algorithms, error);
    if (!sweep->selections)
        return FALSE;
    sweep->cases = g_array_new(FALSE, FALSE, sizeof(Case));
    Mapping mapping = sweep->machine.mapping;
    for (guint i = 0; i < sweep->sizes.ppns->len; i++) {
        mapping.ppn = (int)g_array_index(sweep->sizes.ppns, gint64, i);
        if (!plan_ppn(sweep, collective, mapping, error))
            return FALSE;
    }
    return TRUE;
}

gboolean timed_sweep_run(TimedSweep *sweep, TimingExtras extras, GError **error)
{
    if (!load_for_tables(sweep, error))
        return FALSE;
    sweep->pool = machine_options_pool(&sweep->machine, sweep->setup, error);
    sweep->timings = sweep->pool ? timing_run(sweep->pool, sweep->cases, extras, error) : NULL;
    return sweep->timings != NULL;
}

void timed_sweep_describe_case(const TimedSweep *sweep, guint index, JsonObject *row)
{
    const Case *call = &g_array_index(sweep->cases, Case, index);
    json_object_set_string_member(row, "engine", engine_names[pool_setup(sweep->pool)->engine]);
    json_object_set_int_member(row, "ranks", call->ranks);
    json_object_set_int_member(row, "count", call->count);
    json_object_set_int_member(row, "bytes", case_bytes(call));
    json_object_set_string_member(row, "type", case_types[call->type].name);
    json_object_set_int_member(row, "root", call->root);
    if (call->blocks != CASE_BLOCKS_EQUAL)
        json_object_set_string_member(row, "blocks",
                                      sweep_options_blocks_name(&sweep->sweep, call));
    result_add_nodes(row, sweep->setup, call);
}

static void append_setting(G_GNUC_UNUSED JsonObject *settings, const char *key, JsonNode *value,
                           gpointer line)
{
    g_autofree char *text = json_member_text(value);
    g_string_append_printf(line, " %s=%s", key, text);
}

static void record_settings(const TimedSweep *sweep, JsonArray *rows)
{
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        const Case *call = &g_array_index(
            sweep->cases, Case, (gsize)i * sweep->cases->len / json_array_get_length(rows));
        if (sweep->in_place)
            json_object_set_boolean_member(row, "in_place", TRUE);
        json_object_set_string_member(row, "platform", sweep->machine.platform);
        if (sweep->machine.model)
            json_object_set_string_member(row, "model", sweep->machine.model);
        json_object_set_object_member(row, "settings", pool_settings(sweep->pool, call->mapping));
    }
    if (output_format() == FORMAT_TABLE) {
        g_autoptr(JsonObject) settings = pool_settings(sweep->pool, sweep->machine.mapping);
        if (sweep->machine.ppn && sweep->sizes.ppns->len > 1)
            json_object_set_string_member(settings, "ppn", sweep->machine.ppn);
        g_autoptr(GString) line = g_string_new("settings:");
        json_object_foreach_member(settings, append_setting, line);
        note("%s", line->str);
    }
}

static gboolean report_failures(const TimedSweep *sweep, GError **error)
{
    guint failures = 0, first = 0;
    for (guint i = sweep->timings->len; i-- > 0;) {
        if (g_array_index(sweep->timings, TimeReply, i).status == TIMING_FAILED) {
            failures++;
            first = i;
        }
    }
    const Case *call = &g_array_index(sweep->cases, Case, first);
    return failures == 0 ||
           fail_simulation(error,
                           "%u of %u cases failed, first %s on %d ranks with count "
                           "%" G_GINT64_FORMAT ": %s",
                           failures, sweep->cases->len, call->algorithm, call->ranks, call->count,
                           g_array_index(sweep->timings, TimeReply, first).note);
}

static gboolean column_matters(const TimedSweep *sweep, const char *key)
{
    if (g_str_equal(key, "nodes") || g_str_equal(key, "ppn"))
        return sweep->nodes || sweep->sizes.ppns->len > 1;
    /* Skew is part of the time to the last return, and may hide the algorithm's own. */
    return !g_str_has_suffix(key, "mean_time_us") ||
           json_object_has_member(pool_description(sweep->pool)->settings, "collsim/skew");
}

gboolean timed_sweep_report(const TimedSweep *sweep, JsonArray *rows, const char *columns,
                            GError **error)
{
    g_auto(GStrv) keys = g_strsplit(columns, " ", -1);
    g_autoptr(GPtrArray) shown = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (char **key = keys; *key; key++)
        if (column_matters(sweep, *key))
            g_ptr_array_add(shown, *key);
    record_settings(sweep, rows);
    output_put_last(result_last_keys);
    return output_rows(rows, (const char **)shown->pdata, error) && report_failures(sweep, error);
}
