/* The calls of a profile, gathered into few enough cells to simulate. */
#pragma once

#include "sim/case/case.h"

typedef struct {
    Case call;                   /* without an algorithm; at the mean size of the calls */
    gint64 min_bytes, max_bytes; /* of the calls */
    double calls;
    double measured_us; /* over the calls; NAN if the profile does not say */
} ProfileCell;

/* Sorts ProfileCells by collective, ppn, ranks, operation and size, and adds up those of one count.
 * A group with many counts keeps two cells in each doubling, and one for each power of two, where
 * libraries change their algorithm. One algorithm's time is close to linear within a cell, so the
 * mean size gives the sum. */
void profile_cells_merge(GArray *cells);

/* The end of the group that starts at `first`: cells that differ in their size alone. */
guint profile_cells_group_end(const GArray *cells, guint first);

/* Widens the sizes in a table's `source` to those of all the calls, which its cells stand for. The
 * preload hands on what lies outside. */
void profile_cells_cover(const GArray *cells, JsonObject *source);

/* "350 us", "1.25 s". */
char *profile_format_time(double time_us);

/* Adds the keys that say what the cell holds beyond its call. */
void profile_cell_describe(const ProfileCell *cell, JsonObject *row);
