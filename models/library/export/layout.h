/* A table taken apart by how the ranks of a call lie on nodes. */
#pragma once

#include "models/library/export/writer.h"

typedef struct {
    Occupancy occupancy; /* never OCCUPANCY_ANY */
    int ppn;             /* for a single node, the most that was tuned */
    int min_nodes, max_nodes;
    Table *tuned; /* its rows within the tuned range, and their timings */
    Table *plan;  /* export_plan() of that */
} Layout;

/* One for each ppn on several nodes, rising, and one for a single node if any row holds there. */
GPtrArray *layouts_of(const Table *table, const ExportOptions *options, Export *export);

/* The row that holds at `ranks`, or NULL: unlike a table's, a plan's rows serve only their range.
 */
const TableRow *plan_row_at(const Table *plan, const char *collective, int ranks);

/* "8 ranks a node" */
char *layout_describe(const Layout *layout);
