/* The root sorts the blocks by node unless they are already, and scatters them to the ranks that
 * have its index. Each of those scatters in its node.
 *
 * After:  Open MPI's coll/han, scatter intra, where coll/tuned picks both steps.
 * Limits: none. A smaller node receives as much as the largest.
 * Cost:   both inner algorithms.
 * Trace:  on nodes {0 1 2} {3 4 5}, root 4   4>1;  scatter from 1 and from 4
 */
#include "algorithms/phases/han.h"
#include "algorithms/phases/lanes.h"

enum { SCATTER, LOCAL };

static const CollParam scatter = COLL_LEADERS_STEP("scatter", COLL_SCATTER, "binomial");
static const CollParam local = COLL_NODE_STEP("local", COLL_SCATTER, "binomial");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, call->root);
    CollSlots slots = coll_slots(ctx, call, 1);
    int64_t of_node = slots.width * call->count;
    bool reorders = ctx->rank == call->root && !coll_slots_in_rank_order(&slots);
    void *own = coll_scratch(ctx, han.leads ? of_node : 0);
    void *all = coll_scratch(ctx, reorders ? slots.nodes * of_node : 0);

    if (reorders)
        coll_copy_to_slots(ctx, &slots, all, call->send, call->count);
    coll_han_between_nodes(
        &han, choice->inner[SCATTER],
        (CollCall){.send = reorders ? all : call->send, .recv = own, .count = of_node});
    coll_han_in_node(&han, choice->inner[LOCAL],
                     (CollCall){.send = own, .recv = call->recv, .count = call->count});

    coll_scratch_free(ctx, all);
    coll_scratch_free(ctx, own);
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(
        cost_on_group(p, p->nodes, choice->inner[SCATTER], cost_ppn(p) * p->count) +
        cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count));
}

const CollAlgorithm coll_scatter_han = {
    .collective = COLL_SCATTER,
    .name = "han",
    .summary = "scatter between the ranks with the root's index, then in each node",
    .params = {[SCATTER] = &scatter, [LOCAL] = &local},
    .logarithmic = true,
    .cost_formula = "scatter(pn) on N + local(n) on p",
    .cost = cost,
    .run = run,
};
