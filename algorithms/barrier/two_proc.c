/* Two ranks signal each other.
 *
 * After:  Open MPI's coll/tuned, barrier 5.
 * Limits: exactly two ranks.
 * Cost:   one exchange.
 * Trace:  0-1
 */
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice, (void)call;
    coll_exchange_signals(ctx, ctx->rank ^ 1, ctx->rank ^ 1);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_exact(cost_message(p, 0));
}

const CollAlgorithm coll_barrier_two_proc = {
    .collective = COLL_BARRIER,
    .name = "two_proc",
    .summary = "one exchange between two ranks",
    .restrictions = COLL_NEEDS_TWO_RANKS,
    .cost_formula = "T(0)",
    .cost = cost,
    .run = run,
};
