#include "sim/tools/tune/table_gain.h"

#include "models/library/export/exported_rules.h"
#include "sim/tools/tune/trial.h"

static const char *text_of(JsonObject *timing, const char *key)
{
    return json_object_get_string_member(timing, key);
}

static gint64 whole_of(JsonObject *timing, const char *key)
{
    return json_object_get_int_member_with_default(timing, key, 0);
}

static char *point_of(JsonObject *timing)
{
    return g_strdup_printf("%s %s %d %d %" G_GINT64_FORMAT, text_of(timing, "collective"),
                           text_of(timing, "type"), (int)whole_of(timing, "ppn"),
                           (int)whole_of(timing, "ranks"), whole_of(timing, "bytes"));
}

static double time_of(JsonObject *timing)
{
    return json_object_get_double_member(timing, "time_us");
}

static gboolean is_named(JsonObject *timing, const char *algorithm)
{
    return g_str_equal(text_of(timing, "algorithm"), algorithm);
}

static gboolean is_chosen(const Table *table, JsonObject *timing)
{
    CaseType type = 0;
    case_parse_type(text_of(timing, "type"), &type, NULL);
    const TableRow *row =
        table_find_row_at(table, text_of(timing, "collective"), (int)whole_of(timing, "ranks"),
                          (int)whole_of(timing, "ppn"), case_types[type].size);
    return row && is_named(timing, table_row_find_rule(row, whole_of(timing, "bytes"))->algorithm);
}

static const char *exported_at(const ExportedRules *rules, JsonObject *timing)
{
    return exported_rules_find(rules, text_of(timing, "collective"), (int)whole_of(timing, "ranks"),
                               (int)whole_of(timing, "ppn"), whole_of(timing, "bytes"));
}

static gboolean is_deployed(const Table *table, const ExportedRules *rules, JsonObject *timing)
{
    return rules ? is_named(timing, exported_at(rules, timing)) : is_chosen(table, timing);
}

/* From each point to its fastest timing, or to that of what runs once the table is deployed. */
static GHashTable *index_timings(const Table *table, const char *collective, gboolean only_chosen)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(ExportedRules) rules = only_chosen ? exported_rules_new(table) : NULL;
    for (guint i = 0; i < json_array_get_length(table->timings); i++) {
        JsonObject *timing = json_array_get_object_element(table->timings, i);
        if ((collective && !g_str_equal(collective, text_of(timing, "collective"))) ||
            (only_chosen && !is_deployed(table, rules, timing)))
            continue;
        g_autofree char *point = point_of(timing);
        JsonObject *other = g_hash_table_lookup(index, point);
        if (!other || time_of(timing) < time_of(other))
            g_hash_table_insert(index, g_steal_pointer(&point), timing);
    }
    return index;
}

TableGain table_gain(const Table *with_default, const Table *table, const char *collective)
{
    g_autoptr(GHashTable) rivals =
        index_timings(table ? table : with_default, collective, table != NULL);
    TableGain gain = {0};
    double log_sum = 0;
    for (guint i = 0; i < json_array_get_length(with_default->timings); i++) {
        JsonObject *timing = json_array_get_object_element(with_default->timings, i);
        if (!is_named(timing, TABLE_LIBRARY_DEFAULT))
            continue;
        g_autofree char *point = point_of(timing);
        JsonObject *rival = g_hash_table_lookup(rivals, point);
        if (!rival || !(time_of(rival) > 0))
            continue;
        double ratio = time_ratio(time_of(timing), time_of(rival));
        log_sum += log(ratio);
        gain.measured_losses += ratio < 1 && json_object_has_member(timing, "measured_us");
        if (gain.points++ == 0 || ratio > gain.largest) {
            gain.largest = ratio;
            gain.ranks = (int)whole_of(timing, "ranks");
            gain.bytes = whole_of(timing, "bytes");
        }
    }
    gain.mean = gain.points ? exp(log_sum / gain.points) : 1;
    return gain;
}

void table_gain_mark_export(Table *table)
{
    g_autoptr(ExportedRules) rules = exported_rules_new(table);
    for (guint i = 0; rules && i < json_array_get_length(table->timings); i++) {
        JsonObject *timing = json_array_get_object_element(table->timings, i);
        const char *exported = exported_at(rules, timing);
        if (is_chosen(table, timing) && !is_named(timing, exported))
            json_object_set_string_member(timing, TABLE_EXPORT_RUNS, exported);
    }
}

static JsonArray *default_timings(const Table *table)
{
    JsonArray *found = json_array_new();
    for (guint i = 0; i < json_array_get_length(table->timings); i++) {
        JsonObject *timing = json_array_get_object_element(table->timings, i);
        if (is_named(timing, TABLE_LIBRARY_DEFAULT))
            json_array_add_object_element(found, json_object_ref(timing));
    }
    return found;
}

void table_gain_record(const Table *with_default, Table *table)
{
    TableGain gain = table_gain(with_default, table, NULL);
    if (gain.points == 0)
        return;
    JsonObject *against = json_object_new();
    json_object_set_string_member(against, "library", with_default->library);
    json_object_set_int_member(against, "points", gain.points);
    json_object_set_double_member(against, "geometric_mean", gain.mean);
    json_object_set_double_member(against, "largest", gain.largest);
    json_object_set_int_member(against, "measured_losses", gain.measured_losses);
    json_object_set_array_member(against, "timings", default_timings(with_default));
    json_object_set_object_member(table->source, "against", against);
}
