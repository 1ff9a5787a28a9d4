#include <string.h>

#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/common/sweep_options.h"
#include "sim/cli/options/table_view.h"
#include "sim/decision/lookup.h"
#include "sim/support/names.h"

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
    /* The evidence is about the rule's main algorithm only. */
    TableRule bare = {.min_bytes = found->rule->min_bytes};
    table_view_describe(found->row, found->named == found->rule->algorithm ? found->rule : &bare,
                        object);
    json_object_set_boolean_member(object, "extrapolated", found->extrapolated);
    if (table_ppn(table) > 0)
        json_object_set_int_member(object, "tuned_ppn", table_ppn(table));
    if (found->extrapolated && output_format() == FORMAT_TABLE)
        json_object_set_string_member(object, "note", "extrapolated");
    return object;
}

static gboolean print_choices(const Table *table, GArray *cases, CaseOp op, GError **error)
{
    static const char *const columns[] = {
        "ranks",     "count",  "bytes",   "algorithm", "runs",      "row",  "from",
        "runner_up", "margin", "time_us", "evidence",  "tuned_ppn", "note", NULL};
    g_autoptr(JsonArray) rows = json_array_new();
    for (guint i = 0; i < cases->len; i++) {
        Case *call = &g_array_index(cases, Case, i);
        Lookup found;
        call->op = op;
        if (!lookup_choose(table, call, &found, error))
            return FALSE;
        json_array_add_object_element(rows, describe(table, call, &found));
    }
    static const char *const last[] = {"tuned_ppn", NULL};
    output_put_last(last);
    return output_rows(rows, columns, error);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    SweepOptions sweep = {0};
    g_autofree char *op_name = NULL, *ppn_text = NULL;
    int ppn = 0;
    const GOptionEntry entries[] = {
        {"op", 0, 0, G_OPTION_ARG_FILENAME, &op_name, "sum (the default) or noncommutative", "OP"},
        {"ppn", 0, 0, G_OPTION_ARG_FILENAME, &ppn_text,
         "Warn unless the table was tuned at these ranks per node", "N"},
        G_OPTION_ENTRY_NULL};
    sweep_options_add(&sweep, context);
    g_option_context_add_main_entries(context, entries, NULL);
    output_add_option(context);
    CollCollective collective = 0;
    if (!command_parse(context, argv, 2, 2, error) ||
        !command_number("--ppn", ppn_text, 1, CASE_MAX_RANKS, &ppn, error) ||
        !case_parse_collective((*argv)[1], &collective, error))
        return FALSE;
    int op = op_name ? names_find("operation", op_name, case_op_names, error) : CASE_OP_SUM;
    g_autoptr(GArray) cases = op < 0 ? NULL : sweep_options_cases(&sweep, collective, error);
    g_autoptr(Table) table = cases ? lookup_load((*argv)[0], error) : NULL;
    if (!table || !print_choices(table, cases, op, error))
        return FALSE;
    lookup_warn(table, (*argv)[0], cases, ppn, NULL);
    return TRUE;
}

const Command select_command = {
    .name = "select",
    .arguments = "TABLE.json COLLECTIVE",
    .summary = "Show what a decision table chooses, and why",
    .example = "collsim select table.json allreduce --ranks 12,16 --size 1K..1M",
    .run = run,
};
