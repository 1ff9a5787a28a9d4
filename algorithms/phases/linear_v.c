#include "algorithms/phases/linear_v.h"

#include "algorithms/phases/linear.h"

void coll_gatherv_at_root(const CollContext *ctx, const CollCall *call, bool at_once)
{
    CollBatch batch = {0};
    for (int rank = 0; rank < ctx->size; rank++) {
        if (rank == ctx->rank)
            coll_copy_own_block(ctx, call);
        else
            coll_irecv_block(ctx, &batch, call, rank);
        if (!at_once)
            coll_wait(ctx, &batch);
    }
    coll_wait(ctx, &batch);
}

void coll_gatherv_to_root(const CollContext *ctx, const CollCall *call)
{
    if (call->sent->count > 0)
        coll_send(ctx, call->send, call->sent->count, call->root);
}

void coll_linear_scatterv(const CollContext *ctx, const CollCall *call, int blocking_stride)
{
    if (ctx->rank == call->root) {
        coll_copy_own_block(ctx, call);
        coll_linear_scatter(ctx, call->send, &call->sent->blocks, MPI_IN_PLACE, call->root,
                            blocking_stride);
    } else if (call->received->count > 0) {
        coll_recv(ctx, call->recv, call->received->count, call->root);
    }
}
