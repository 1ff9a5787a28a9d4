/* Pairs of ranks swap their blocks. Then each rank turns to its two neighbours alternately and
 * swaps the pair of blocks it got last.
 *
 * After:  Open MPI's coll/tuned, allgatherv 4.
 * Limits: an even number of ranks. Blocks that do not lie side by side go through scratch, where
 *         the library has indexed datatypes.
 * Cost:   P/2 steps, all but the first of two blocks.
 * Trace:  on 6 ranks   0-1 2-3 4-5;  1-2 3-4 5-0;  0-1 2-3 4-5
 */
#include "algorithms/phases/neighbor.h"
#include "algorithms/phases/packed_blocks.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_packed_blocks(ctx, call);
    void *vector = coll_packed_vector(ctx, call);
    coll_pack_own_block(ctx, call, coll_at(ctx, vector, coll_block_start(&blocks, ctx->rank)));
    coll_neighbor_allgather(ctx, vector, &blocks);
    coll_packed_vector_finish(ctx, call, vector);
}

const CollAlgorithm coll_allgatherv_neighbor = {
    .collective = COLL_ALLGATHERV,
    .name = "neighbor",
    .summary = "swap pairs of blocks with the two neighbours in turn",
    .restrictions = COLL_NEEDS_EVEN_RANKS,
    .cost_formula = "C(n) + T(n) + (P/2 - 1) T(2n)",
    .cost = cost_neighbor_allgather,
    .run = run,
};
