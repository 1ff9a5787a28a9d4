/* The root scatters blocks of ceil(n/P) down a binomial tree, and a ring gathers them everywhere.
 *
 * After:  Open MPI's coll/tuned, bcast 9.
 * Limits: none.
 * Cost:   lg P + P-1 steps that move about 2n.
 * Trace:  on 5 ranks   scatter 0>4, 0>2, 0>1 2>3;  then four times 0>1 1>2 2>3 3>4 4>0
 */
#include "algorithms/phases/doubling.h"
#include "algorithms/phases/ring.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollBlocks blocks = coll_blocks_rounded_up(call->count, ctx->size);
    coll_scatter_in_place(&rooted, call->recv, &blocks);
    if (rooted.rank == 0)
        coll_ring_allgather_at_root(&rooted, call->recv, &blocks);
    else
        coll_ring_allgather(&rooted, call->recv, &blocks, rooted.rank);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double block = (double)p->count / p->ranks;
    return (CollCost){cost_doubling(p, block) + (p->ranks - 1) * cost_message(p, block),
                      coll_is_power_of_two(p->ranks) && p->count % p->ranks == 0};
}

const CollAlgorithm coll_bcast_scatter_allgather_ring = {
    .collective = COLL_BCAST,
    .name = "scatter_allgather_ring",
    .summary = "binomial scatter, then allgather round a ring",
    .cost_formula = "sum(i=0..lg Q-1) T(2^i n/P) + [g(n - Qn/P)] + (P-1) T(n/P)",
    .cost = cost,
    .run = run,
};
