/* Pairs of ranks swap their blocks. Then each rank turns to its two neighbours alternately and
 * swaps the pair of blocks it got last, which halves the steps of a ring.
 *
 * After:  Open MPI's coll/tuned, allgather 5, which credits Chen and others.
 * Limits: an even number of ranks.
 * Cost:   P/2 steps, all but the first of two blocks.
 * Trace:  on 6 ranks   0-1 2-3 4-5;  1-2 3-4 5-0;  0-1 2-3 4-5
 */
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    int mate = ctx->rank ^ 1, pairs = ctx->size / 2, own_pair = ctx->rank / 2;
    coll_place_own_block(ctx, call);
    coll_swap_ranges(ctx, call->recv, coll_block(&blocks, ctx->rank), call->recv,
                     coll_block(&blocks, mate), mate);

    CollBlocks two_blocks = coll_blocks_equal(2 * call->count, pairs);
    CollRange out = coll_block(&two_blocks, own_pair);
    for (int step = 1; step < pairs; step++) {
        int64_t direction = step % 2 == ctx->rank % 2 ? 1 : -1;
        int64_t away = (step + 1) / 2;
        CollRange in = coll_block(&two_blocks, coll_ring_step(own_pair, direction * away, pairs));
        coll_swap_ranges(ctx, call->recv, out, call->recv, in, coll_neighbor(ctx, direction));
        out = in;
    }
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count;
    return cost_exact(cost_copy(p, n) + cost_message(p, n) +
                      (p->ranks / 2.0 - 1) * cost_message(p, 2 * n));
}

const CollAlgorithm coll_allgather_neighbor = {
    .collective = COLL_ALLGATHER,
    .name = "neighbor",
    .summary = "swap pairs of blocks with the two neighbours in turn",
    .restrictions = COLL_NEEDS_EVEN_RANKS,
    .cost_formula = "C(n) + T(n) + (P/2 - 1) T(2n)",
    .cost = cost,
    .run = run,
};
