/* The ring, with blocks cut into segments, so that a large block is on several links at once.
 * An empty block takes a step but no message.
 *
 * After:  MPICH's allgatherv ring, which credits Träff and others.
 * Limits: none.
 * Cost:   a step for each segment of the other ranks' blocks.
 * Trace:  on 3 ranks, block 0 in two segments   0>1 1>2 2>0;  0>1 1>2 2>0;  0>1 1>2
 */
#include "algorithms/base/algorithm.h"
#include "algorithms/base/sides.h"

enum { SEGMENT };

static const CollParam segment_param = {.name = "segment",
                                        .kind = COLL_PARAM_BYTES,
                                        .preset = "32K",
                                        .help = "bytes in one message; 0 leaves blocks whole",
                                        .max = INT32_MAX};

/* The segments that cross one link: those of a rank's block, then of the block before, and on. */
typedef struct {
    int rank, blocks_left;
    int64_t done;
} Stream;

static CollRange next_segment(const CollContext *ctx, const CollBlocks *blocks, Stream *stream,
                              int64_t segment_bytes)
{
    if (stream->blocks_left == 0)
        return (CollRange){0, 0};
    CollRange block = coll_block(blocks, stream->rank);
    CollRange segment = {block.start + stream->done,
                         coll_segment(ctx, segment_bytes, block.count - stream->done)};
    stream->done += segment.count;
    if (stream->done == block.count)
        *stream = (Stream){coll_ring_step(stream->rank, -1, ctx->size), stream->blocks_left - 1, 0};
    return segment;
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    const CollBlocks *blocks = &call->received->blocks;
    int left = coll_neighbor(ctx, -1), right = coll_neighbor(ctx, 1);
    Stream outgoing = {ctx->rank, ctx->size - 1, 0}, incoming = {left, ctx->size - 1, 0};
    coll_copy_own_block(ctx, call);
    while (outgoing.blocks_left > 0 || incoming.blocks_left > 0) {
        CollRange out = next_segment(ctx, blocks, &outgoing, choice->values[SEGMENT]);
        CollRange in = next_segment(ctx, blocks, &incoming, choice->values[SEGMENT]);
        CollBatch batch = {0};
        if (in.count > 0)
            coll_irecv(ctx, &batch, coll_at(ctx, call->recv, in.start), in.count, left);
        if (out.count > 0)
            coll_isend(ctx, &batch, coll_at(ctx, call->recv, out.start), out.count, right);
        coll_wait(ctx, &batch);
    }
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t segment = coll_segment_length(choice->values[SEGMENT], p->element_bytes, p->count);
    int64_t whole = p->count / segment, rest = p->count % segment;
    double block = (double)whole * cost_message(p, segment) + (rest ? cost_message(p, rest) : 0);
    return cost_exact(cost_copy(p, p->count) + (p->ranks - 1) * block);
}

const CollAlgorithm coll_allgatherv_pipelined_ring = {
    .collective = COLL_ALLGATHERV,
    .name = "pipelined_ring",
    .summary = "pass the blocks round a ring in segments",
    .params = {[SEGMENT] = &segment_param},
    .cost_formula = "C(n) + (P-1) S T(s)",
    .cost = cost,
    .run = run,
};
