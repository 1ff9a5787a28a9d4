#include "algorithms/phases/ring.h"

static inline CollRange slice_of(const CollBlocks *blocks, int index, int64_t slices, int64_t slice)
{
    CollRange block = coll_block(blocks, index);
    return slices == 1 ? block : coll_range_part(block, slices, slice);
}

void coll_ring_reduce_scatter(const CollContext *ctx, void *vector, const CollBlocks *blocks,
                              int own, int64_t slices)
{
    if (ctx->size == 1)
        return;
    int left = coll_neighbor(ctx, -1), right = coll_neighbor(ctx, 1);
    int64_t longest = coll_ceil_div(coll_longest_block(blocks, ctx->size), slices);
    void *inbuf[2] = {coll_scratch(ctx, longest), coll_scratch(ctx, ctx->size > 2 ? longest : 0)};
    CollBatch receives[2] = {{0}};

    for (int64_t slice = 0; slice < slices; slice++) {
        int index = coll_ring_step(own, -1, ctx->size);
        CollRange current = slice_of(blocks, index, slices, slice);
        for (int step = 0; step < ctx->size; step++) {
            bool last = step == ctx->size - 1;
            int slot = step & 1;
            index = coll_ring_step(index, -1, ctx->size);
            CollRange next = slice_of(blocks, index, slices, slice);
            void *sum = coll_at(ctx, vector, current.start);
            if (!last)
                coll_irecv(ctx, &receives[slot], inbuf[slot], next.count, left);
            if (step > 0) {
                coll_wait(ctx, &receives[!slot]);
                coll_reduce(ctx, inbuf[!slot], sum, current.count);
            }
            if (!last)
                coll_send(ctx, sum, current.count, right);
            current = next;
        }
    }
    coll_scratch_free(ctx, inbuf[0]);
    coll_scratch_free(ctx, inbuf[1]);
}

void coll_ring_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks, int own)
{
    int left = coll_neighbor(ctx, -1), right = coll_neighbor(ctx, 1);
    CollRange out = coll_block(blocks, own);
    for (int step = 1; step < ctx->size; step++) {
        CollRange in = coll_block(blocks, coll_ring_step(own, -step, ctx->size));
        coll_sendrecv(ctx, coll_at(ctx, vector, out.start), out.count, right,
                      coll_at(ctx, vector, in.start), in.count, left);
        out = in;
    }
}

void coll_ring_allgather_at_root(const CollContext *ctx, const void *vector,
                                 const CollBlocks *blocks)
{
    void *unwanted = coll_scratch(ctx, ctx->size > 1 ? coll_longest_block(blocks, ctx->size) : 0);
    CollRange out = coll_block(blocks, 0);
    for (int step = 1; step < ctx->size; step++) {
        CollRange in = coll_block(blocks, ctx->size - step);
        coll_sendrecv(ctx, coll_at(ctx, vector, out.start), out.count, coll_neighbor(ctx, 1),
                      unwanted, in.count, coll_neighbor(ctx, -1));
        out = in;
    }
    coll_scratch_free(ctx, unwanted);
}

void coll_ring_allreduce(const CollContext *ctx, const CollCall *call, int64_t slices)
{
    CollBlocks blocks = coll_blocks_balanced(call->count, ctx->size);
    int own = coll_neighbor(ctx, 1);
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_ring_reduce_scatter(ctx, call->recv, &blocks, own, slices);
    coll_ring_allgather(ctx, call->recv, &blocks, own);
}

CollCost cost_ring_allreduce(const CollCostArgs *p, int64_t slices)
{
    double block = (double)coll_ceil_div(p->count, p->ranks);
    double step = (double)slices * cost_message(p, block / (double)slices) + cost_reduce(p, block) +
                  cost_message(p, block);
    return (CollCost){cost_copy(p, p->count) + (p->ranks - 1) * step,
                      p->count % (p->ranks * slices) == 0};
}
