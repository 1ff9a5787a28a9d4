#include "models/library/export/layout.h"

#include "models/support/json.h"
#include "models/support/json_members.h"

static void layout_free(gpointer data)
{
    Layout *layout = data;
    table_free(layout->tuned);
    table_free(layout->plan);
    g_free(layout);
}

const TableRow *plan_row_at(const Table *plan, const char *collective, int ranks)
{
    for (guint i = 0; i < plan->rows->len; i++) {
        const TableRow *row = plan->rows->pdata[i];
        if (row->min_ranks <= ranks && ranks <= row->max_ranks &&
            g_str_equal(row->collective, collective))
            return row;
    }
    return NULL;
}

char *layout_describe(const Layout *layout)
{
    if (layout->occupancy == OCCUPANCY_SINGLE_NODE)
        return g_strdup("a single node");
    return g_strdup_printf("%d rank%s a node", layout->ppn, layout->ppn == 1 ? "" : "s");
}

/* A table may have rows beyond what was tuned, so that its rules can run there. */
static void tuned_ranks(const Table *table, const TableRow *row, gint64 *low, gint64 *high)
{
    JsonObject *source = table->source;
    gint64 ppn = row->ppn;
    *low = MAX(json_member_count(source, "min_ranks", 1),
               (json_member_count(source, "min_nodes", 1) - 1) * ppn + 1);
    *high = MIN(json_member_count(source, "max_ranks", G_MAXINT),
                json_member_count(source, "max_nodes", G_MAXINT) * ppn);
}

static const TableRow *last_row_like(const Table *table, const TableRow *like)
{
    for (guint i = table->rows->len; i-- > 0;) {
        const TableRow *row = table->rows->pdata[i];
        if (g_str_equal(row->collective, like->collective) &&
            row->element_bytes == like->element_bytes)
            return row;
    }
    return NULL;
}

static void take_row(Layout *layout, const Table *table, const TableRow *row, gboolean extrapolate)
{
    gboolean single = layout->occupancy == OCCUPANCY_SINGLE_NODE;
    gint64 low = 1, high = G_MAXINT;
    if (single || !extrapolate)
        tuned_ranks(table, row, &low, &high);
    /* On a single node, each ppn speaks for the rank counts that no lower one holds. */
    const TableRow *before = single ? last_row_like(layout->tuned, row) : NULL;
    low = MAX(low, before ? before->max_ranks + (gint64)1 : single ? 2 : row->ppn + (gint64)1);
    low = MAX(low, row->min_ranks);
    high = MIN(high, single ? MIN(row->ppn, row->max_ranks) : row->max_ranks);
    if (low > high)
        return;
    TableRow *copy =
        table_add_row(layout->tuned, row->collective, row->element_bytes, (int)low, (int)high);
    copy->ppn = layout->ppn = row->ppn;
    for (guint i = 0; i < row->rules->len; i++) {
        const TableRule *rule = row_rule(row, i);
        table_row_add_rule(copy, rule->min_bytes, rule->algorithm)->ordered_algorithm =
            g_strdup(rule->ordered_algorithm);
    }
    layout->min_nodes = MIN(layout->min_nodes, table_row_nodes(copy, copy->min_ranks));
    layout->max_nodes = MAX(layout->max_nodes, table_row_nodes(copy, copy->max_ranks));
}

static void take_timings(Layout *layout, const Table *table)
{
    for (guint i = 0; i < json_array_get_length(table->timings); i++) {
        JsonObject *timing = json_array_get_object_element(table->timings, i);
        gint64 ppn = json_member_count(timing, "ppn", 1);
        gboolean single = json_member_count(timing, "ranks", 1) <= ppn;
        if (layout->occupancy == OCCUPANCY_SINGLE_NODE ? single : !single && ppn == layout->ppn)
            json_array_add_object_element(layout->tuned->timings, json_object_ref(timing));
    }
}

/* A `ppn` of 0 stands for a single node. */
static Layout *layout_new(const Table *table, const GArray *ppns, int ppn, gboolean extrapolate)
{
    Layout *layout = g_new(Layout, 1);
    *layout = (Layout){!ppn       ? OCCUPANCY_SINGLE_NODE
                       : ppn == 1 ? OCCUPANCY_ONE_RANK_EACH
                                  : OCCUPANCY_SHARED_NODES,
                       .min_nodes = G_MAXINT, .tuned = table_new()};
    for (guint at = 0; at < ppns->len; at++) {
        for (guint i = 0; i < table->rows->len; i++) {
            const TableRow *row = table->rows->pdata[i];
            if (row->ppn == g_array_index(ppns, int, at) && (!ppn || row->ppn == ppn))
                take_row(layout, table, row, extrapolate);
        }
    }
    take_timings(layout, table);
    return layout;
}

GPtrArray *layouts_of(const Table *table, const ExportOptions *options, Export *export)
{
    GPtrArray *layouts = g_ptr_array_new_with_free_func(layout_free);
    g_autoptr(GArray) ppns = table_ppns(table);
    for (guint at = 0; at <= ppns->len; at++) {
        int ppn = at < ppns->len ? g_array_index(ppns, int, at) : 0;
        Layout *layout = layout_new(table, ppns, ppn, options->extrapolate);
        if (layout->tuned->rows->len == 0) {
            layout_free(layout);
            continue;
        }
        ExportOptions own = *options;
        own.extrapolate &= ppn > 0;
        layout->plan = export_plan(table, layout->tuned, &own, export);
        g_ptr_array_add(layouts, layout);
    }
    return layouts;
}
