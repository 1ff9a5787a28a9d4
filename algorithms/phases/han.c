#include "algorithms/phases/han.h"

#include <stdlib.h>

const CollParam coll_param_han_segment = {
    .name = "segment",
    .kind = COLL_PARAM_BYTES,
    .preset = "64K",
    .help = "bytes in each piece of the vector; 0 leaves it whole",
    .max = INT32_MAX,
};
const CollParam coll_param_ibcast =
    COLL_STEP_PARAM("ibcast", COLL_BCAST, "binomial", COLL_BETWEEN_NODES,
                    "the bcast between the nodes, which does not block");
const CollParam coll_param_ireduce =
    COLL_STEP_PARAM("ireduce", COLL_REDUCE, "rabenseifner", COLL_BETWEEN_NODES,
                    "the reduce between the nodes, which does not block");
const CollParam coll_param_tail_ireduce =
    COLL_TAIL_PARAM("ireduce", COLL_REDUCE, COLL_BETWEEN_NODES);

static int leader_in(const CollCall *call, int node, int root)
{
    return (int)coll_min(coll_rank_in_node(call, root), coll_node_size(call, node) - 1);
}

void coll_han_init(CollHan *han, const CollContext *ctx, const CollCall *call, int root)
{
    int nodes = coll_node_count(ctx, call), own = coll_node_of(call, ctx->rank);
    *han = (CollHan){.leader = leader_in(call, own, root), .root_node = coll_node_of(call, root)};
    coll_hierarchy_init(&han->levels, ctx, call);
    han->leads = han->levels.node.rank == han->leader;
    if (!han->leads || root == 0)
        return;
    han->lists = malloc(2 * (size_t)nodes * sizeof(int));
    if (!han->lists) {
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
        han->root_node = 0;
        return;
    }
    int *root_first = han->lists + nodes;
    for (int node = 0; node < nodes; node++)
        han->lists[node] = root_first[node] =
            coll_comm_rank(ctx, coll_node_member(call, node, leader_in(call, node, root)));
    root_first[0] = han->lists[han->root_node];
    root_first[han->root_node] = han->lists[0];
    han->levels.leaders = coll_subgroup(ctx, han->lists, nodes, own);
}

void coll_han_clear(CollHan *han)
{
    free(han->lists);
}

void coll_han_in_node(const CollHan *han, const CollChoice *choice, CollCall step)
{
    step.root = han->leader;
    coll_run_on(&han->levels.node, choice, &step);
}

void coll_han_between_nodes(const CollHan *han, const CollChoice *choice, CollCall step)
{
    step.root = han->root_node;
    if (han->leads)
        coll_run_on(&han->levels.leaders, choice, &step);
}

/* libnbc roots a tree by letting the root and rank 0 trade places, where coll/tuned rotates. */
void coll_han_start(const CollHan *han, CollSchedule *schedule, const CollChoice *choice,
                    CollCall step)
{
    if (!han->leads || step.count == 0)
        return;
    CollContext leaders = han->levels.leaders;
    step.root = han->root_node;
    if (choice->algorithm->tree && step.root > 0) {
        int rank = leaders.rank == step.root ? 0 : leaders.rank == 0 ? step.root : leaders.rank;
        leaders = coll_subgroup(&leaders, han->lists + leaders.size, leaders.size, rank);
        step.root = 0;
    }
    coll_start(&leaders, schedule, choice, &step);
}

void coll_han_reduce(const CollHan *han, const CollChoice *local, const CollChoice *between,
                     const void *input, void *result, int64_t count)
{
    const CollContext *node = &han->levels.node;
    bool is_root = han->leads && han->levels.leaders.rank == han->root_node;
    void *partial = coll_scratch(node, han->leads && !is_root ? count : 0);
    coll_han_in_node(han, local,
                     (CollCall){.send = input, .recv = is_root ? result : partial, .count = count});
    coll_han_between_nodes(han, between,
                           (CollCall){.send = is_root ? MPI_IN_PLACE : partial,
                                      .recv = is_root ? result : NULL,
                                      .count = count});
    coll_scratch_free(node, partial);
}
