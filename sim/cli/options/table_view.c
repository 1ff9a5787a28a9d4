#include "sim/cli/options/table_view.h"

#include "models/support/json.h"
#include "models/support/units.h"
#include "sim/cli/common/output.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"

static void set_text(JsonObject *object, const char *key, char *text)
{
    json_object_set_string_member(object, key, text);
    g_free(text);
}

/* The same facts in the few words that a terminal has room for. */
static void describe_briefly(const TableRow *row, const TableRule *rule, JsonObject *object)
{
    set_text(object, "row",
             row->min_ranks == row->max_ranks
                 ? g_strdup_printf("%d", row->min_ranks)
                 : g_strdup_printf("%d..%d", row->min_ranks, row->max_ranks));
    set_text(object, "from", units_format_size(rule->min_bytes));
    if (rule->expected_gain > 0)
        set_text(object, "gain", g_strdup_printf("%.2fx", rule->expected_gain));
    if (rule->worst_gain > 0)
        set_text(object, "worst", g_strdup_printf("%.2fx", rule->worst_gain));
    else if (rule->worst_slowdown > 0)
        set_text(object, "worst", g_strdup_printf("%+.0f%%", 100 * (rule->worst_slowdown - 1)));
    if (!rule->engine)
        return;
    g_autofree char *size = units_format_size(rule->bytes);
    set_text(object, "evidence",
             g_strdup_printf("%s at %d ranks, %s%s", rule->engine, rule->ranks, size,
                             rule->confirmed ? "" : ", unconfirmed"));
    if (rule->runner_up)
        set_text(object, "margin", g_strdup_printf("%+.1f%%", table_rule_margin(rule)));
}

void table_view_describe(const TableRow *row, const TableRule *rule, JsonObject *object)
{
    json_object_set_int_member(object, "min_ranks", row->min_ranks);
    json_object_set_int_member(object, "max_ranks", row->max_ranks);
    json_object_set_int_member(object, "min_bytes", rule->min_bytes);
    if (rule->ordered_algorithm)
        json_object_set_string_member(object, "ordered_algorithm", rule->ordered_algorithm);
    if (rule->engine) {
        json_object_set_int_member(object, "sampled_ranks", rule->ranks);
        json_object_set_int_member(object, "sampled_bytes", rule->bytes);
        json_object_set_double_member(object, "time_us", rule->time_us);
        json_object_set_string_member(object, "engine", rule->engine);
        json_object_set_boolean_member(object, "confirmed", rule->confirmed);
    }
    if (rule->runner_up) {
        json_object_set_string_member(object, "runner_up", rule->runner_up);
        json_object_set_double_member(object, "runner_up_us", rule->runner_up_us);
        json_object_set_double_member(object, "margin_percent", table_rule_margin(rule));
    }
    if (row->ppn > 0) {
        json_object_set_int_member(object, "min_nodes", table_row_nodes(row, row->min_ranks));
        json_object_set_int_member(object, "max_nodes", table_row_nodes(row, row->max_ranks));
    }
    if (rule->expected_gain > 0)
        json_object_set_double_member(object, "expected_gain", rule->expected_gain);
    if (rule->worst_gain > 0)
        json_object_set_double_member(object, "worst_gain", rule->worst_gain);
    if (rule->worst_slowdown > 0)
        json_object_set_double_member(object, "worst_slowdown", rule->worst_slowdown);
    if (output_format() == FORMAT_TABLE)
        describe_briefly(row, rule, object);
}

static void note_gain(JsonObject *gains, const char *key, const char *lead)
{
    JsonObject *gain = json_need_object(gains, key, NULL);
    if (!gain ||
        g_str_equal(json_object_get_string_member(gain, "algorithm"), TABLE_LIBRARY_DEFAULT))
        return;
    g_autofree char *size = units_format_size(json_object_get_int_member(gain, "bytes"));
    note("%s of %s: %s %.2fx as a geometric mean, at most %.2fx (%s at %d ranks, %s)",
         json_object_get_string_member(gains, "collective"),
         json_object_get_string_member(gains, "type"), lead,
         json_object_get_double_member(gain, "geometric_mean"),
         json_object_get_double_member(gain, "largest"),
         json_object_get_string_member(gain, "algorithm"),
         (int)json_object_get_int_member(gain, "ranks"), size);
}

