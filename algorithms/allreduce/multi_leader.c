/* The vector is cut into one part for each leader of a node. The node reduce-scatters the parts to
 * its leaders, each lane allreduces its part, and the node allgathers them by recursive doubling.
 * So all ranks share the arithmetic, and several drive the network.
 *
 * After:  Bayatpour et al., SC 2017; with all ranks leading, Traeff and Hunold, Cluster 2020.
 * Limits: a node's ranks need not be consecutive, so the operation must commute.
 * Cost:   a reduce-scatter and an allgather in a node, and an allreduce of n/L between nodes.
 * Trace:  on nodes {0 1} {2 3} {4 5}   halves 0-1 2-3 4-5;  {0 2 4} {1 3 5};  0-1 2-3 4-5
 */
#include <stdlib.h>

#include "algorithms/phases/doubling.h"
#include "algorithms/phases/lanes.h"

enum { LEADERS, REDUCE_SCATTER, ALLREDUCE };

static const CollParam reduce_scatter =
    COLL_NODE_STEP("reduce_scatter", COLL_REDUCE_SCATTER, "recursive_halving");
static const CollParam allreduce =
    COLL_LEADERS_STEP("allreduce", COLL_ALLREDUCE, "recursive_doubling");

/* A block for each rank of the node, which is empty unless it leads. */
static void cut_vector(const CollLanes *lanes, int node, int64_t *offsets)
{
    CollRange vector = {0, lanes->slots.call->count};
    offsets[0] = 0;
    for (int lane = 0; lane < lanes->slots.lanes; lane++) {
        CollRange group = coll_group_of(&lanes->slots, node, lane);
        CollRange part = coll_range_part(vector, lanes->slots.lanes, lane);
        for (int64_t member = 0; member < group.count; member++)
            offsets[group.start + member + 1] = part.start + part.count;
    }
}

static void run_on_parts(const CollLanes *lanes, const CollChoice *choice, const int64_t *offsets)
{
    const CollContext *node = &lanes->levels.node;
    const CollCall *call = lanes->slots.call;
    CollBlocks parts = coll_blocks_at(offsets, node->size);
    CollRange part = coll_block(&parts, node->rank);
    void *sum = coll_scratch(node, part.count);
    coll_run_on(node, choice->inner[REDUCE_SCATTER],
                &(CollCall){.send = coll_input(call), .recv = sum, .offsets = offsets});
    if (lanes->leads)
        coll_run_on(&lanes->across, choice->inner[ALLREDUCE],
                    &(CollCall){.send = sum,
                                .recv = coll_at(node, call->recv, part.start),
                                .count = part.count});
    coll_scratch_free(node, sum);
    coll_doubling_allgather(node, call->recv, &parts, false);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollLanes lanes;
    coll_lanes_init(&lanes, ctx, call, choice->values[LEADERS]);
    int64_t *offsets = malloc(((size_t)lanes.levels.node.size + 1) * sizeof(*offsets));
    if (offsets) {
        cut_vector(&lanes, coll_node_of(call, ctx->rank), offsets);
        run_on_parts(&lanes, choice, offsets);
    } else {
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
    }
    free(offsets);
    coll_lanes_clear(&lanes);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int ppn = cost_ppn(p), lanes = cost_lanes(p, choice->values[LEADERS]);
    return cost_estimate(
        cost_on_group(p, ppn, choice->inner[REDUCE_SCATTER], coll_ceil_div(p->count, ppn)) +
        cost_on_group(p, p->nodes, choice->inner[ALLREDUCE], coll_ceil_div(p->count, lanes)) +
        cost_halving(p, ppn, (double)p->count));
}

const CollAlgorithm coll_allreduce_multi_leader = {
    .collective = COLL_ALLREDUCE,
    .name = "multi_leader",
    .summary = "reduce-scatter in each node, an allreduce in each lane, allgather in each node",
    .params = {[LEADERS] = &coll_param_leaders,
               [REDUCE_SCATTER] = &reduce_scatter,
               [ALLREDUCE] = &allreduce},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "reduce_scatter(n/p) on p + allreduce(n/L) on N + sum(i=1..lg p) T(n/2^i)",
    .cost = cost,
    .run = run,
};
