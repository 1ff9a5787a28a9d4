/* Two ranks swap their blocks, an empty one too, and only then copy their own.
 *
 * After:  Open MPI's coll/tuned, allgatherv 5.
 * Limits: exactly two ranks.
 * Cost:   one swap.
 * Trace:  0-1
 */
#include "algorithms/base/algorithm.h"
#include "algorithms/base/sides.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    int peer = ctx->rank ^ 1;
    CollRange own = coll_side_block(call->received, ctx->rank);
    CollRange other = coll_side_block(call->received, peer);
    CollBatch batch = {0};
    coll_irecv(ctx, &batch, coll_at(ctx, call->recv, other.start), other.count, peer);
    if (call->sent && own.count > 0)
        coll_isend_block(ctx, &batch, call, peer);
    else
        coll_isend(ctx, &batch, coll_at(ctx, call->recv, own.start), own.count, peer);
    coll_wait(ctx, &batch);
    coll_copy_own_block(ctx, call);
}

const CollAlgorithm coll_allgatherv_two_proc = {
    .collective = COLL_ALLGATHERV,
    .name = "two_proc",
    .summary = "one swap between two ranks",
    .restrictions = COLL_NEEDS_TWO_RANKS,
    .cost_formula = "T(n) + C(n)",
    .cost = cost_block_by_block,
    .run = run,
};
