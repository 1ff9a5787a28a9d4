/* Choosing through a decision table, for `select` and `--algorithm table:FILE`. */
#pragma once

#include "models/table/table.h"
#include "sim/case/setup.h"

/* table_load(), and then checks its library, collectives and algorithms against those that exist.
 */
Table *lookup_load(const char *path, GError **error);

typedef struct {
    const TableRow *row;
    const TableRule *rule;
    const char *named; /* the rule's algorithm for this operation; may be TABLE_LIBRARY_DEFAULT */
    /* Interned: what runs, after the table's library has had its say. NULL if collsim cannot tell,
     * or cannot simulate it. */
    const char *runs;
    gboolean loaded;       /* a function of the files that the table was tuned with */
    gboolean extrapolated; /* the call lies outside what was tuned or measured */
} Lookup;

/* Ignores the algorithm of `call`; its ppn of 0 stands for the table's lowest. Fails if the table
 * lacks its collective. `setup` may be NULL, and otherwise tells a hostfile's nodes. */
gboolean lookup_choose(const Table *table, const Setup *setup, const Case *call, Lookup *lookup,
                       GError **error);

/* Warns if the Cases lie on their nodes otherwise than the table's did, and notes how many lie
 * outside what was tuned. A `ppn` of 0 and a NULL `placement` stand for the table's own. */
void lookup_warn(const Table *table, const char *name, const GArray *cases, int ppn,
                 const char *placement);
