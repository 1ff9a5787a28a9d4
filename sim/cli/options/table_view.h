/* A decision table's rules as rows of output, for `tune` and `select`. */
#pragma once

#include "models/table/table.h"

/* What table_view_describe() adds that belongs at the end of a CSV file. */
#define TABLE_VIEW_LATER_KEYS                                                                      \
    "min_nodes", "max_nodes", "expected_gain", "worst_gain", "worst_slowdown", "measured"

/* Adds the rule's range and its evidence to `object`. */
void table_view_describe(const Table *table, const TableRow *row, const TableRule *rule,
                         JsonObject *object);

/* Prints every rule, and notes on what the table gains and what was not confirmed. */
gboolean table_view_print(const Table *table, GError **error);
