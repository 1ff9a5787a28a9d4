/* Which ranks share a node. Nodes are numbered in the order of their lowest ranks. */
#pragma once

#include <stdbool.h>

typedef struct {
    int nodes;
    int fewest, most; /* ranks in a node */
    bool consecutive; /* each node is one run of ranks */
    int *node_of;     /* by rank */
    int *local_index; /* by rank: its position among its node's members */
    int *first;       /* node n has members[first[n]] to members[first[n + 1] - 1] */
    int *members;     /* ranks, by node and then rising */
    int *leaders;     /* by node: its lowest rank */
} CollNodeMap;

/* Ranks with equal labels share a node; labels are not negative. NULL if memory runs out. */
CollNodeMap *coll_node_map_new(int ranks, const int *labels);
void coll_node_map_free(CollNodeMap *map);
