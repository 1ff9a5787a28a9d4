/* Which rule of a table a call falls under. */
#include <stdlib.h>

#include "algorithms/patterns/arithmetic.h"
#include "sim/native/table/live_table.h"

static bool lies_as_tuned(const LiveTable *table, int ranks, const CollNodeMap *map)
{
    if (map->nodes == 1 || map->most == 1)
        return true;
    bool cyclic = true;
    for (int rank = 0; rank < ranks && cyclic; rank++)
        cyclic = map->node_of[rank] == rank % map->nodes;
    return table->placement == (map->consecutive ? LIVE_BLOCK
                                : cyclic         ? LIVE_CYCLIC
                                                 : LIVE_IRREGULAR);
}

/* Ranks that share one node lie alike at every ppn that holds them all. */
static bool holds(const LiveRow *row, int ranks, int ppn, bool as_tuned)
{
    return row->min_ranks <= ranks && ranks <= row->max_ranks &&
           (row->ppn == 0 || (as_tuned && coll_min(row->ppn, ranks) == ppn));
}

bool live_rows_find(const LiveTable *table, int ranks, const CollNodeMap *map, LiveRows *found)
{
    *found = (LiveRows){0};
    if (ranks < table->min_ranks || ranks > table->max_ranks)
        return true;
    bool as_tuned = lies_as_tuned(table, ranks, map);
    const LiveRow *end = table->rows + table->n_rows;
    int n = 0;
    for (const LiveRow *row = table->rows; row < end; row++)
        n += holds(row, ranks, map->most, as_tuned);
    found->rows = calloc((size_t)n + 1, sizeof(*found->rows));
    if (!found->rows)
        return false;
    n = 0;
    for (CollCollective collective = 0; collective < COLL_N_COLLECTIVES; collective++) {
        for (const LiveRow *row = table->rows; row < end; row++)
            if (row->collective == collective && holds(row, ranks, map->most, as_tuned))
                found->rows[n++] = row;
        found->first[collective + 1] = n;
    }
    return true;
}

static double size_ratio(const LiveRow *row, int64_t wanted)
{
    return (double)coll_max(row->element_bytes, wanted) /
           (double)coll_max(1, coll_min(row->element_bytes, wanted));
}

/* As in `select`, a tie goes to the larger element and then to the lower ppn. */
static bool is_nearer(const LiveRow *row, const LiveRow *other, int64_t wanted)
{
    if (row->element_bytes == other->element_bytes)
        return row->ppn < other->ppn;
    double ratio = size_ratio(row, wanted), others = size_ratio(other, wanted);
    return ratio < others || (ratio == others && row->element_bytes > other->element_bytes);
}

const LiveRow *live_rows_nearest(const LiveRows *rows, CollCollective collective,
                                 int64_t element_bytes)
{
    const LiveRow *nearest = NULL;
    for (int i = rows->first[collective]; i < rows->first[collective + 1]; i++)
        if (!nearest || is_nearer(rows->rows[i], nearest, element_bytes))
            nearest = rows->rows[i];
    return nearest;
}

const LiveRule *live_row_rule(const LiveTable *table, const LiveRow *row, int64_t bytes)
{
    if (coll_collectives[row->collective].has_data &&
        (bytes < table->min_bytes || bytes > table->max_bytes))
        return NULL;
    const LiveRule *rule = row->rules + row->n_rules - 1;
    while (rule->min_bytes > bytes)
        rule--;
    return rule;
}
