#include "models/library/export/exported_rules.h"

#include "models/library/export/layout.h"

struct ExportedRules {
    const Library *library;
    GPtrArray *parts;
};

ExportedRules *exported_rules_new(const Table *table)
{
    const Library *library = table->library ? library_find(table->library) : NULL;
    if (!library)
        return NULL;
    g_autoptr(Export) unheard = export_new();
    ExportedRules rules = {library,
                           export_parts(table, &(ExportOptions){.library = library}, unheard)};
    return g_memdup2(&rules, sizeof rules);
}

void exported_rules_free(ExportedRules *rules)
{
    g_ptr_array_unref(rules->parts);
    g_free(rules);
}

static gboolean serves(const FilePart *part, Occupancy occupancy, int nodes, int ppn)
{
    return part->occupancy == OCCUPANCY_ANY ||
           (part->occupancy == occupancy &&
            (part->max_ppn == 0 || (part->min_ppn <= ppn && ppn <= part->max_ppn &&
                                    part->min_nodes <= nodes && nodes <= part->max_nodes)));
}

static const char *rule_of(const Table *plan, const char *collective, int ranks, gint64 bytes)
{
    const TableRow *row = plan_row_at(plan, collective, ranks);
    return row ? table_row_find_rule(row, bytes)->algorithm : TABLE_LIBRARY_DEFAULT;
}

const char *exported_rules_find(const ExportedRules *rules, const char *collective, int ranks,
                                int ppn, gint64 bytes)
{
    Occupancy occupancy = ranks <= ppn ? OCCUPANCY_SINGLE_NODE
                          : ppn <= 1   ? OCCUPANCY_ONE_RANK_EACH
                                       : OCCUPANCY_SHARED_NODES;
    for (guint i = 0; i < rules->parts->len; i++) {
        const FilePart *part = rules->parts->pdata[i];
        if (!serves(part, occupancy, (ranks - 1) / MAX(ppn, 1) + 1, ppn))
            continue;
        const char *upper =
            part->upper && export_asks_upper_layer(rules->library, collective, occupancy)
                ? rule_of(part->upper, collective, ranks, bytes)
                : LIBRARY_FLAT;
        return g_str_equal(upper, LIBRARY_FLAT) ? rule_of(part->flat, collective, ranks, bytes)
                                                : upper;
    }
    return TABLE_LIBRARY_DEFAULT;
}
