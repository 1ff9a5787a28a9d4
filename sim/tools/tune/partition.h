/* Cutting a map of losses into the fewest rules: numbers in, numbers out. */
#pragma once

#include <glib.h>

typedef enum { CUT_ALLOWED, CUT_REQUIRED, CUT_FORBIDDEN } Cut;

typedef struct {
    int grids, points, candidates;
    /* By grid, point and candidate: what naming it there loses. Infinite where that is forbidden.
     */
    double *loss;
    Cut *cuts;         /* by grid: whether a row may start with it */
    gboolean one_rule; /* a row may not change its choice with the size */
} LossMap;

static inline double *loss_at(const LossMap *map, int grid, int point)
{
    return map->loss + ((gsize)grid * map->points + point) * map->candidates;
}

/* The fewest rules whose summed loss is at most `allowance` above the least possible. Writes a
 * candidate for each grid and point to `chosen`, and flags each grid that starts a row. FALSE if
 * every choice is forbidden somewhere. */
gboolean partition_find(const LossMap *map, double allowance, int *chosen, gboolean *starts_row);
