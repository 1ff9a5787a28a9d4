/* At each distance up to P/2, blocks first move down and then up. In place, only the block for the
 * rank above has to make way, so scratch for one block will do, and no rank is ever idle.
 *
 * After:  Open MPI's coll/base, which runs it for every alltoallv in place.
 * Limits: none.
 * Cost:   P-1 steps of one block, and in place a copy in every other one.
 * Trace:  on 5 ranks, rank 3 sends to 2, 4, 1, 0 while it receives from 4, 2, 0, 1.
 */
#include "algorithms/phases/all_pairs_v.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    void *spare = coll_spare_block(ctx, call);
    coll_copy_own_block(ctx, call);
    for (int distance = 1; distance <= ctx->size / 2; distance++) {
        int below = coll_neighbor(ctx, -distance), above = coll_neighbor(ctx, distance);
        CollRange down = coll_side_block(call->received, below);
        coll_set_block_aside(ctx, call, spare, above);
        if (below != above)
            coll_shift_block(ctx, call, coll_at(ctx, call->recv, down.start), below, above);
        coll_shift_block(ctx, call, spare, above, below);
    }
    coll_scratch_free(ctx, spare);
}

const CollAlgorithm coll_alltoallv_basic_inplace = {
    .collective = COLL_ALLTOALLV,
    .name = "basic_inplace",
    .summary = "shift down, then up, at each distance; in place, with scratch for one block",
    .cost_formula = "C(n) + (P-1) T(n)",
    .cost = cost_block_by_block,
    .run = run,
};