static gboolean has_several_types(const Table *table)
{
    const TableRow *first = table->rows->pdata[0];
    for (guint i = 1; i < table->rows->len; i++) {
        if (((const TableRow *)table->rows->pdata[i])->element_bytes != first->element_bytes)
            return TRUE;
    }
    return FALSE;
}

/* Under --samples, the timing that is the rule's evidence has a spread. */
static void add_spread(const Table *table, const TableRow *row, const TableRule *rule,
                       JsonObject *object)
{
    JsonObject *settings = json_need_object(table->source, "settings", NULL);
    if (!settings || !json_object_has_member(settings, "samples"))
        return;
    for (guint i = 0; i < json_array_get_length(table->timings); i++) {
        JsonObject *timing = json_array_get_object_element(table->timings, i);
        if (json_object_get_double_member(timing, "time_us") != rule->time_us ||
            json_object_get_int_member(timing, "ranks") != rule->ranks ||
            json_object_get_int_member(timing, "bytes") != rule->bytes ||
            !g_str_equal(json_object_get_string_member(timing, "collective"), row->collective) ||
            !g_str_equal(json_object_get_string_member(timing, "algorithm"), rule->algorithm))
            continue;
        for (const char **key = (const char *[]){"samples", SPREAD_KEYS(""), NULL}; *key; key++)
            if (json_object_has_member(timing, *key))
                json_object_set_member(object, *key, json_object_dup_member(timing, *key));
        return;
    }
}

gboolean table_view_print(const Table *table, GError **error)
{
    static const char *const columns[] = {"collective", "element_bytes", "row",        "from",
                                          "algorithm",  "time_us",       "q1_us",      "q3_us",
                                          "margin",     "evidence",      "unmeasured", NULL};
    g_autoptr(JsonArray) rows = json_array_new();
    guint unconfirmed = 0;
    gboolean show_type = output_format() != FORMAT_TABLE || has_several_types(table);
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        for (guint j = 0; j < row->rules->len; j++) {
            const TableRule *rule = row->rules->pdata[j];
            JsonObject *object = json_object_new();
            json_object_set_string_member(object, "collective", row->collective);
            if (show_type)
                json_object_set_int_member(object, "element_bytes", row->element_bytes);
            json_object_set_string_member(object, "algorithm", rule->algorithm);
            table_view_describe(row, rule, object);
            add_spread(table, row, rule, object);
            g_autofree char *unmeasured = table_rule_unmeasured(table, row, j);
            if (table->measured) {
                json_object_set_boolean_member(object, "extrapolated", unmeasured != NULL);
                json_object_set_string_member(object, "unmeasured", unmeasured);
            }
            if (j > 0 && output_format() == FORMAT_TABLE) {
                json_object_set_string_member(object, "collective", "");
                json_object_set_string_member(object, "row", "");
            }
            json_array_add_object_element(rows, object);
            unconfirmed += !rule->confirmed;
        }
    }
    static const char *const last[] = {
        "extrapolated", "unmeasured",          "samples", SPREAD_KEYS(""),
        "ppn",          TABLE_VIEW_LATER_KEYS, NULL};
    output_put_last(last);
    if (!output_rows(rows, columns, error))
        return FALSE;

    JsonArray *gains = json_object_get_array_member(table->source, "gains");
    for (guint i = 0; i < json_array_get_length(gains); i++) {
        JsonObject *entry = json_array_get_object_element(gains, i);
        note_gain(entry, "over_default", "the table beats the library's default by");
        note_gain(entry, "if_commutative", "--assume-commutative would gain another");
        note_gain(entry, "if_uniform_types", "--assume-uniform-types would gain another");
    }
    if (unconfirmed > 0)
        note("note: %u of %u rules are unconfirmed: they rest on forecasts, or on times at other "
             "rank counts",
             unconfirmed, json_array_get_length(rows));
    g_autofree char *beyond = table_unmeasured_note(table);
    if (beyond)
        note("note: %s", beyond);
    JsonArray *failed = json_need_array(table->source, "failed", NULL);
    if (failed)
        note("warning: %u simulations failed, and their candidates were left out there; the table "
             "lists them in \"source\" under \"failed\"",
             json_array_get_length(failed));
    return TRUE;
}
