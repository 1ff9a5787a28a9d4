#include "algorithms/phases/all_pairs_v.h"

void coll_run_block_exchange(const CollContext *ctx, const CollChoice *choice, const CollCall *call,
                             CollBlockExchange exchange)
{
    if (call->sent) {
        coll_copy_own_block(ctx, call);
        exchange(ctx, choice, call);
        return;
    }
    CollSide packed = *call->received;
    packed.blocks.starts = NULL;
    void *outgoing = coll_scratch(ctx, packed.blocks.total);
    for (int peer = 0; peer < ctx->size; peer++) {
        CollRange block = coll_side_block(call->received, peer);
        if (peer != ctx->rank)
            coll_copy(ctx, coll_at(ctx, outgoing, coll_side_block(&packed, peer).start),
                      coll_at(ctx, call->recv, block.start), block.count);
    }
    CollCall separate = *call;
    separate.send = outgoing;
    separate.sent = &packed;
    exchange(ctx, choice, &separate);
    coll_scratch_free(ctx, outgoing);
}

void *coll_spare_block(const CollContext *ctx, const CollCall *call)
{
    return coll_scratch(ctx,
                        call->sent ? 0 : coll_longest_block(&call->received->blocks, ctx->size));
}

void coll_set_block_aside(const CollContext *ctx, const CollCall *call, void *spare, int peer)
{
    CollRange block = coll_side_block(call->received, peer);
    if (spare)
        coll_copy(ctx, spare, coll_at(ctx, call->recv, block.start), block.count);
}

void coll_shift_block(const CollContext *ctx, const CollCall *call, const void *outgoing, int to,
                      int from)
{
    CollBatch batch = {0};
    int64_t count = coll_side_block(call->received, to).count;
    coll_irecv_block(ctx, &batch, call, from);
    if (call->sent)
        coll_isend_block(ctx, &batch, call, to);
    else if (count > 0)
        coll_isend(ctx, &batch, outgoing, count, to);
    coll_wait(ctx, &batch);
}
