/* The root receives the blocks one by one, in rank order.
 *
 * After:  Open MPI's coll/tuned, gather 1.
 * Limits: none.
 * Cost:   P-1 blocks through the root's link.
 * Trace:  on 5 ranks, root 2   0>2, 1>2, its own, 3>2, 4>2
 */
#include "algorithms/phases/linear.h"
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    if (ctx->rank != call->root) {
        coll_send(ctx, call->send, call->count, call->root);
        return;
    }
    for (int rank = 0; rank < ctx->size; rank++) {
        if (rank == call->root)
            coll_place_own_block(ctx, call);
        else
            coll_recv(ctx, coll_at(ctx, call->recv, rank * call->count), call->count, rank);
    }
}

const CollAlgorithm coll_gather_basic_linear = {
    .collective = COLL_GATHER,
    .name = "basic_linear",
    .summary = "the root receives from every rank in turn",
    .cost_formula = "max(C(n), T(n) + (P-2) g(n))",
    .cost = cost_linear_gather,
    .run = run,
};
