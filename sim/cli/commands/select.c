#include <string.h>

#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/job_sizes.h"
#include "sim/cli/options/table_view.h"
#include "sim/decision/lookup.h"
#include "sim/support/names.h"

/* The evidence is about the rule's main algorithm, which a library may swap for such an operation.
 */
static gboolean runs_as_timed(const Table *table, const Case *call, const Lookup *found)
{
    Case commuting = *call;
    commuting.op = CASE_OP_SUM;
    Lookup usual;
    return found->named == found->rule->algorithm &&
           lookup_choose(table, NULL, &commuting, &usual, NULL) && usual.runs == found->runs;
}

static JsonObject *describe(const Table *table, const Case *call, const Lookup *found)
{
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "collective", coll_collectives[call->collective].name);
    json_object_set_int_member(object, "ranks", call->ranks);
    json_object_set_int_member(object, "count", call->count);
    json_object_set_int_member(object, "bytes", case_bytes(call));
    json_object_set_string_member(object, "type", case_types[call->type].name);
    if (strcmp(found->named, TABLE_LIBRARY_DEFAULT) == 0) {
        g_autofree char *name = g_strconcat(TABLE_LIBRARY_DEFAULT ":", table->library, NULL);
        json_object_set_string_member(object, "algorithm", name);
        json_object_set_string_member(object, "runs", found->runs);
    } else {
        json_object_set_string_member(object, "algorithm",
                                      found->runs ? found->runs : found->named);
    }
    TableRule bare = {.min_bytes = found->rule->min_bytes};
    table_view_describe(table, found->row, runs_as_timed(table, call, found) ? found->rule : &bare,
                        object);
    json_object_set_boolean_member(object, "extrapolated", found->extrapolated);
    if (found->row->ppn > 0)
        json_object_set_int_member(object, "tuned_ppn", found->row->ppn);
    json_object_set_int_member(object, "nodes", case_shape(call).nodes);
    json_object_set_int_member(object, "ppn", call->mapping.ppn);
    if (found->extrapolated && output_format() == FORMAT_TABLE)
        json_object_set_string_member(object, "note", "extrapolated");
    return object;
}

/* The choices for `base` at each of the sweep's ranks and sizes. */
static gboolean add_choices(const Table *table, const char *path, const SweepOptions *sweep,
                            const JobSizes *sizes, Case base, JsonArray *rows, GError **error)
{
    g_autoptr(Setup) setup = setup_new(ENGINE_FLOW);
    g_autoptr(GArray) ranks = job_sizes_ranks(sizes, setup, base.mapping, error);
    g_autoptr(GArray) cases =
        ranks ? sweep_options_cases_at(sweep, base.collective, ranks, error) : NULL;
    if (!cases || !sweep_check_size((gint64)cases->len * sizes->ppns->len, error))
        return FALSE;
    for (guint i = 0; i < cases->len; i++) {
        Case *call = &g_array_index(cases, Case, i);
        Lookup found;
        call->op = base.op;
        call->mapping = base.mapping;
        if (!lookup_choose(table, NULL, call, &found, error))
            return FALSE;
        json_array_add_object_element(rows, describe(table, call, &found));
    }
    lookup_warn(table, path, cases, base.mapping.ppn, NULL);
    return TRUE;
}

static void take_tuned_ppns(const Table *table, JobSizes *sizes)
{
    g_autoptr(GArray) tuned = table_ppns(table);
    if (tuned->len > 0)
        g_array_set_size(sizes->ppns, tuned->len);
    for (guint i = 0; i < tuned->len; i++)
        g_array_index(sizes->ppns, gint64, i) = g_array_index(tuned, int, i);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    static const char *const columns[] = {"nodes",     "ppn",       "ranks",  "count",   "bytes",
                                          "algorithm", "runs",      "row",    "from",    "gain",
                                          "worst",     "runner_up", "margin", "time_us", "evidence",
                                          "tuned_ppn", "note",      NULL};
    static const char *const last[] = {"tuned_ppn", "nodes", "ppn", TABLE_VIEW_LATER_KEYS, NULL};
    SweepOptions sweep = {0};
    g_autofree char *op_name = NULL, *ppn = NULL, *nodes = NULL;
    const GOptionEntry entries[] = {
        {"op", 0, 0, G_OPTION_ARG_FILENAME, &op_name, "sum (the default) or noncommutative", "OP"},
        {"nodes", 0, 0, G_OPTION_ARG_FILENAME, &nodes, "Counts of whole nodes, in place of --ranks",
         "LIST"},
        {"ppn", 0, 0, G_OPTION_ARG_FILENAME, &ppn, "Ranks per node (those that were tuned)",
         "LIST"},
        G_OPTION_ENTRY_NULL};
    sweep_options_add(&sweep, context);
    sweep_options_add_blocks(&sweep, context);
    g_option_context_add_main_entries(context, entries, NULL);
    output_add_option(context);
    Case base = {0};
    g_auto(JobSizes) sizes = {0};
    if (!command_parse(context, argv, 2, 2, error) ||
        !case_parse_collective((*argv)[1], &base.collective, error) ||
        !sweep_options_read_blocks(&sweep, base.collective, FALSE, nodes != NULL, error) ||
        !job_sizes_read(&sizes, &sweep, nodes, ppn, error))
        return FALSE;
    int op = op_name ? names_find("operation", op_name, case_op_names, error) : CASE_OP_SUM;
    g_autoptr(Table) table = op < 0 ? NULL : lookup_load((*argv)[0], error);
    if (!table)
        return FALSE;
    if (!ppn)
        take_tuned_ppns(table, &sizes);
    base.op = op;
    g_autoptr(JsonArray) rows = json_array_new();
    for (guint i = 0; i < sizes.ppns->len; i++) {
        base.mapping.ppn = (int)g_array_index(sizes.ppns, gint64, i);
        if (!add_choices(table, (*argv)[0], &sweep, &sizes, base, rows, error))
            return FALSE;
    }
    output_put_last(last);
    return output_rows(rows, columns, error);
}

const Command select_command = {
    .name = "select",
    .arguments = "TABLE.json COLLECTIVE",
    .summary = "Show what a decision table chooses, and why",
    .example = "collsim select table.json allreduce --ranks 12,16 --size 1K..1M",
    .run = run,
};
