/* A decision table as JSON. People edit these files, so loading trusts nothing. */
#include <string.h>

#include "models/support/error.h"
#include "models/support/json.h"
#include "models/support/json_members.h"
#include "models/table/agreement.h"
#include "models/table/table.h"

#define FORMAT "collsim-table"
enum { FORMAT_VERSION = 2 };

static JsonObject *evidence_to_json(const Table *table, const TableRule *rule,
                                    const char *unmeasured)
{
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "ranks", rule->ranks);
    json_object_set_int_member(object, "bytes", rule->bytes);
    json_object_set_double_member(object, "time_us", rule->time_us);
    if (rule->runner_up) {
        json_object_set_string_member(object, "runner_up", rule->runner_up);
        json_object_set_double_member(object, "runner_up_us", rule->runner_up_us);
        json_object_set_double_member(object, "margin_percent", table_rule_margin(rule));
    }
    json_object_set_string_member(object, "engine", rule->engine);
    json_object_set_boolean_member(object, "confirmed", rule->confirmed);
    if (table_is_corrected(table))
        json_object_set_boolean_member(object, "measured", table_rule_is_measured(rule));
    if (unmeasured) {
        json_object_set_boolean_member(object, "extrapolated", TRUE);
        json_object_set_string_member(object, "unmeasured", unmeasured);
    }
    return object;
}

static void set_ratio(JsonObject *object, const char *key, double ratio)
{
    if (ratio > 0)
        json_object_set_double_member(object, key, ratio);
}

static JsonObject *row_to_json(const Table *table, const TableRow *row)
{
    JsonArray *rules = json_array_new();
    for (guint i = 0; i < row->rules->len; i++) {
        const TableRule *rule = row->rules->pdata[i];
        JsonObject *entry = json_object_new();
        json_object_set_int_member(entry, "min_bytes", rule->min_bytes);
        json_object_set_string_member(entry, "algorithm", rule->algorithm);
        if (rule->ordered_algorithm)
            json_object_set_string_member(entry, "ordered_algorithm", rule->ordered_algorithm);
        set_ratio(entry, "expected_gain", rule->expected_gain);
        set_ratio(entry, "worst_gain", rule->worst_gain);
        set_ratio(entry, "worst_slowdown", rule->worst_slowdown);
        g_autofree char *unmeasured = table_rule_unmeasured(table, row, i);
        if (rule->engine)
            json_object_set_object_member(entry, "evidence",
                                          evidence_to_json(table, rule, unmeasured));
        json_array_add_object_element(rules, entry);
    }
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "collective", row->collective);
    json_object_set_int_member(object, "element_bytes", row->element_bytes);
    if (row->ppn > 0) {
        json_object_set_int_member(object, "ppn", row->ppn);
        json_object_set_int_member(object, "min_nodes", table_row_nodes(row, row->min_ranks));
        json_object_set_int_member(object, "max_nodes", table_row_nodes(row, row->max_ranks));
    }
    json_object_set_int_member(object, "min_ranks", row->min_ranks);
    json_object_set_int_member(object, "max_ranks", row->max_ranks);
    json_object_set_array_member(object, "rules", rules);
    return object;
}

gboolean table_save(const Table *table, const char *path, GError **error)
{
    g_autoptr(JsonObject) document = json_document_new(FORMAT, FORMAT_VERSION);
    if (table->library)
        json_object_set_string_member(document, "library", table->library);
    json_object_set_boolean_member(document, "assume_commutative", table->assume_commutative);
    if (table->assume_uniform_types)
        json_object_set_boolean_member(document, "assume_uniform_types", TRUE);
    json_object_set_object_member(document, "source", json_object_ref(table->source));
    JsonArray *rows = json_array_new();
    for (guint i = 0; i < table->rows->len; i++)
        json_array_add_object_element(rows, row_to_json(table, table->rows->pdata[i]));
    json_object_set_array_member(document, "rows", rows);
    json_object_set_array_member(document, "timings", json_array_ref(table->timings));
    return json_write_file(path, document, error);
}

