#include "models/table/table.h"

#include <math.h>
#include <string.h>

#include "models/table/agreement.h"

static void rule_free(gpointer data)
{
    TableRule *rule = data;
    g_free(rule->algorithm);
    g_free(rule->ordered_algorithm);
    g_free(rule->runner_up);
    g_free(rule->engine);
    g_free(rule);
}

static void row_free(gpointer data)
{
    TableRow *row = data;
    g_free(row->collective);
    g_ptr_array_unref(row->rules);
    g_free(row);
}

Table *table_new(void)
{
    Table *table = g_new0(Table, 1);
    table->source = json_object_new();
    table->rows = g_ptr_array_new_with_free_func(row_free);
    table->timings = json_array_new();
    return table;
}

void table_free(Table *table)
{
    if (!table)
        return;
    g_free(table->library);
    json_object_unref(table->source);
    g_ptr_array_unref(table->rows);
    json_array_unref(table->timings);
    g_clear_pointer(&table->measured, g_hash_table_unref);
    g_free(table);
}

TableRow *table_add_row(Table *table, const char *collective, int element_bytes, int min_ranks,
                        int max_ranks)
{
    TableRow *row = g_new(TableRow, 1);
    *row = (TableRow){.collective = g_strdup(collective),
                      .element_bytes = element_bytes,
                      .min_ranks = min_ranks,
                      .max_ranks = max_ranks,
                      .rules = g_ptr_array_new_with_free_func(rule_free)};
    g_ptr_array_add(table->rows, row);
    return row;
}

TableRule *table_row_add_rule(TableRow *row, gint64 min_bytes, const char *algorithm)
{
    TableRule *rule = g_new0(TableRule, 1);
    rule->min_bytes = min_bytes;
    rule->algorithm = g_strdup(algorithm);
    g_ptr_array_add(row->rules, rule);
    return rule;
}

static double size_ratio(int a, int b)
{
    return (double)MAX(a, b) / MIN(a, b);
}

/* A tie goes to the larger size: its rules then meet more elements than they were tuned on, never
 * fewer, and it is too few elements that make a library swap algorithms. */
static int nearest_element_bytes(const Table *table, const char *collective, int wanted)
{
    int nearest = 0;
    wanted = table_rows_see_type(collective) ? wanted : 1;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        if (strcmp(row->collective, collective) != 0)
            continue;
        double ratio = size_ratio(row->element_bytes, wanted);
        if (!nearest || ratio < size_ratio(nearest, wanted) ||
            (ratio == size_ratio(nearest, wanted) && row->element_bytes > nearest))
            nearest = row->element_bytes;
    }
    return nearest;
}

static gboolean is_for(const TableRow *row, const char *collective, int element_bytes)
{
    return row->element_bytes == element_bytes && strcmp(row->collective, collective) == 0;
}

/* Ranks that share one node lie alike at every ppn that holds them all. */
static double ppn_distance(const TableRow *row, int ranks, int ppn)
{
    if (ranks <= MIN(ppn, row->ppn) && row->min_ranks <= ranks && ranks <= row->max_ranks)
        return 0;
    return size_ratio(MAX(row->ppn, 1), CLAMP(ppn, 1, MAX(ranks, 1)));
}

/* A tie goes to the lower ppn. */
static int nearest_ppn(const Table *table, const char *collective, int element_bytes, int ranks,
                       int ppn)
{
    const TableRow *nearest = NULL;
    double least = INFINITY;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        if (!is_for(row, collective, element_bytes))
            continue;
        double distance = ppn_distance(row, ranks, ppn);
        if (!nearest || distance < least || (distance == least && row->ppn < nearest->ppn)) {
            nearest = row;
            least = distance;
        }
    }
    return nearest ? nearest->ppn : 0;
}

const TableRow *table_find_row_at(const Table *table, const char *collective, int ranks, int ppn,
                                  int element_bytes)
{
    element_bytes = nearest_element_bytes(table, collective, element_bytes);
    ppn = nearest_ppn(table, collective, element_bytes, ranks, ppn);
    const TableRow *found = NULL;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        if (is_for(row, collective, element_bytes) && row->ppn == ppn &&
            (!found || row->min_ranks <= ranks))
            found = row;
    }
    return found;
}

const TableRow *table_find_row(const Table *table, const char *collective, int ranks,
                               int element_bytes)
{
    return table_find_row_at(table, collective, ranks, 0, element_bytes);
}

int table_row_nodes(const TableRow *row, int ranks)
{
    return (ranks - 1) / MAX(row->ppn, 1) + 1;
}

const TableRule *table_row_find_rule(const TableRow *row, gint64 bytes)
{
    guint at = row->rules->len - 1;
    while (at > 0 && ((const TableRule *)row->rules->pdata[at])->min_bytes > bytes)
        at--;
    return row->rules->pdata[at];
}

double table_rule_margin(const TableRule *rule)
{
    return rule->time_us > 0 ? round(1e5 * (rule->runner_up_us / rule->time_us - 1)) / 1e3 + 0.0
                             : 0;
}
