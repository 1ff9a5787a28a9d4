#include "sim/cli/options/table_view.h"

#include "models/support/json.h"
#include "models/support/json_members.h"
#include "models/support/units.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/table_notes.h"
#include "sim/sweep/result_keys.h"

/* The same facts in the few words that a terminal has room for. */
static void describe_briefly(const TableRow *row, const TableRule *rule, JsonObject *object)
{
    json_member_take(object, "row",
                     row->min_ranks == row->max_ranks
                         ? g_strdup_printf("%d", row->min_ranks)
                         : g_strdup_printf("%d..%d", row->min_ranks, row->max_ranks));
    int low = table_row_nodes(row, row->min_ranks), high = table_row_nodes(row, row->max_ranks);
    if (row->ppn > 1)
        json_member_take(object, "row_nodes",
                         low == high ? g_strdup_printf("%d", low)
                                     : g_strdup_printf("%d..%d", low, high));
    json_member_take(object, "from", units_format_size(rule->min_bytes));
    if (rule->expected_gain > 0)
        json_member_take(object, "gain", g_strdup_printf("%.2fx", rule->expected_gain));
    if (rule->worst_gain > 0)
        json_member_take(object, "worst", g_strdup_printf("%.2fx", rule->worst_gain));
    else if (rule->worst_slowdown > 0)
        json_member_take(object, "worst",
                         g_strdup_printf("%+.0f%%", 100 * (rule->worst_slowdown - 1)));
    if (!rule->engine)
        return;
    g_autofree char *size = units_format_size(rule->bytes);
    json_member_take(object, "evidence",
                     g_strdup_printf("%s at %d ranks, %s%s", rule->engine, rule->ranks, size,
                                     rule->confirmed ? "" : ", unconfirmed"));
    if (rule->runner_up)
        json_member_take(object, "margin", g_strdup_printf("%+.1f%%", table_rule_margin(rule)));
}

void table_view_describe(const Table *table, const TableRow *row, const TableRule *rule,
                         JsonObject *object)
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
    if (table_is_corrected(table))
        json_object_set_boolean_member(object, "measured", table_rule_is_measured(rule));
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

static JsonObject *describe_rule(const Table *table, const TableRow *row, guint index)
{
    const TableRule *rule = row->rules->pdata[index];
    gboolean brief = output_format() == FORMAT_TABLE;
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "collective", row->collective);
    if (!brief || has_several_types(table))
        json_object_set_int_member(object, "element_bytes", row->element_bytes);
    json_object_set_string_member(object, "algorithm", rule->algorithm);
    table_view_describe(table, row, rule, object);
    add_spread(table, row, rule, object);
    if (row->ppn > 0)
        json_object_set_int_member(object, "ppn", row->ppn);
    g_autofree char *unmeasured = table_rule_unmeasured(table, row, index);
    if (table->measured) {
        json_object_set_boolean_member(object, "extrapolated", unmeasured != NULL);
        json_object_set_string_member(object, "unmeasured", unmeasured);
    }
    for (const char **key = (const char *[]){"collective", "ppn", "row", "row_nodes", NULL}; *key;
         key++)
        if (brief && index > 0 && json_object_has_member(object, *key))
            json_object_set_string_member(object, *key, "");
    return object;
}

gboolean table_view_print(const Table *table, GError **error)
{
    static const char *const columns[] = {"collective", "element_bytes", "ppn",        "row_nodes",
                                          "row",        "from",          "algorithm",  "gain",
                                          "worst",      "time_us",       "q1_us",      "q3_us",
                                          "margin",     "evidence",      "unmeasured", NULL};
    static const char *const last[] = {
        "extrapolated", "unmeasured",          "samples", SPREAD_KEYS(""),
        "ppn",          TABLE_VIEW_LATER_KEYS, NULL};
    g_autoptr(JsonArray) rows = json_array_new();
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        for (guint j = 0; j < row->rules->len; j++)
            json_array_add_object_element(rows, describe_rule(table, row, j));
    }
    output_put_last(last);
    if (!output_rows(rows, columns, error))
        return FALSE;
    table_notes_print(table);
    return TRUE;
}