static gboolean given(JsonObject *object, const char *key)
{
    return json_object_has_member(object, key) && !json_object_get_null_member(object, key);
}

/* Names go into rules files, C source and commands, so they hold no blanks, quotes or controls. */
static const char *need_name(JsonObject *object, const char *key, GError **error)
{
    const char *name = json_need_string(object, key, error);
    gboolean plain = name && *name;
    for (const char *at = name; plain && *at; at++)
        plain = g_ascii_isalnum(*at) || strchr("_-.:=", *at);
    if (name && !plain)
        fail_input(error, "\"%s\" must be a name of letters, digits and _ - . : =", key);
    return plain ? name : NULL;
}

static gboolean read_optional_name(JsonObject *object, const char *key, char **name, GError **error)
{
    return !given(object, key) || (*name = g_strdup(need_name(object, key, error))) != NULL;
}

static gboolean read_evidence(JsonObject *object, TableRule *rule, GError **error)
{
    gint64 ranks = 0;
    gboolean ok = json_need_int(object, "ranks", 1, G_MAXINT, &ranks, error) &&
                  json_need_int(object, "bytes", 0, G_MAXINT64, &rule->bytes, error) &&
                  json_need_number(object, "time_us", 0, G_MAXDOUBLE, &rule->time_us, error) &&
                  read_optional_name(object, "runner_up", &rule->runner_up, error) &&
                  (!rule->runner_up || json_need_number(object, "runner_up_us", 0, G_MAXDOUBLE,
                                                        &rule->runner_up_us, error)) &&
                  json_need_boolean(object, "confirmed", &rule->confirmed, error) &&
                  (rule->engine = g_strdup(need_name(object, "engine", error)));
    rule->ranks = (int)ranks;
    return ok;
}

static gboolean read_ratio(JsonObject *object, const char *key, double *ratio, GError **error)
{
    return !given(object, key) || json_need_number(object, key, 0, G_MAXDOUBLE, ratio, error);
}

static gboolean read_rule(JsonObject *object, const Table *table, TableRow *row, GError **error)
{
    static const char *const keys[] = {
        "min_bytes",     "algorithm",  "ordered_algorithm", "evidence",
        "expected_gain", "worst_gain", "worst_slowdown",    NULL};
    gint64 min_bytes = 0;
    const char *algorithm = need_name(object, "algorithm", error);
    if (!algorithm || !json_need_int(object, "min_bytes", 0, G_MAXINT64, &min_bytes, error) ||
        !json_check_keys(object, keys, error))
        return FALSE;
    const TableRule *before = row->rules->len ? row->rules->pdata[row->rules->len - 1] : NULL;
    if (!before && min_bytes != 0)
        return fail_input(error, "the first rule of a row must have \"min_bytes\": 0");
    if (before && !table_rules_see_size(row->collective))
        return fail_input(error,
                          "a row for %s has only one rule: its ranks do not know each other's "
                          "sizes, and would choose different algorithms",
                          row->collective);
    if (before && min_bytes <= before->min_bytes)
        return fail_input(error,
                          "\"min_bytes\" must be above the previous rule's %" G_GINT64_FORMAT,
                          before->min_bytes);

    TableRule *rule = table_row_add_rule(row, min_bytes, algorithm);
    if (!read_optional_name(object, "ordered_algorithm", &rule->ordered_algorithm, error) ||
        !read_ratio(object, "expected_gain", &rule->expected_gain, error) ||
        !read_ratio(object, "worst_gain", &rule->worst_gain, error) ||
        !read_ratio(object, "worst_slowdown", &rule->worst_slowdown, error))
        return FALSE;
    if (!table->library && (strcmp(algorithm, TABLE_LIBRARY_DEFAULT) == 0 ||
                            g_strcmp0(rule->ordered_algorithm, TABLE_LIBRARY_DEFAULT) == 0))
        return fail_input(error, "\"" TABLE_LIBRARY_DEFAULT "\" needs the table's \"library\"");
    if (!given(object, "evidence"))
        return TRUE;
    JsonObject *evidence = json_need_object(object, "evidence", error);
    return evidence && read_evidence(evidence, rule, error);
}

