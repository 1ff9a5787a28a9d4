/* The two levels of a hierarchical algorithm: the ranks of a node, and the leaders of all nodes. A
 * node's leader is its lowest rank. Inner algorithms get no node map: their ranks differ. */
#pragma once

#include "algorithms/base/algorithm.h"

typedef struct {
    CollContext node;
    CollContext leaders; /* only for a rank that is 0 in `node` */
    int self;            /* the one member of `node` if there is no map */
} CollHierarchy;

static inline int coll_node_of(const CollCall *call, int rank)
{
    return call->node_map ? call->node_map->node_of[rank] : rank;
}

static inline int coll_rank_in_node(const CollCall *call, int rank)
{
    return call->node_map ? call->node_map->local_index[rank] : 0;
}

static inline int coll_node_count(const CollContext *ctx, const CollCall *call)
{
    return call->node_map ? call->node_map->nodes : ctx->size;
}

static inline int coll_node_size(const CollCall *call, int node)
{
    return call->node_map ? call->node_map->first[node + 1] - call->node_map->first[node] : 1;
}

/* The rank that is number `index` in `node`. */
static inline int coll_node_member(const CollCall *call, int node, int index)
{
    return call->node_map ? call->node_map->members[call->node_map->first[node] + index] : node;
}

/* `levels` must stay where it is. */
static inline void coll_hierarchy_init(CollHierarchy *levels, const CollContext *ctx,
                                       const CollCall *call)
{
    const CollNodeMap *map = call->node_map;
    if (!map) {
        levels->self = coll_comm_rank(ctx, ctx->rank);
        levels->node = coll_subgroup(ctx, &levels->self, 1, 0);
        levels->leaders = *ctx;
        return;
    }
    int node = map->node_of[ctx->rank], first = map->first[node];
    levels->node = coll_subgroup(ctx, map->members + first, map->first[node + 1] - first,
                                 map->local_index[ctx->rank]);
    levels->leaders = coll_subgroup(ctx, map->leaders, map->nodes, node);
}

/* The inner algorithm of the same collective that runs within each node. */
#define COLL_LOCAL_PARAM(collective, algorithm)                                                    \
    {                                                                                              \
        .name = "local", .kind = COLL_PARAM_ALGORITHM, .preset = (algorithm),                      \
        .help = "the algorithm within each node", .inner = (collective)                            \
    }

#define COLL_STEP_PARAM(key, collective, algorithm, where, text)                                   \
    {                                                                                              \
        .name = (key), .kind = COLL_PARAM_ALGORITHM, .preset = (algorithm), .help = (text),        \
        .inner = (collective), .scope = (where)                                                    \
    }
#define COLL_NODE_STEP(key, collective, algorithm)                                                 \
    COLL_STEP_PARAM(key, collective, algorithm, COLL_WITHIN_NODE, "the step within each node")
#define COLL_LEADERS_STEP(key, collective, algorithm)                                              \
    COLL_STEP_PARAM(key, collective, algorithm, COLL_BETWEEN_NODES, "the step between the nodes")
