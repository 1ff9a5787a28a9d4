#include "algorithms/phases/neighbor.h"

static CollRange blocks_of_pair(const CollBlocks *blocks, int64_t pair)
{
    return coll_block_span(blocks, 2 * pair, 2 * pair + 2);
}

void coll_neighbor_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks)
{
    int mate = ctx->rank ^ 1, pairs = ctx->size / 2, own_pair = ctx->rank / 2;
    coll_swap_ranges(ctx, vector, coll_block(blocks, ctx->rank), vector, coll_block(blocks, mate),
                     mate);

    CollRange out = blocks_of_pair(blocks, own_pair);
    for (int step = 1; step < pairs; step++) {
        int64_t direction = step % 2 == ctx->rank % 2 ? 1 : -1;
        int64_t away = (step + 1) / 2;
        CollRange in = blocks_of_pair(blocks, coll_ring_step(own_pair, direction * away, pairs));
        coll_swap_ranges(ctx, vector, out, vector, in, coll_neighbor(ctx, direction));
        out = in;
    }
}

CollCost cost_neighbor_allgather(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count;
    return cost_exact(cost_copy(p, n) + cost_message(p, n) +
                      (p->ranks / 2.0 - 1) * cost_message(p, 2 * n));
}
