/* Every rank swaps a block with each other one, in rank order. In place that takes scratch for one
 * block only, but the pairs wait for each other in a wave.
 *
 * After:  MPICH's alltoallv pairwise_sendrecv_replace, which runs only in place. There it also
 *         swaps the empty blocks, as the library does.
 * Limits: none.
 * Cost:   2P-3 steps of one block, and in place a copy in each.
 * Trace:  on 5 ranks   0-1;  0-2;  0-3 1-2;  0-4 1-3;  1-4 2-3;  2-4;  3-4
 */
#include "algorithms/phases/all_pairs.h"
#include "algorithms/phases/all_pairs_v.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    void *spare = coll_spare_block(ctx, call);
    coll_copy_own_block(ctx, call);
    for (int peer = 0; peer < ctx->size; peer++) {
        if (peer == ctx->rank)
            continue;
        coll_set_block_aside(ctx, call, spare, peer);
        if (!call->sent && coll_side_block(call->received, peer).count == 0)
            coll_sendrecv(ctx, call->recv, 0, peer, call->recv, 0, peer);
        else
            coll_shift_block(ctx, call, spare, peer, peer);
    }
    coll_scratch_free(ctx, spare);
}

const CollAlgorithm coll_alltoallv_sendrecv_replace = {
    .collective = COLL_ALLTOALLV,
    .name = "sendrecv_replace",
    .summary = "swap with each rank in turn; in place, with scratch for one block",
    .cost_formula = "C(n) + (2P-3) T(n)",
    .cost = cost_swaps_in_rank_order,
    .run = run,
};
