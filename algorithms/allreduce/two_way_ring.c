/* Half of each block is reduced upwards round the ring and half downwards; then whole blocks are
 * shared upwards.
 *
 * After:  UCC's TL/UCP allreduce ring, which runs only if P divides the count.
 * Limits: each block starts at another rank, so the operation must commute.
 * Cost:   P-1 steps of two half blocks, and P-1 of one block.
 * Trace:  on 5 ranks, block 2 is reduced along 3>4>0>1>2 and 1>0>4>3>2, and shared along 2>3>4>0>1.
 */
#include "algorithms/phases/two_way_ring.h"
#include "algorithms/phases/ring.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_blocks_balanced(call->count, ctx->size);
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_two_way_reduce_scatter(ctx, call->recv, &blocks,
                                coll_at(ctx, call->recv, coll_block_start(&blocks, ctx->rank)),
                                true);
    coll_ring_allgather(ctx, call->recv, &blocks, ctx->rank);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double block = (double)coll_ceil_div(p->count, p->ranks);
    return cost_estimate(cost_copy(p, (double)p->count + block) + cost_two_way_steps(p, block) +
                         (p->ranks - 1) * cost_message(p, block));
}

const CollAlgorithm coll_allreduce_two_way_ring = {
    .collective = COLL_ALLREDUCE,
    .name = "two_way_ring",
    .summary = "reduce-scatter both ways round a ring, then allgather one way",
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .cost_formula = "C(n + n/P) + (P-1) (max(T(n/2P) + R(n/2P), 2 g(n/2P), R(n/P)) + T(n/P))",
    .cost = cost,
    .run = run,
};