static gboolean check_row_follows(const Table *table, const TableRow *row, GError **error)
{
    for (guint i = table->rows->len - 1; i-- > 0;) {
        const TableRow *before = table->rows->pdata[i];
        if (!before->ppn != !row->ppn)
            return fail_input(error, "either every row has a \"ppn\", or none");
        if (before->element_bytes == row->element_bytes && before->ppn == row->ppn &&
            strcmp(before->collective, row->collective) == 0)
            return row->min_ranks - 1 == before->max_ranks ||
                   fail_input(error,
                              "it starts at %d ranks, but the previous %s row ends at %d; rows "
                              "must rise without gaps or overlaps",
                              row->min_ranks, row->collective, before->max_ranks);
    }
    return TRUE;
}

/* One end of a row's range, from its ranks or else its nodes. A node counts from its first rank to
 * its last, which is `offset` ranks on. */
static gboolean read_end(JsonObject *object, const char *ranks_key, const char *nodes_key,
                         const TableRow *row, int offset, int *end, GError **error)
{
    gint64 nodes = 0, ranks = 0;
    if (given(object, nodes_key)) {
        if (!row->ppn)
            return fail_input(error, "\"%s\" needs the row's \"ppn\"", nodes_key);
        if (!json_need_int(object, nodes_key, 1, G_MAXINT / row->ppn, &nodes, error))
            return FALSE;
        ranks = (nodes - 1) * row->ppn + 1 + offset;
    }
    if ((!nodes || given(object, ranks_key)) &&
        !json_need_int(object, ranks_key, 1, G_MAXINT, &ranks, error))
        return FALSE;
    *end = (int)ranks;
    return !nodes || table_row_nodes(row, *end) == nodes ||
           fail_input(error, "\"%s\" and \"%s\" disagree: %d ranks occupy %d nodes", ranks_key,
                      nodes_key, *end, table_row_nodes(row, *end));
}

static gboolean read_range(JsonObject *object, TableRow *row, GError **error)
{
    gint64 ppn = 0;
    if (given(object, "ppn") && !json_need_int(object, "ppn", 1, G_MAXINT, &ppn, error))
        return FALSE;
    row->ppn = (int)ppn;
    return read_end(object, "min_ranks", "min_nodes", row, 0, &row->min_ranks, error) &&
           read_end(object, "max_ranks", "max_nodes", row, row->ppn - 1, &row->max_ranks, error) &&
           (row->min_ranks <= row->max_ranks ||
            fail_input(error, "\"max_ranks\" or \"max_nodes\" is below the row's start"));
}

static gboolean read_row(JsonObject *object, Table *table, GError **error)
{
    static const char *const keys[] = {"collective", "element_bytes", "ppn",
                                       "min_nodes",  "max_nodes",     "min_ranks",
                                       "max_ranks",  "rules",         NULL};
    gint64 element_bytes = 0;
    const char *collective = need_name(object, "collective", error);
    if (!collective ||
        !json_need_int(object, "element_bytes", 1, G_MAXINT, &element_bytes, error) ||
        !json_check_keys(object, keys, error))
        return FALSE;
    TableRow *row = table_add_row(table, collective, (int)element_bytes, 0, 0);
    if (!read_range(object, row, error))
        return FALSE;
    JsonArray *rules = json_need_objects(object, "rules", error);
    if (!rules || !check_row_follows(table, row, error))
        return FALSE;
    for (guint i = 0; i < json_array_get_length(rules); i++) {
        if (!read_rule(json_array_get_object_element(rules, i), table, row, error)) {
            g_prefix_error(error, "rule %u: ", i + 1);
            return FALSE;
        }
    }
    return row->rules->len > 0 || fail_input(error, "\"rules\" is empty");
}

