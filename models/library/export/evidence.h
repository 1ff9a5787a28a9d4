/* The timings that a table keeps, arranged for choosing again among fewer algorithms. */
#pragma once

#include "models/table/table.h"

typedef struct {
    const char *algorithm; /* borrowed from the table, like `engine` */
    const char *engine;
    int ranks;
    gint64 bytes;
    double time_us;
} TableSample;

/* The samples of one engine at one rank count and size. */
typedef struct {
    const TableSample *samples;
    guint length;
} SampleGroup;

/* The Samples of a collective and element size. Timings that lack a key are left out. */
GArray *evidence_samples(const Table *table, const char *collective, int element_bytes);

/* The Points of the rank count that speaks best for `row`, by rising size, each from the most
 * trusted engine that timed it. They point into `samples`. */
GArray *evidence_points(const GArray *samples, const TableRow *row);

/* The same for every sampled rank count in the row, one after the other; or else for the nearest.
 */
GArray *evidence_points_throughout(const GArray *samples, const TableRow *row);

/* Whether point `index` lies within the sizes or, if none of its rank count does, next to them. */
gboolean evidence_speaks_for(const GArray *points, guint index, gint64 min_bytes, gint64 max_bytes);

/* Negative if `algorithm` was not timed there. */
double point_time(const SampleGroup *point, const char *algorithm);
