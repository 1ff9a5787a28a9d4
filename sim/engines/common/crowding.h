/* The node model gives every rank a core, however few the host has. */
#pragma once

#include "algorithms/patterns/node_map.h"
#include "models/loggp/node.h"

/* A caveat if that flatters this job, or NULL. One core is what a file that does not say has. */
static inline const char *crowding_caveat(const NodeModel *node, const CollNodeMap *map)
{
    for (int i = 0; map && node_is_described(node) && node->cores > 1 && i < map->nodes; i++)
        if (map->first[i + 1] - map->first[i] > node->cores)
            return "a node has more ranks than cores, but each was timed with a core of its own";
    return NULL;
}
