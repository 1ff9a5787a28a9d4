#include "sim/cli/options/table_notes.h"

#include <math.h>

#include "models/support/json.h"
#include "models/support/units.h"
#include "sim/support/note.h"
#include "sim/tools/tune/table_gain.h"

static void note_gain(const Table *table, JsonObject *gains, const char *key, const char *lead)
{
    JsonObject *gain = json_need_object(gains, key, NULL);
    if (!gain || json_object_get_double_member(gain, "largest") <= 1)
        return;
    g_autofree char *size = units_format_size(json_object_get_int_member(gain, "bytes"));
    int ppn = (int)json_object_get_int_member_with_default(gains, "ppn", 0);
    g_autofree char *nodes = ppn ? g_strdup_printf(" at ppn %d", ppn) : g_strdup("");
    note("%s of %s%s, %s: %s %.2fx as a geometric mean, at most %.2fx (%s at %d ranks, %s)",
         json_object_get_string_member(gains, "collective"),
         json_object_get_string_member(gains, "type"), nodes,
         table->measured             ? "measured"
         : table_is_corrected(table) ? "corrected"
                                     : "simulated",
         lead, json_object_get_double_member(gain, "geometric_mean"),
         json_object_get_double_member(gain, "largest"),
         json_object_get_string_member(gain, "algorithm"),
         (int)json_object_get_int_member(gain, "ranks"), size);
}

static double ratio_of(JsonObject *object, const char *above, const char *below)
{
    double divisor = json_object_get_double_member(object, below);
    return divisor > 0 ? json_object_get_double_member(object, above) / divisor : 1;
}

static void note_smpi(const Table *table)
{
    JsonArray *checks = json_need_array(table->source, "on_smpi", NULL);
    if (!checks) {
        if (g_strcmp0(json_need_string(table->source, "engine", NULL), "flow") == 0)
            note("note: no rule was confirmed on SMPI");
        return;
    }
    guint agreeing = 0, all = json_array_get_length(checks);
    double apart = 0;
    for (guint i = 0; i < all; i++) {
        JsonObject *check = json_array_get_object_element(checks, i);
        agreeing += json_object_get_boolean_member(check, "agrees");
        apart = MAX(apart, fabs(ratio_of(check, "smpi_us", "time_us") - 1));
    }
    note("%s: on SMPI, %u of a sample of %u cheap rules hold against their rivals, and their times "
         "differ from flow's by at most %.1f%%",
         agreeing < all ? "warning" : "note", agreeing, all, 100 * apart);
}

static void note_partial_nodes(const Table *table)
{
    JsonArray *checks = json_need_array(table->source, "on_partial_nodes", NULL);
    JsonObject *worst = NULL;
    for (guint i = 0; checks && i < json_array_get_length(checks); i++) {
        JsonObject *check = json_array_get_object_element(checks, i);
        if (!worst ||
            ratio_of(check, "time_us", "rival_us") > ratio_of(worst, "time_us", "rival_us"))
            worst = check;
    }
    if (!worst)
        return;
    g_autofree char *size = units_format_size(json_object_get_int_member(worst, "bytes"));
    note("note: of %u rules tried with a half-full last node, the weakest takes %.2fx the time of "
         "%s (%s %s on %d ranks at ppn %d, %s)",
         json_array_get_length(checks), ratio_of(worst, "time_us", "rival_us"),
         json_object_get_string_member(worst, "rival"),
         json_object_get_string_member(worst, "collective"),
         json_object_get_string_member(worst, "algorithm"),
         (int)json_object_get_int_member(worst, "ranks"),
         (int)json_object_get_int_member(worst, "ppn"), size);
}

static void note_rules(const Table *table, gboolean with_scope)
{
    guint rules = 0, unconfirmed = 0, measured = 0;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        for (guint j = 0; j < row->rules->len; j++, rules++) {
            unconfirmed += !((const TableRule *)row->rules->pdata[j])->confirmed;
            measured += table_rule_is_measured(row->rules->pdata[j]);
        }
    }
    g_autofree char *scope = table_describe_scope(table);
    if (with_scope)
        note("%u rule%s for %s", rules, rules == 1 ? "" : "s", scope);
    if (table_is_corrected(table))
        note("note: %u of %u rules were measured at one of their points or more", measured, rules);
    if (unconfirmed > 0)
        note(
            "note: %u of %u rules are unconfirmed: they rest on closed forms, or on times at other "
            "rank counts",
            unconfirmed, rules);
}

static void note_gains(const Table *table)
{
    JsonArray *gains = json_object_get_array_member(table->source, "gains");
    for (guint i = 0; i < json_array_get_length(gains); i++) {
        JsonObject *entry = json_array_get_object_element(gains, i);
        note_gain(table, entry, "over_default", "the table beats the library's default by");
        note_gain(table, entry, "if_commutative", "--assume-commutative would gain another");
        note_gain(table, entry, "if_uniform_types", "--assume-uniform-types would gain another");
    }
}

static void note_export(const Table *table)
{
    guint given_up = 0;
    for (guint i = 0; i < json_array_get_length(table->timings); i++)
        given_up += json_object_has_member(json_array_get_object_element(table->timings, i),
                                           TABLE_EXPORT_RUNS);
    if (given_up > 0)
        note("note: the file of %s cannot follow the table at %u sampled call%s, which `collsim "
             "export` explains; as exported, the rules gain %.2fx as a geometric mean",
             table->library, given_up, given_up == 1 ? "" : "s",
             table_gain(table, table, NULL).mean);
}

static void note_checks(const Table *table)
{
    note_export(table);
    note_smpi(table);
    note_partial_nodes(table);
    gint64 untimed = json_object_get_int_member_with_default(table->source, "too_dear", 0);
    if (untimed > 0)
        note("note: %" G_GINT64_FORMAT " times that might have won were too dear to simulate and "
             "were estimated; --budget sets the limit",
             untimed);
    g_autofree char *beyond = table_unmeasured_note(table);
    if (beyond)
        note("note: %s", beyond);
    JsonArray *failed = json_need_array(table->source, "failed", NULL);
    if (failed)
        note("warning: %u simulations failed, and their candidates were left out there; the table "
             "lists them in \"source\" under \"failed\"",
             json_array_get_length(failed));
}

void table_notes_print(const Table *table)
{
    note_rules(table, TRUE);
    note_gains(table);
    note_checks(table);
}

void table_notes_print_caveats(const Table *table)
{
    note_rules(table, FALSE);
    note_checks(table);
}
