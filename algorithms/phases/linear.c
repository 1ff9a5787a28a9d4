#include "algorithms/phases/linear.h"

void coll_linear_bcast(const CollContext *ctx, void *buffer, int64_t count, int root)
{
    if (ctx->rank != root) {
        coll_recv(ctx, buffer, count, root);
        return;
    }
    CollBatch sends = {0};
    for (int rank = 0; rank < ctx->size; rank++)
        if (rank != root)
            coll_isend(ctx, &sends, buffer, count, rank);
    coll_wait(ctx, &sends);
}

void coll_linear_reduce(const CollContext *ctx, const void *input, void *output, int64_t count,
                        int root)
{
    if (ctx->rank != root) {
        coll_send(ctx, input, count, root);
        return;
    }
    void *spare = input == output ? coll_scratch(ctx, count) : NULL;
    void *sum = spare ? spare : output;
    void *inbuf = coll_scratch(ctx, count);
    int last = ctx->size - 1;

    if (root == last)
        coll_copy(ctx, sum, input, count);
    else
        coll_recv(ctx, sum, count, last);
    for (int rank = last - 1; rank >= 0; rank--) {
        if (rank != root)
            coll_recv(ctx, inbuf, count, rank);
        coll_reduce(ctx, rank == root ? input : inbuf, sum, count);
    }
    coll_copy(ctx, output, sum, count);
    coll_scratch_free(ctx, inbuf);
    coll_scratch_free(ctx, spare);
}

void coll_linear_scatter(const CollContext *ctx, const void *input, const CollBlocks *blocks,
                         void *output, int root, int blocking_stride)
{
    if (ctx->rank != root) {
        int64_t count = coll_block(blocks, ctx->rank).count;
        if (count > 0)
            coll_recv(ctx, output, count, root);
        return;
    }
    CollBatch sends = {0};
    for (int rank = 0; rank < ctx->size; rank++) {
        CollRange block = coll_block(blocks, rank);
        const void *data = coll_at(ctx, input, block.start);
        if (block.count == 0 || (rank == root && output == MPI_IN_PLACE))
            continue;
        if (rank == root)
            coll_copy(ctx, output, data, block.count);
        else if (blocking_stride > 0 && rank % blocking_stride == 0)
            coll_send(ctx, data, block.count, rank);
        else
            coll_isend(ctx, &sends, data, block.count, rank);
    }
    coll_wait(ctx, &sends);
}

CollCost cost_linear_reduce(const CollCostArgs *p)
{
    double reduce = cost_reduce(p, p->count);
    return (CollCost){cost_back_to_back(p, p->ranks - 1, p->count) + (p->ranks - 1) * reduce,
                      p->ranks == 2};
}

CollCost cost_linear_gather(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_estimate(
        cost_longer(cost_copy(p, p->count), cost_back_to_back(p, p->ranks - 1, p->count)));
}

CollCost cost_linear_scatter(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_exact(cost_copy(p, p->count) + cost_fan_out(p, p->ranks - 1, p->count));
}
