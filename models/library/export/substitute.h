/* Choosing again where a library cannot, or must not, run what a table names. */
#pragma once

#include "models/library/export/evidence.h"
#include "models/library/export/writer.h"

typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_INEXPRESSIBLE,
    OBSTACLE_FAILS,
    OBSTACLE_REORDERS,
    OBSTACLE_MIXED_TYPES,
    OBSTACLE_FAULT,
    OBSTACLE_SHARED_VALUE, /* its radix differs from the one that all rules share */
    N_OBSTACLES
} Obstacle;

/* One row of a table on its way to a library. */
typedef struct {
    const Library *library;
    gboolean tuned_for_it;
    Hazards assumed;
    int ppn;
    const TableRow *row; /* with the rank counts that are exported */
    const GArray *points;
    gint64 shared_value; /* of the parameter that has one value for all rules; 0 if unused */
    gboolean composes;   /* the upper layer has a file too, which can name its compositions */
} RowExport;

Obstacle substitute_obstacle(const RowExport *from, const char *algorithm);

/* Appends to `to` the rules that stand in for `rule`, which ends before `end_bytes`. Returns the
 * worst ratio of their time to the rule's, or 0 if no timing tells. */
double substitute_rule(const RowExport *from, const TableRule *rule, gint64 end_bytes,
                       TableRow *to);

/* The time of what the library runs by itself; negative if it was not timed. */
double substitute_default_time(const RowExport *from, const SampleGroup *point);

/* The algorithm that loses least over all sizes of the row. Borrowed. */
const char *substitute_for_all_sizes(const RowExport *from);

/* Appends a rule, unless it repeats the one before. */
void substitute_append(TableRow *to, gint64 min_bytes, const char *algorithm, const char *ordered);
