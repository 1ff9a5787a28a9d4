/* A ring over blocks of ceil(n/P), so the last ones may be short or empty. On the way round to be
 * shared, a block moves in segments and an empty one not at all.
 *
 * After:  MPICH's allreduce ring, which is segment=32K.
 * Limits: each block starts at another rank, so the operation must commute.
 * Cost:   P-1 steps of one block, and P-1 of its segments in turn.
 * Trace:  on 5 ranks, block 2 is reduced along 3>4>0>1>2 and shared along 2>3>4>0>1.
 */
#include "algorithms/phases/shaped_tree.h"

enum { SEGMENT };

static void reduce_scatter(const CollContext *ctx, void *vector, const CollBlocks *blocks)
{
    void *inbuf = coll_scratch(ctx, blocks->length);
    for (int step = 1; step < ctx->size; step++) {
        CollRange out = coll_block(blocks, coll_neighbor(ctx, -step));
        CollRange in = coll_block(blocks, coll_neighbor(ctx, -step - 1));
        coll_sendrecv(ctx, coll_at(ctx, vector, out.start), out.count, coll_neighbor(ctx, 1), inbuf,
                      in.count, coll_neighbor(ctx, -1));
        coll_reduce(ctx, inbuf, coll_at(ctx, vector, in.start), in.count);
    }
    coll_scratch_free(ctx, inbuf);
}

/* The segments of P-1 blocks, from one block down round the ring. */
typedef struct {
    int block, blocks_left;
    int64_t done; /* of that block */
} Stream;

static CollRange take(const CollContext *ctx, const CollBlocks *blocks, int64_t length,
                      Stream *stream)
{
    if (stream->blocks_left == 0)
        return (CollRange){0, 0};
    CollRange block = coll_block(blocks, stream->block);
    CollRange piece = {block.start + stream->done, coll_min(length, block.count - stream->done)};
    stream->done += piece.count;
    if (stream->done == block.count)
        *stream =
            (Stream){coll_ring_step(stream->block, -1, ctx->size), stream->blocks_left - 1, 0};
    return piece;
}

static void allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks,
                      int64_t length)
{
    int left = coll_neighbor(ctx, -1), right = coll_neighbor(ctx, 1);
    Stream sent = {ctx->rank, ctx->size - 1, 0}, received = {left, ctx->size - 1, 0};
    while (sent.blocks_left > 0 || received.blocks_left > 0) {
        CollRange out = take(ctx, blocks, length, &sent), in = take(ctx, blocks, length, &received);
        CollBatch batch = {0};
        if (in.count > 0)
            coll_irecv(ctx, &batch, coll_at(ctx, vector, in.start), in.count, left);
        if (out.count > 0)
            coll_isend(ctx, &batch, coll_at(ctx, vector, out.start), out.count, right);
        coll_wait(ctx, &batch);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollBlocks blocks = coll_blocks_rounded_up(call->count, ctx->size);
    CollChunks chunks =
        coll_chunks(choice->values[SEGMENT], ctx->state->element_bytes, blocks.length);
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    reduce_scatter(ctx, call->recv, &blocks);
    allgather(ctx, call->recv, &blocks, chunks.length);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t block = coll_ceil_div(p->count, p->ranks);
    CollChunks chunks = coll_chunks(choice->values[SEGMENT], p->element_bytes, block);
    double step = cost_message(p, block) + cost_reduce(p, block) +
                  (double)(chunks.n - 1) * cost_message(p, chunks.length) +
                  cost_message(p, coll_chunk(chunks, 0).count);
    return (CollCost){cost_copy(p, p->count) + (p->ranks - 1) * step, p->count % p->ranks == 0};
}

const CollAlgorithm coll_allreduce_chunked_ring = {
    .collective = COLL_ALLREDUCE,
    .name = "chunked_ring",
    .summary = "reduce-scatter round a ring, then allgather in segments",
    .params = {[SEGMENT] = &coll_param_segment},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .cost_formula = "C(n) + (P-1) (T(n/P) + R(n/P) + n/(Ps) T(s))",
    .cost = cost,
    .run = run,
};
