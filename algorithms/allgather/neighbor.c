/* Pairs of ranks swap their blocks. Then each rank turns to its two neighbours alternately and
 * swaps the pair of blocks it got last, which halves the steps of a ring.
 *
 * After:  Open MPI's coll/tuned, allgather 5, which credits Chen and others.
 * Limits: an even number of ranks.
 * Cost:   P/2 steps, all but the first of two blocks.
 * Trace:  on 6 ranks   0-1 2-3 4-5;  1-2 3-4 5-0;  0-1 2-3 4-5
 */
#include "algorithms/phases/neighbor.h"
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    coll_place_own_block(ctx, call);
    coll_neighbor_allgather(ctx, call->recv, &blocks);
}

const CollAlgorithm coll_allgather_neighbor = {
    .collective = COLL_ALLGATHER,
    .name = "neighbor",
    .summary = "swap pairs of blocks with the two neighbours in turn",
    .restrictions = COLL_NEEDS_EVEN_RANKS,
    .cost_formula = "C(n) + T(n) + (P/2 - 1) T(2n)",
    .cost = cost_neighbor_allgather,
    .run = run,
};
