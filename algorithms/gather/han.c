/* Each node gathers at its rank with the root's index, and those gather at the root, which then
 * puts the blocks in rank order unless they are already.
 *
 * After:  Open MPI's coll/han, gather simple, where coll/tuned picks both steps.
 * Limits: none. A smaller node sends as much as the largest.
 * Cost:   both inner algorithms.
 * Trace:  on nodes {0 1 2} {3 4 5}, root 4   gather at 1 and at 4;  1>4
 */
#include "algorithms/phases/han.h"
#include "algorithms/phases/lanes.h"
#include "algorithms/phases/own_block.h"

enum { LOCAL, GATHER };

static const CollParam local = COLL_NODE_STEP("local", COLL_GATHER, "binomial");
static const CollParam gather = COLL_LEADERS_STEP("gather", COLL_GATHER, "binomial");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, call->root);
    CollSlots slots = coll_slots(ctx, call, 1);
    int64_t of_node = slots.width * call->count;
    bool reorders = ctx->rank == call->root && !coll_slots_in_rank_order(&slots);
    void *own = coll_scratch(ctx, han.leads ? of_node : 0);
    void *all = coll_scratch(ctx, reorders ? slots.nodes * of_node : 0);

    coll_han_in_node(
        &han, choice->inner[LOCAL],
        (CollCall){.send = coll_own_block(ctx, call), .recv = own, .count = call->count});
    if (han.leads)
        coll_pad_slots(ctx, &slots, own, han.levels.node.size);
    coll_han_between_nodes(
        &han, choice->inner[GATHER],
        (CollCall){.send = own, .recv = reorders ? all : call->recv, .count = of_node});
    if (reorders)
        coll_copy_from_slots(ctx, &slots, call->recv, all, call->count);

    coll_scratch_free(ctx, all);
    coll_scratch_free(ctx, own);
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count) +
                         cost_on_group(p, p->nodes, choice->inner[GATHER], cost_ppn(p) * p->count));
}

const CollAlgorithm coll_gather_han = {
    .collective = COLL_GATHER,
    .name = "han",
    .summary = "gather in each node, then between the ranks with the root's index",
    .params = {[LOCAL] = &local, [GATHER] = &gather},
    .logarithmic = true,
    .cost_formula = "local(n) on p + gather(pn) on N",
    .cost = cost,
    .run = run,
};
