#include "sim/decision/lookup.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/json.h"
#include "sim/case/blocks.h"
#include "sim/case/declaration.h"
#include "sim/decision/library_case.h"
#include "sim/support/note.h"

static gboolean is_loaded(const Table *table, const char *name)
{
    JsonArray *loaded = json_need_array(table->source, "loaded", NULL);
    g_autofree char *function = loaded_function_of(name);
    for (guint i = 0; loaded && i < json_array_get_length(loaded); i++) {
        JsonNode *node = json_array_get_element(loaded, i);
        const char *listed = JSON_NODE_HOLDS_VALUE(node) ? json_node_get_string(node) : NULL;
        if (g_strcmp0(listed, name) == 0 || g_strcmp0(listed, function) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Rewrites `*text` in its shortest form, which is what the libraries' data is keyed on. */
static gboolean check_algorithm(const Table *table, CollCollective collective, char **text,
                                GError **error)
{
    if (!*text || strcmp(*text, TABLE_LIBRARY_DEFAULT) == 0 || is_loaded(table, *text))
        return TRUE;
    const char *shortest = case_canonical_algorithm(collective, *text, error);
    if (!shortest)
        return FALSE;
    g_free(*text);
    *text = g_strdup(shortest);
    return TRUE;
}

static gboolean check_row(const Table *table, TableRow *row, GError **error)
{
    CollCollective collective = 0;
    if (!case_parse_collective(row->collective, &collective, error))
        return FALSE;
    if (strcmp(row->collective, coll_collectives[collective].name) != 0)
        return fail_input(error, "write \"%s\" as \"%s\"", row->collective,
                          coll_collectives[collective].name);
    for (guint i = 0; i < row->rules->len; i++) {
        TableRule *rule = row->rules->pdata[i];
        if (!check_algorithm(table, collective, &rule->algorithm, error) ||
            !check_algorithm(table, collective, &rule->ordered_algorithm, error)) {
            g_prefix_error(error, "rule %u: ", i + 1);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean check_names(Table *table, GError **error)
{
    if (table->library) {
        const Library *release = library_case_find(table->library, error);
        if (!release)
            return FALSE;
        g_free(table->library);
        table->library = g_strdup(release->name);
    }
    for (guint i = 0; i < table->rows->len; i++) {
        if (!check_row(table, table->rows->pdata[i], error)) {
            g_prefix_error(error, "row %u: ", i + 1);
            return FALSE;
        }
    }
    return TRUE;
}

Table *lookup_load(const char *path, GError **error)
{
    g_autoptr(Table) table = table_load(path, error);
    if (!table)
        return NULL;
    if (check_names(table, error))
        return g_steal_pointer(&table);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

static gboolean fail_missing(const Table *table, const char *collective, GError **error)
{
    g_autoptr(GString) present = g_string_new(NULL);
    for (int i = 0; i < COLL_N_COLLECTIVES; i++) {
        if (table_find_row(table, coll_collectives[i].name, 1, 1))
            g_string_append_printf(present, "%s%s", present->len ? ", " : "",
                                   coll_collectives[i].name);
    }
    return fail_input(error, "the table has no rules for %s, only for %s", collective,
                      present->str);
}

/* A version-1 table was tuned against the flat layer, and its export hands that the calls. */
static const Library *library_of(const Table *table)
{
    g_autofree char *flat_name = g_strconcat(table->library, "-flat", NULL);
    const Library *flat = table->from_version_1 ? library_find(flat_name) : NULL;
    return flat ? flat : library_find(table->library);
}

gboolean lookup_choose(const Table *table, const Setup *setup, const Case *call, Lookup *lookup,
                       GError **error)
{
    const char *collective = coll_collectives[call->collective].name;
    const TableRow *row = table_find_row_at(table, collective, call->ranks, call->mapping.ppn,
                                            case_types[call->type].size);
    if (!row)
        return fail_missing(table, collective, error);
    const TableRule *rule = table_row_find_rule(row, blocks_decisive_bytes(call));
    const char *named = call->op == CASE_OP_NONCOMMUTATIVE && rule->ordered_algorithm
                            ? rule->ordered_algorithm
                            : rule->algorithm;
    *lookup = (Lookup){row,
                       rule,
                       named,
                       g_intern_string(named),
                       is_loaded(table, named),
                       table_extrapolates(table, row, named, call->ranks,
                                          case_types[call->type].size, case_bytes(call))};
    if (table->library) {
        LibraryJob job = library_job_for_table(library_of(table), table);
        lookup->runs = library_case_resolve_on(setup, &job, call, named);
    }
    return TRUE;
}

void lookup_warn(const Table *table, const char *name, const GArray *cases, int ppn,
                 const char *placement)
{
    guint extrapolated = 0;
    const TableRow *borrowed = NULL;
    for (guint i = 0; i < cases->len; i++) {
        Case call = g_array_index(cases, Case, i);
        Lookup found;
        call.mapping.ppn = ppn;
        if (!lookup_choose(table, NULL, &call, &found, NULL))
            continue;
        extrapolated += found.extrapolated;
        if (ppn > 0 && table_nodes_differ(table, found.row, call.ranks, ppn, placement))
            borrowed = found.row;
    }
    g_autofree char *tuned = table_describe_nodes(table);
    g_autofree char *order = placement && ppn > 1 ? g_strdup_printf(" (%s)", placement) : NULL;
    if (borrowed)
        note(
            "warning: %s was tuned at %s but is used at %d%s. It takes the rules for %d, which may "
            "be much slower than the default; tune with this --ppn and --placement",
            name, tuned, ppn, order ? order : "", borrowed->ppn);
    if (extrapolated > 0)
        note("note: %u of %u cases lie outside the ranks, sizes or types that were tuned, and take "
             "the nearest rule",
             extrapolated, cases->len);
}