static gboolean check_timing(JsonObject *timing, GError **error)
{
    gint64 whole = 0;
    double time_us = 0;
    return need_name(timing, "collective", error) && need_name(timing, "algorithm", error) &&
           need_name(timing, "engine", error) && need_name(timing, "type", error) &&
           json_need_int(timing, "ranks", 1, G_MAXINT, &whole, error) &&
           (!given(timing, "ppn") || json_need_int(timing, "ppn", 1, G_MAXINT, &whole, error)) &&
           json_need_int(timing, "count", 0, G_MAXINT64, &whole, error) &&
           json_need_int(timing, "bytes", 0, G_MAXINT64, &whole, error) &&
           json_need_number(timing, "time_us", 0, G_MAXDOUBLE, &time_us, error);
}

static gboolean read_timings(JsonObject *document, Table *table, GError **error)
{
    JsonArray *timings = json_need_objects(document, "timings", error);
    for (guint i = 0; timings && i < json_array_get_length(timings); i++) {
        JsonObject *timing = json_array_get_object_element(timings, i);
        if (!check_timing(timing, error)) {
            g_prefix_error(error, "timing %u: ", i + 1);
            return FALSE;
        }
        json_array_add_object_element(table->timings, json_object_ref(timing));
    }
    return timings != NULL;
}

static gboolean read_source(JsonObject *document, Table *table, GError **error)
{
    JsonObject *source = json_need_object(document, "source", error);
    if (source) {
        json_object_unref(table->source);
        table->source = json_object_ref(source);
    }
    return source != NULL;
}

/* Version 1 had one ppn for the whole table, among the settings of its source. */
static void spread_single_ppn(Table *table)
{
    JsonObject *settings = json_need_object(table->source, "settings", NULL);
    int ppn = settings ? json_member_count(settings, "ppn", 0) : 0;
    if (table_ppn(table) > 0 || ppn == 0)
        return;
    for (guint i = 0; i < table->rows->len; i++)
        ((TableRow *)table->rows->pdata[i])->ppn = ppn;
    for (guint i = 0; i < json_array_get_length(table->timings); i++) {
        JsonObject *timing = json_array_get_object_element(table->timings, i);
        gint64 ranks = json_object_get_int_member(timing, "ranks");
        json_object_set_int_member(timing, "nodes", (ranks - 1) / ppn + 1);
        json_object_set_int_member(timing, "ppn", ppn);
    }
}

static gboolean read_table(JsonNode *root, Table *table, GError **error)
{
    static const char *const keys[] = {"format",
                                       "format_version",
                                       "library",
                                       "assume_commutative",
                                       "assume_uniform_types",
                                       "source",
                                       "rows",
                                       "timings",
                                       NULL};
    JsonObject *document = json_document_open(root, FORMAT, FORMAT_VERSION, error);
    if (!document || !json_check_keys(document, keys, error) ||
        !read_optional_name(document, "library", &table->library, error) ||
        (given(document, "assume_commutative") &&
         !json_need_boolean(document, "assume_commutative", &table->assume_commutative, error)) ||
        (given(document, "assume_uniform_types") &&
         !json_need_boolean(document, "assume_uniform_types", &table->assume_uniform_types,
                            error)) ||
        (given(document, "source") && !read_source(document, table, error)) ||
        (given(document, "timings") && !read_timings(document, table, error)))
        return FALSE;
    JsonArray *rows = json_need_objects(document, "rows", error);
    for (guint i = 0; rows && i < json_array_get_length(rows); i++) {
        if (!read_row(json_array_get_object_element(rows, i), table, error)) {
            g_prefix_error(error, "row %u: ", i + 1);
            return FALSE;
        }
    }
    table->from_version_1 = json_object_get_int_member(document, "format_version") == 1;
    spread_single_ppn(table);
    table_index_measurements(table);
    return rows && (table->rows->len > 0 || fail_input(error, "\"rows\" is empty"));
}

Table *table_from_json(JsonNode *root, const char *path, GError **error)
{
    g_autoptr(Table) table = table_new();
    if (read_table(root, table, error))
        return g_steal_pointer(&table);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

Table *table_load(const char *path, GError **error)
{
    g_autoptr(JsonNode) root = json_read_file(path, error);
    return root ? table_from_json(root, path, error) : NULL;
}
