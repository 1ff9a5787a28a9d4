/* Each rank receives its prefix, adds its input to a copy and passes that on.
 *
 * After:  Open MPI's coll/tuned, exscan 1.
 * Limits: none.
 * Cost:   P-1 messages and P-2 reductions, one after the other.
 * Trace:  on 5 ranks   0>1, 1>2, 2>3, 3>4
 */
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    if (ctx->rank == 0) {
        coll_send(ctx, coll_input(call), call->count, 1);
    } else if (ctx->rank == ctx->size - 1) {
        coll_recv(ctx, call->recv, call->count, ctx->rank - 1);
    } else {
        void *onward = coll_scratch(ctx, call->count);
        coll_copy(ctx, onward, coll_input(call), call->count);
        coll_recv(ctx, call->recv, call->count, ctx->rank - 1);
        coll_reduce(ctx, call->recv, onward, call->count);
        coll_send(ctx, onward, call->count, ctx->rank + 1);
        coll_scratch_free(ctx, onward);
    }
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count;
    /* The copies hide behind the first message if they are done before it starts to arrive. */
    return (CollCost){(p->ranks - 1) * cost_message(p, n) + (p->ranks - 2) * cost_reduce(p, n),
                      p->ranks == 2 || cost_copy(p, n) == 0};
}

const CollAlgorithm coll_exscan_linear = {
    .collective = COLL_EXSCAN,
    .name = "linear",
    .summary = "pass the running result from rank to rank",
    .cost_formula = "(P-1) T(n) + (P-2) R(n)",
    .cost = cost,
    .run = run,
};
