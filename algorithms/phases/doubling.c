#include "algorithms/phases/doubling.h"

#include "algorithms/patterns/tree.h"

void coll_doubling_relay(const CollContext *ctx, int distance, void *data, int64_t count,
                         CollBatch *sends)
{
    int sources = coll_relay_sources(ctx->size, ctx->rank, distance);
    for (int hop = distance / 2; sources > 0 && hop > 0; hop /= 2) {
        if (!coll_relay_uses_hop(sources, ctx->rank, hop))
            continue;
        if (ctx->rank & hop)
            coll_recv(ctx, data, count, ctx->rank - hop);
        else if (sends)
            coll_isend(ctx, sends, data, count, ctx->rank + hop);
        else
            coll_send(ctx, data, count, ctx->rank + hop);
    }
}

/* What arrives goes to `landing`, which is laid out like `vector`. */
static void gather_by_doubling(const CollContext *ctx, void *vector, void *landing,
                               const CollBlocks *blocks, bool overlap)
{
    CollBatch relayed = {0};
    for (int round = 0; round < coll_ceil_log2(ctx->size); round++) {
        int distance = 1 << round, peer = ctx->rank ^ distance;
        CollRange ours = coll_group_blocks(blocks, ctx->size, ctx->rank, distance);
        CollRange theirs = coll_group_blocks(blocks, ctx->size, peer, distance);
        if (peer < ctx->size) {
            coll_swap_ranges(ctx, vector, ours, landing, theirs, peer);
            coll_wait(ctx, &relayed);
        }
        coll_doubling_relay(ctx, distance, coll_at(ctx, vector, theirs.start), theirs.count,
                            overlap ? &relayed : NULL);
    }
    coll_wait(ctx, &relayed);
}

void coll_doubling_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks,
                             bool overlap)
{
    gather_by_doubling(ctx, vector, vector, blocks, overlap);
}

void coll_doubling_allgather_at_root(const CollContext *ctx, const void *vector,
                                     const CollBlocks *blocks, bool overlap)
{
    void *unwanted = coll_scratch(ctx, ctx->size > 1 ? blocks->total : 0);
    gather_by_doubling(ctx, (void *)vector, unwanted, blocks, overlap);
    coll_scratch_free(ctx, unwanted);
}

CollRange coll_subtree_blocks(const CollContext *ctx, const CollBlocks *blocks, int rank)
{
    return coll_block_span(blocks, rank, coll_subtree_end(ctx->size, 2, rank));
}

void coll_scatter_from_parent(const CollContext *ctx, void *held, const CollBlocks *blocks)
{
    CollTree tree = coll_tree_in_order_binomial(ctx->size);
    int64_t count = coll_subtree_blocks(ctx, blocks, ctx->rank).count;
    if (ctx->rank > 0 && count > 0)
        coll_recv(ctx, held, count, tree.parent(&tree, ctx->rank));
}

void coll_scatter_to_children(const CollContext *ctx, const void *held, const CollBlocks *blocks)
{
    CollTree tree = coll_tree_in_order_binomial(ctx->size);
    int64_t first = coll_block_start(blocks, ctx->rank);
    for (int i = coll_tree_children(&tree, ctx->rank) - 1; i >= 0; i--) {
        int child = tree.child(&tree, ctx->rank, i);
        CollRange part = coll_subtree_blocks(ctx, blocks, child);
        if (part.count > 0)
            coll_send(ctx, coll_at(ctx, held, part.start - first), part.count, child);
    }
}

void coll_scatter_in_place(const CollContext *ctx, void *vector, const CollBlocks *blocks)
{
    void *held = coll_at(ctx, vector, coll_block_start(blocks, ctx->rank));
    coll_scatter_from_parent(ctx, held, blocks);
    coll_scatter_to_children(ctx, held, blocks);
}

double cost_doubling(const CollCostArgs *p, double block)
{
    int active = coll_floor_power(p->ranks, 2);
    double time = cost_halving(p, active, block * active);
    return active == p->ranks ? time : time + cost_gap(p, block * (p->ranks - active));
}
