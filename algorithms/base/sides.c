#include "algorithms/base/sides.h"

#include "algorithms/base/local.h"

static void post_block(const CollContext *ctx, CollBatch *batch, bool sending, const void *buffer,
                       const CollSide *side, int peer)
{
    CollRange block = coll_side_block(side, peer);
    if (block.count == 0)
        return;
    CollCallState state = *ctx->state;
    CollContext typed = *ctx;
    state.type = side->type;
    typed.extent = side->extent;
    typed.state = &state;
    if (sending)
        coll_isend(&typed, batch, coll_at(&typed, buffer, block.start), block.count, peer);
    else
        coll_irecv(&typed, batch, coll_at(&typed, buffer, block.start), block.count, peer);
    coll_keep_error(ctx, state.error);
}

void coll_isend_block(const CollContext *ctx, CollBatch *batch, const CollCall *call, int to)
{
    post_block(ctx, batch, true, call->send, call->sent, to);
}

void coll_irecv_block(const CollContext *ctx, CollBatch *batch, const CollCall *call, int from)
{
    post_block(ctx, batch, false, call->recv, call->received, from);
}

void coll_copy_own_block(const CollContext *ctx, const CollCall *call)
{
    if (!call->sent || !call->received)
        return;
    CollRange from = coll_side_block(call->sent, ctx->rank);
    CollRange to = coll_side_block(call->received, ctx->rank);
    if (call->sent->type == call->received->type && from.count == to.count) {
        coll_copy(ctx, coll_at(ctx, call->recv, to.start), coll_at(ctx, call->send, from.start),
                  from.count);
    } else if (from.count == 0 || to.count == 0) {
        coll_keep_error(ctx, from.count == to.count ? MPI_SUCCESS : MPI_ERR_COUNT);
    } else {
        CollBatch batch = {0};
        coll_irecv_block(ctx, &batch, call, ctx->rank);
        coll_isend_block(ctx, &batch, call, ctx->rank);
        coll_wait(ctx, &batch);
    }
}
