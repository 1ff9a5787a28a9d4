/* Dissemination: each rank signals the one 1, 2, 4, ... above it round the ring, and so has heard
 * from twice as many after each round.
 *
 * After:  Open MPI's coll/tuned, barrier 4.
 * Limits: none.
 * Cost:   ceil(lg P) rounds at any P.
 * Trace:  on 5 ranks, rank 3 signals 4, 0, 2 and hears from 2, 1, 4.
 */
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice, (void)call;
    for (int64_t distance = 1; distance < ctx->size; distance *= 2)
        coll_exchange_signals(ctx, coll_neighbor(ctx, distance), coll_neighbor(ctx, -distance));
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_exact(coll_ceil_log2(p->ranks) * cost_message(p, 0));
}

const CollAlgorithm coll_barrier_bruck = {
    .collective = COLL_BARRIER,
    .name = "bruck",
    .summary = "signal round the ring at doubling distances",
    .logarithmic = true,
    .cost_formula = "ceil(lg P) T(0)",
    .cost = cost,
    .run = run,
};
