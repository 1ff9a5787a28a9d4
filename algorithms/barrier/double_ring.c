/* A token goes round the ring twice: once to see that all have come, and once to say so.
 *
 * After:  Open MPI's coll/tuned, barrier 2. The sends of the second turn are synchronous.
 * Limits: none.
 * Cost:   2P messages, one after the other.
 * Trace:  on 5 ranks   0>1>2>3>4>0>1>2>3>4>0
 */
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice, (void)call;
    int left = coll_neighbor(ctx, -1), right = coll_neighbor(ctx, 1);
    if (ctx->rank > 0)
        coll_await_signal(ctx, left);
    coll_signal(ctx, right);
    coll_await_signal(ctx, left);
    coll_signal_synchronously(ctx, right);
    if (ctx->rank == 0)
        coll_await_signal(ctx, left);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_estimate(2 * p->ranks * cost_message(p, 0));
}

const CollAlgorithm coll_barrier_double_ring = {
    .collective = COLL_BARRIER,
    .name = "double_ring",
    .summary = "a token goes round the ring twice",
    .logarithmic = true,
    .cost_formula = "2P T(0)",
    .cost = cost,
    .run = run,
};
