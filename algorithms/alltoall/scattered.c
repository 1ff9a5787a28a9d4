/* The distances 0 to P-1 are taken in batches of `max_requests`. A rank posts a batch's receives
 * and sends, and waits for all of them before the next.
 *
 * After:  MPICH's alltoall of this name.
 * Limits: none. In place, the blocks are first copied to scratch.
 * Cost:   one round for each batch.
 * Trace:  on 5 ranks, 3 requests, rank 3 receives from 4, 0 and sends to 2, 1;  then the rest.
 */
#include "algorithms/phases/own_block.h"

enum { MAX_REQUESTS };

static const CollParam max_requests =
    COLL_NUMBER_PARAM("max_requests", 32, 0, "distances in a batch; 0 makes one batch of all");

static int64_t batch_length(const CollChoice *choice, int ranks)
{
    return choice->values[MAX_REQUESTS] > 0 ? choice->values[MAX_REQUESTS] : ranks;
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count, length = batch_length(choice, ctx->size);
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

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t length = batch_length(choice, p->ranks);
    double batches = (double)(coll_ceil_div(p->ranks, length) - (length == 1));
    return (CollCost){cost_copy(p, p->count) + batches * cost_message(p, p->count) +
                          (p->ranks - 1 - batches) * cost_gap(p, p->count),
                      p->ranks == 2 || length == 1};
}

const CollAlgorithm coll_alltoall_scattered = {
    .collective = COLL_ALLTOALL,
    .name = "scattered",
    .summary = "receives and sends in batches",
    .params = {[MAX_REQUESTS] = &max_requests},
    .cost_formula = "C(n) + B T(n) + (P-1-B) g(n), for B batches",
    .cost = cost,
    .run = run,
};
