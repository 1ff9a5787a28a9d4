/* Where a table's rules reach beyond what it was tuned on. */
#include "models/support/json.h"
#include "models/support/json_members.h"
#include "models/support/units.h"
#include "models/table/table.h"

typedef struct {
    gint64 min_bytes, max_bytes;
} Sizes;

static char *key_of(const char *collective, gint64 element_bytes, const char *algorithm,
                    gint64 ranks, int ppn)
{
    return g_strdup_printf("%s %" G_GINT64_FORMAT " %s %" G_GINT64_FORMAT " %d", collective,
                           element_bytes, algorithm, ranks, ppn);
}

void table_index_measurements(Table *table)
{
    if (!json_object_has_member(table->source, "measured") ||
        json_array_get_length(table->timings) == 0)
        return;
    table->measured = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < json_array_get_length(table->timings); i++) {
        JsonObject *timing = json_array_get_object_element(table->timings, i);
        gint64 count = 0, bytes = 0;
        json_need_int(timing, "count", 0, G_MAXINT64, &count, NULL);
        json_need_int(timing, "bytes", 0, G_MAXINT64, &bytes, NULL);
        /* An empty call is filed under the element size 0. */
        char *key =
            key_of(json_object_get_string_member(timing, "collective"), count ? bytes / count : 0,
                   json_object_get_string_member(timing, "algorithm"),
                   json_member_count(timing, "ranks", 0), json_member_count(timing, "ppn", 0));
        const Sizes *before = g_hash_table_lookup(table->measured, key);
        Sizes sizes = {before ? MIN(before->min_bytes, bytes) : bytes,
                       before ? MAX(before->max_bytes, bytes) : bytes};
        g_hash_table_insert(table->measured, key, g_memdup2(&sizes, sizeof sizes));
    }
}

/* FALSE if the algorithm was not measured on so many ranks. */
static gboolean measured_sizes(const Table *table, const TableRow *row, const char *algorithm,
                               int ranks, Sizes *sizes)
{
    g_autofree char *key = key_of(row->collective, row->element_bytes, algorithm, ranks, row->ppn);
    g_autofree char *empty_key = key_of(row->collective, 0, algorithm, ranks, row->ppn);
    const Sizes *found = g_hash_table_lookup(table->measured, key);
    gboolean has_empty = g_hash_table_contains(table->measured, empty_key);
    *sizes = (Sizes){found && !has_empty ? found->min_bytes : 0, found ? found->max_bytes : 0};
    return found || has_empty;
}

static gboolean has_size(const TableRow *row)
{
    return !g_str_equal(row->collective, "barrier");
}

static gboolean outside(JsonObject *source, const char *min_key, const char *max_key, gint64 value)
{
    gint64 min = 0, max = 0;
    return json_need_int(source, min_key, 0, G_MAXINT64, &min, NULL) &&
           json_need_int(source, max_key, 0, G_MAXINT64, &max, NULL) &&
           (value < min || value > max);
}

gboolean table_extrapolates(const Table *table, const TableRow *row, const char *algorithm,
                            int ranks, int element_bytes, gint64 bytes)
{
    Sizes sizes;
    if (table->measured &&
        (!measured_sizes(table, row, algorithm, ranks, &sizes) ||
         (has_size(row) && (bytes < sizes.min_bytes || bytes > sizes.max_bytes))))
        return TRUE;
    return ranks < row->min_ranks || ranks > row->max_ranks ||
           row->element_bytes != element_bytes ||
           outside(table->source, "min_ranks", "max_ranks", ranks) ||
           outside(table->source, "min_nodes", "max_nodes", table_row_nodes(row, ranks)) ||
           (has_size(row) && outside(table->source, "min_bytes", "max_bytes", bytes));
}

static void append_limit(GString *text, const char *side, gint64 bytes)
{
    g_autofree char *size = units_format_size(bytes);
    g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", side, size);
}

char *table_rule_unmeasured(const Table *table, const TableRow *row, guint index)
{
    enum { WIDEST_ROW_SEARCHED = 1 << 16 };
    if (!table->measured)
        return NULL;
    const TableRule *rule = row->rules->pdata[index];
    const TableRule *next = index + 1 < row->rules->len ? row->rules->pdata[index + 1] : NULL;
    int width = row->max_ranks - row->min_ranks + 1, measured = 0;
    Sizes common = {0, G_MAXINT64}, sizes;
    for (int i = 0; i < MIN(width, WIDEST_ROW_SEARCHED); i++) {
        if (measured_sizes(table, row, rule->algorithm, row->min_ranks + i, &sizes)) {
            common = (Sizes){MAX(common.min_bytes, sizes.min_bytes),
                             MIN(common.max_bytes, sizes.max_bytes)};
            measured++;
        }
    }
    if (measured == 0)
        return g_strdup("at these ranks");
    g_autoptr(GString) text = g_string_new(NULL);
    if (has_size(row) && common.min_bytes > MAX(rule->min_bytes, row->element_bytes))
        append_limit(text, "below", common.min_bytes);
    if (has_size(row) && (!next || next->min_bytes - row->element_bytes > common.max_bytes))
        append_limit(text, "above", common.max_bytes);
    if (measured < width)
        g_string_append_printf(text, "%sat %d of these %d rank counts", text->len ? ", " : "",
                               width - measured, width);
    return text->len ? g_strdup(text->str) : NULL;
}

gboolean table_is_corrected(const Table *table)
{
    return json_object_has_member(table->source, "correction");
}

gboolean table_rule_is_measured(const TableRule *rule)
{
    return g_strcmp0(rule->engine, "measured") == 0;
}

char *table_unmeasured_note(const Table *table)
{
    guint beyond = 0, rules = 0;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        for (guint j = 0; j < row->rules->len; j++, rules++) {
            g_autofree char *unmeasured = table_rule_unmeasured(table, row, j);
            beyond += unmeasured != NULL;
        }
    }
    return beyond
               ? g_strdup_printf("%u of the table's %u rules are extrapolated: they reach beyond "
                                 "the sizes or ranks that were measured",
                                 beyond, rules)
               : NULL;
}
