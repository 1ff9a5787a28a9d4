/* A decision table as a running program needs it: the rules without their evidence, each algorithm
 * parsed. It reads what models/table writes, but with libc alone, for a compute node. */
#pragma once

#include "algorithms/catalog.h"
#include "algorithms/patterns/node_map.h"

typedef struct {
    int64_t min_bytes;
    CollChoice *choice[2]; /* by whether the operation commutes; NULL leaves it to the library */
    int index;             /* among all rules of the table */
} LiveRule;

typedef struct {
    CollCollective collective;
    int element_bytes, min_ranks, max_ranks;
    int ppn; /* 0 for any */
    int n_rules;
    LiveRule *rules;
} LiveRow;

typedef struct {
    int n_rows, n_rules;
    LiveRow *rows;
    int64_t min_ranks, max_ranks, min_bytes, max_bytes; /* that were tuned */
    enum { LIVE_BLOCK, LIVE_CYCLIC, LIVE_IRREGULAR } placement;
    uint64_t digest; /* of its text */
} LiveTable;

/* NULL, with the cause in `message`, for a bad table. */
LiveTable *live_table_parse(const char *text, char message[COLL_MESSAGE_SIZE]);
LiveTable *live_table_load(const char *path, char message[COLL_MESSAGE_SIZE]);
void live_table_free(LiveTable *table);

/* The rows that hold for one communicator; in live_rows.c. Those of collective c are rows[first[c]]
 * to rows[first[c + 1] - 1]. */
typedef struct {
    int first[COLL_N_COLLECTIVES + 1];
    const LiveRow **rows;
} LiveRows;

/* Finds those that were tuned for so many ranks, lying so on their nodes. Free `rows` afterwards.
 * False if memory runs out. */
bool live_rows_find(const LiveTable *table, int ranks, const CollNodeMap *map, LiveRows *found);

/* The row of the nearest element size; NULL if the collective has none. */
const LiveRow *live_rows_nearest(const LiveRows *rows, CollCollective collective,
                                 int64_t element_bytes);

/* NULL for a size that was not tuned. */
const LiveRule *live_row_rule(const LiveTable *table, const LiveRow *row, int64_t bytes);
