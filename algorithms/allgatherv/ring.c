/* Every rank passes the block it got last to the next rank, an empty one too.
 *
 * After:  Open MPI's coll/tuned, allgatherv 3.
 * Limits: none.
 * Cost:   P-1 steps, each as long as the largest block takes.
 * Trace:  on 5 ranks, rank 1 gets blocks 0, 4, 3, 2 from rank 0 and sends 1, 0, 4, 3 to rank 2.
 */
#include "algorithms/phases/ring.h"
#include "algorithms/base/sides.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_copy_own_block(ctx, call);
    coll_ring_allgather(ctx, call->recv, &call->received->blocks, ctx->rank);
}

const CollAlgorithm coll_allgatherv_ring = {
    .collective = COLL_ALLGATHERV,
    .name = "ring",
    .summary = "pass each block round a ring",
    .cost_formula = "C(n) + (P-1) T(n)",
    .cost = cost_block_by_block,
    .run = run,
};
