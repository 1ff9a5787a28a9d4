#include "algorithms/patterns/node_map.h"

#include <stdlib.h>

#include "algorithms/patterns/arithmetic.h"

static bool number_nodes(CollNodeMap *map, int ranks, const int *labels)
{
    int highest = 0;
    for (int rank = 0; rank < ranks; rank++)
        highest = labels[rank] > highest ? labels[rank] : highest;
    int *number_from_one = calloc((size_t)highest + 1, sizeof(int));
    if (!number_from_one)
        return false;
    for (int rank = 0; rank < ranks; rank++) {
        if (number_from_one[labels[rank]] == 0)
            number_from_one[labels[rank]] = ++map->nodes;
        map->node_of[rank] = number_from_one[labels[rank]] - 1;
    }
    free(number_from_one);
    return true;
}

static void list_members(CollNodeMap *map, int ranks)
{
    for (int rank = 0; rank < ranks; rank++)
        map->local_index[rank] = map->first[map->node_of[rank] + 1]++;
    for (int node = 0; node < map->nodes; node++)
        map->first[node + 1] += map->first[node];
    for (int rank = 0; rank < ranks; rank++)
        map->members[map->first[map->node_of[rank]] + map->local_index[rank]] = rank;
    for (int node = 0; node < map->nodes; node++)
        map->leaders[node] = map->members[map->first[node]];
}

static void summarize(CollNodeMap *map, int ranks)
{
    map->fewest = ranks;
    for (int node = 0; node < map->nodes; node++) {
        map->fewest = (int)coll_min(map->fewest, map->first[node + 1] - map->first[node]);
        map->most = (int)coll_max(map->most, map->first[node + 1] - map->first[node]);
    }
    map->consecutive = true;
    for (int rank = 0; rank < ranks; rank++)
        map->consecutive &= map->members[rank] == rank;
}

CollNodeMap *coll_node_map_new(int ranks, const int *labels)
{
    CollNodeMap *map = calloc(1, sizeof(*map) + (5 * (size_t)ranks + 1) * sizeof(int));
    if (!map)
        return NULL;
    map->node_of = (int *)(map + 1);
    map->local_index = map->node_of + ranks;
    map->members = map->local_index + ranks;
    map->leaders = map->members + ranks;
    map->first = map->leaders + ranks;
    if (!number_nodes(map, ranks, labels)) {
        free(map);
        return NULL;
    }
    list_members(map, ranks);
    summarize(map, ranks);
    return map;
}

void coll_node_map_free(CollNodeMap *map)
{
    free(map);
}
