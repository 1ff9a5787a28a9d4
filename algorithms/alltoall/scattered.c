/* The distances 0 to P-1 are taken in batches of `max_requests`. A rank posts a batch's receives
 * and sends, and waits for all of them before the next.
 *
 * After:  MPICH's alltoall of this name.
 * Limits: none. In place, the blocks are first copied to scratch.
 * Cost:   one round for each batch.
 * Trace:  on 5 ranks, 3 requests, rank 3 receives from 4, 0 and sends to 2, 1;  then the rest.
 */
#include "algorithms/phases/all_pairs.h"
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count, length = coll_scattered_batch(choice, ctx->size);
    const void *outgoing = coll_outgoing_blocks(ctx, call);
    coll_keep_own_block(ctx, call);
    for (int64_t start = 0; start < ctx->size; start += length) {
        int64_t first = coll_max(start, 1), end = coll_min(start + length, ctx->size);
        CollBatch batch = {0};
        for (int64_t distance = first; distance < end; distance++) {
            int from = coll_neighbor(ctx, distance);
            coll_irecv(ctx, &batch, coll_at(ctx, call->recv, from * count), count, from);
        }
        for (int64_t distance = first; distance < end; distance++) {
            int to = coll_neighbor(ctx, -distance);
            coll_isend(ctx, &batch, coll_at(ctx, outgoing, to * count), count, to);
        }
        coll_wait(ctx, &batch);
    }
    coll_outgoing_blocks_free(ctx, call, outgoing);
}

const CollAlgorithm coll_alltoall_scattered = {
    .collective = COLL_ALLTOALL,
    .name = "scattered",
    .summary = "receives and sends in batches",
    .params = {&coll_param_scattered_batch},
    .cost_formula = "C(n) + B T(n) + (P-1-B) g(n), for B batches",
    .cost = cost_scattered,
    .run = run,
};
