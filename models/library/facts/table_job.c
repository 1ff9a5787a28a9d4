/* A library that follows a decision table. */
#include "models/library/facts/algorithm.h"

static const char *ask_table(const LibraryCall *call, gconstpointer data)
{
    /* The steps of a two-level algorithm know no nodes, and follow the rules for one rank a node.
     */
    gboolean is_step = call->level != COMM_WHOLE;
    const TableRow *row = table_find_row_at(data, call->collective, call->ranks,
                                            is_step ? 1 : call->nodes.ppn, call->element_bytes);
    if (!row || row->rules->len == 0 || (is_step && row->ppn > 1))
        return NULL;
    const TableRule *rule = table_row_find_rule(row, call->count * call->element_bytes);
    return !call->commutative && rule->ordered_algorithm ? rule->ordered_algorithm
                                                         : rule->algorithm;
}

/* The radix of the table's knomial broadcasts, if they agree on one. */
static int table_bcast_radix(const Library *library, const Table *table)
{
    int radix = 0;
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        for (guint j = 0; g_str_equal(row->collective, "bcast") && j < row->rules->len; j++) {
            const char *spec = ((const TableRule *)row->rules->pdata[j])->algorithm;
            int value = (int)library_shared_value(library, "bcast", spec);
            if (radix && value && radix != value)
                return 0;
            radix = MAX(radix, value);
        }
    }
    return radix;
}

LibraryJob library_job_for_table(const Library *library, const Table *table)
{
    return (LibraryJob){library, ask_table, table, table_bcast_radix(library, table),
                        .ppn = MAX(table_ppn(table), 1)};
}
