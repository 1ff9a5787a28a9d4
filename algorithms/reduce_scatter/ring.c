/* Each block goes once round the ring, gaining an operand at every rank, and ends at its owner.
 *
 * After:  Open MPI's coll/tuned, reduce_scatter 3.
 * Limits: each block starts at another rank, so the operation must commute.
 * Cost:   P-1 steps of one block.
 * Trace:  on 5 ranks, block 2 is reduced along 3>4>0>1>2.
 */
#include "algorithms/phases/ring.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    CollRange own = coll_block(&blocks, ctx->rank);
    void *vector = coll_scratch(ctx, blocks.total);
    coll_copy(ctx, vector, coll_input(call), blocks.total);
    coll_ring_reduce_scatter(ctx, vector, &blocks, ctx->rank, 1);
    coll_copy(ctx, call->recv, coll_at(ctx, vector, own.start), own.count);
    coll_scratch_free(ctx, vector);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count;
    return cost_exact(cost_copy(p, (p->ranks + 1.0) * n) +
                      (p->ranks - 1) * (cost_message(p, n) + cost_reduce(p, n)));
}

const CollAlgorithm coll_reduce_scatter_ring = {
    .collective = COLL_REDUCE_SCATTER,
    .name = "ring",
    .summary = "reduce each block on its way round a ring",
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .cost_formula = "C(Pn + n) + (P-1) (T(n) + R(n))",
    .cost = cost,
    .run = run,
};
