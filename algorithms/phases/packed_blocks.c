#include "algorithms/phases/packed_blocks.h"

void coll_pack_own_block(const CollContext *ctx, const CollCall *call, void *to)
{
    CollRange own = coll_side_block(call->received, ctx->rank);
    if (!call->sent) {
        coll_copy(ctx, to, coll_at(ctx, call->recv, own.start), own.count);
        return;
    }
    CollSide single = {call->received->type, call->received->extent, .count = own.count};
    coll_copy_own_block(
        ctx, &(CollCall){.send = call->send, .recv = to, .sent = call->sent, .received = &single});
}

void coll_unpack_blocks(const CollContext *ctx, const CollCall *call, const void *from, int first,
                        int end)
{
    const CollBlocks *blocks = &call->received->blocks;
    if (!blocks->starts) {
        CollRange all = coll_block_span(blocks, first, end);
        coll_copy(ctx, coll_at(ctx, call->recv, all.start), from, all.count);
        return;
    }
    for (int rank = first; rank < end; rank++) {
        CollRange block = coll_block(blocks, rank);
        coll_copy(ctx, coll_at(ctx, call->recv, block.start), from, block.count);
        from = coll_at(ctx, from, block.count);
    }
}

void *coll_packed_vector(const CollContext *ctx, const CollCall *call)
{
    const CollBlocks *blocks = &call->received->blocks;
    return blocks->starts ? coll_scratch(ctx, blocks->total) : call->recv;
}

void coll_packed_vector_finish(const CollContext *ctx, const CollCall *call, void *vector)
{
    if (vector == call->recv)
        return;
    coll_unpack_blocks(ctx, call, vector, 0, ctx->size);
    coll_scratch_free(ctx, vector);
}
