/* The first Q ranks exchange signals at distances 1, 2, 4, ... Each rank above them reports to
 * the one Q below and is released by it; with no operands, nothing needs pairs of neighbours.
 *
 * After:  Open MPI's coll/tuned, barrier 3. The release is a synchronous send.
 * Limits: none.
 * Cost:   lg Q rounds, and two more unless P is Q.
 * Trace:  on 6 ranks   4>0 5>1;  0-1 2-3;  0-2 1-3;  0>4 1>5
 */
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice, (void)call;
    int active = coll_floor_power(ctx->size, 2), partner = ctx->rank ^ active;
    if (ctx->rank >= active) {
        coll_exchange_signals(ctx, partner, partner);
        return;
    }
    if (partner < ctx->size)
        coll_await_signal(ctx, partner);
    for (int distance = 1; distance < active; distance *= 2)
        coll_exchange_signals(ctx, ctx->rank ^ distance, ctx->rank ^ distance);
    if (partner < ctx->size)
        coll_signal_synchronously(ctx, partner);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    bool full = coll_is_power_of_two(p->ranks);
    return (CollCost){(coll_floor_log2(p->ranks) + (full ? 0 : 2)) * cost_message(p, 0), full};
}

const CollAlgorithm coll_barrier_recursive_doubling = {
    .collective = COLL_BARRIER,
    .name = "recursive_doubling",
    .summary = "exchange signals at doubling distances",
    .logarithmic = true,
    .cost_formula = "lg Q T(0) + [2 T(0)]",
    .cost = cost,
    .run = run,
};
