/* Groups of 1, 2, 4, ... ranks swap all the blocks they have, side by side in scratch.
 *
 * After:  MPICH's allgatherv of this name. The library runs it only on powers of two; on other
 *         numbers, ranks without a partner are served as in bcast's scatter_allgather.
 * Limits: none.
 * Cost:   lg P rounds that move P-1 blocks, the relays' hops, and a copy of all blocks.
 * Trace:  on 6 ranks   0-1 2-3 4-5;  0-2 1-3;  0-4 1-5;  relay 0>2 1>3
 */
#include "algorithms/phases/doubling.h"
#include "algorithms/phases/packed_blocks.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_packed_blocks(ctx, call);
    void *vector = coll_scratch(ctx, blocks.total);
    coll_pack_own_block(ctx, call, coll_at(ctx, vector, coll_block_start(&blocks, ctx->rank)));
    coll_doubling_allgather(ctx, vector, &blocks, false);
    coll_packed_vector_finish(ctx, call, vector);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int active = coll_floor_power(p->ranks, 2);
    double n = (double)p->count, time = cost_copy(p, (p->ranks + 1.0) * n) + cost_doubling(p, n);
    return active == p->ranks ? cost_exact(time)
                              : cost_estimate(time + cost_message(p, active * n));
}

const CollAlgorithm coll_allgatherv_recursive_doubling = {
    .collective = COLL_ALLGATHERV,
    .name = "recursive_doubling",
    .summary = "swap all held so far at doubling distances",
    .logarithmic = true,
    .cost_formula = "sum(i=0..lg Q-1) T(2^i n) + [g((P-Q) n) + T(Qn)] + C((P+1) n)",
    .cost = cost,
    .run = run,
};
