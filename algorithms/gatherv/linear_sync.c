/* As linear_nb, with synchronous sends: no rank runs ahead and floods the root with the blocks of
 * later calls.
 *
 * After:  MPICH's gatherv linear up to 4.2, on 32 ranks or more.
 * Limits: none.
 * Cost:   a handshake, and P-1 blocks through the root's link.
 * Trace:  on 5 ranks, root 2   0>2 1>2 3>2 4>2, then one wait
 */
#include "algorithms/phases/linear.h"
#include "algorithms/phases/linear_v.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    if (ctx->rank == call->root)
        coll_gatherv_at_root(ctx, call, true);
    else
        coll_send_synchronously(ctx, call->send, call->sent->count, call->root);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_linear_gather(choice, p).time + cost_message(p, 0));
}

const CollAlgorithm coll_gatherv_linear_sync = {
    .collective = COLL_GATHERV,
    .name = "linear_sync",
    .summary = "the root receives at once from ranks that wait for it",
    .cost_formula = "max(C(n), T(n) + (P-2) g(n)) + T(0)",
    .cost = cost,
    .run = run,
};
