/* The calls that compositions make within a node and among the nodes' leaders. The flat layer's
 * rules fire on them too, and were timed there as those for one rank a node. */
#pragma once

#include "models/library/export/layout.h"

/* All bounds are inclusive. */
typedef struct {
    const char *collective;
    LibraryLevel level;
    int min_ranks, max_ranks;
    gint64 min_bytes, max_bytes;
} StepRange;

/* The StepRanges that the table's collectives can reach at any of the layouts, by the library's
 * default or by a composition that some layout names. */
GArray *steps_reached(const Library *library, const GPtrArray *layouts);
