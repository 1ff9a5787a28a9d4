/* Groups of 1, 2, 4, ... ranks swap all the blocks they have.
 *
 * After:  Open MPI's coll/tuned, allgather 3. The library runs it only on powers of two; on other
 *         numbers, ranks without a partner are served as in bcast's scatter_allgather.
 * Limits: none.
 * Cost:   lg P rounds that move P-1 blocks, and the relays' hops.
 * Trace:  on 6 ranks   0-1 2-3 4-5;  0-2 1-3;  0-4 1-5;  relay 0>2 1>3
 */
#include "algorithms/phases/doubling.h"
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    coll_place_own_block(ctx, call);
    coll_doubling_allgather(ctx, call->recv, &blocks, false);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int active = coll_floor_power(p->ranks, 2);
    double n = (double)p->count, time = cost_copy(p, n) + cost_doubling(p, n);
    return active == p->ranks ? cost_exact(time)
                              : cost_estimate(time + cost_message(p, active * n));
}

const CollAlgorithm coll_allgather_recursive_doubling = {
    .collective = COLL_ALLGATHER,
    .name = "recursive_doubling",
    .summary = "swap all held so far at doubling distances",
    .logarithmic = true,
    .cost_formula = "C(n) + sum(i=0..lg Q-1) T(2^i n) + [g((P-Q) n) + T(Qn)]",
    .cost = cost,
    .run = run,
};
