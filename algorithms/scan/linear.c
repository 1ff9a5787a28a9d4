/* Each rank puts its predecessor's result in front of its input and passes that on.
 *
 * After:  Open MPI's coll/tuned, scan 1.
 * Limits: none.
 * Cost:   P-1 messages and reductions, one after the other.
 * Trace:  on 5 ranks   0>1, 1>2, 2>3, 3>4
 */
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    if (ctx->rank > 0) {
        void *before = coll_scratch(ctx, call->count);
        coll_recv(ctx, before, call->count, ctx->rank - 1);
        coll_reduce(ctx, before, call->recv, call->count);
        coll_scratch_free(ctx, before);
    }
    if (ctx->rank < ctx->size - 1)
        coll_send(ctx, call->recv, call->count, ctx->rank + 1);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count;
    return cost_exact(cost_copy(p, n) + (p->ranks - 1) * (cost_message(p, n) + cost_reduce(p, n)));
}

const CollAlgorithm coll_scan_linear = {
    .collective = COLL_SCAN,
    .name = "linear",
    .summary = "pass the running result from rank to rank",
    .cost_formula = "C(n) + (P-1) (T(n) + R(n))",
    .cost = cost,
    .run = run,
};
