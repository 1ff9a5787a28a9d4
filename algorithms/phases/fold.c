#include "algorithms/phases/fold.h"

#include "algorithms/phases/ordered_reduction.h"
#include "algorithms/phases/own_block.h"

const void *coll_fold_in(const CollContext *ctx, CollFold fold, const void *own, void *result,
                         int64_t count)
{
    int extras = coll_fold_extras_of(fold, ctx->rank);
    if (!coll_is_active(fold, ctx->rank))
        coll_send(ctx, own, count, coll_fold_proxy(fold, ctx->rank));
    if (extras == 0)
        return own;
    bool comes_last = fold.layout == COLL_FOLD_RUNS;
    CollOrderedReduction reduction =
        coll_ordered_begin(ctx, extras + 1, comes_last ? extras : 0, own, result, count);
    CollBatch receives = {0};
    for (int nth = 1; nth <= extras; nth++)
        coll_irecv(ctx, &receives,
                   coll_ordered_operand(ctx, &reduction, comes_last ? extras - nth : nth), count,
                   coll_fold_extra(fold, ctx->rank, nth));
    coll_wait(ctx, &receives);
    coll_ordered_finish(ctx, &reduction);
    return result;
}

void coll_unfold(const CollContext *ctx, CollFold fold, void *vector, int64_t count)
{
    if (!coll_is_active(fold, ctx->rank))
        coll_recv(ctx, vector, count, coll_fold_proxy(fold, ctx->rank));
    CollBatch sends = {0};
    for (int nth = 1, extras = coll_fold_extras_of(fold, ctx->rank); nth <= extras; nth++)
        coll_isend(ctx, &sends, vector, count, coll_fold_extra(fold, ctx->rank, nth));
    coll_wait(ctx, &sends);
}

void coll_fold_in_blocks(const CollContext *ctx, CollFold fold, const CollCall *call)
{
    if (!coll_is_active(fold, ctx->rank)) {
        coll_send(ctx, coll_own_block(ctx, call), call->count, coll_fold_proxy(fold, ctx->rank));
        return;
    }
    coll_place_own_block(ctx, call);
    CollBatch receives = {0};
    for (int nth = 1, extras = coll_fold_extras_of(fold, ctx->rank); nth <= extras; nth++) {
        int extra = coll_fold_extra(fold, ctx->rank, nth);
        coll_irecv(ctx, &receives, coll_at(ctx, call->recv, extra * call->count), call->count,
                   extra);
    }
    coll_wait(ctx, &receives);
}

bool coll_fold_in_blocking(const CollContext *ctx, CollFold fold, void *vector, void *inbuf,
                           int64_t count)
{
    if (!coll_is_active(fold, ctx->rank)) {
        coll_send(ctx, vector, count, coll_fold_proxy(fold, ctx->rank));
        return false;
    }
    for (int nth = 1, extras = coll_fold_extras_of(fold, ctx->rank); nth <= extras; nth++) {
        int extra = coll_fold_extra(fold, ctx->rank, nth);
        coll_recv(ctx, inbuf, count, extra);
        coll_reduce_in_order(ctx, vector, inbuf, count, extra < ctx->rank);
    }
    return true;
}

void coll_unfold_blocking(const CollContext *ctx, CollFold fold, void *vector, int64_t count)
{
    if (!coll_is_active(fold, ctx->rank))
        coll_recv(ctx, vector, count, coll_fold_proxy(fold, ctx->rank));
    for (int nth = 1, extras = coll_fold_extras_of(fold, ctx->rank); nth <= extras; nth++)
        coll_send(ctx, vector, count, coll_fold_extra(fold, ctx->rank, nth));
}

double cost_fold(const CollCostArgs *p, CollFold fold, double elements)
{
    return fold.extras > 0 ? cost_back_to_back(p, coll_fold_most_extras(fold), elements) : 0;
}
