/* The distances 0 to P-1 are taken in batches of `max_requests`. A rank posts a batch's receives
 * and sends, and waits for all of them before the next.
 *
 * After:  MPICH's alltoallv of this name.
 * Limits: none. In place, the blocks are first copied to scratch.
 * Cost:   one round for each batch.
 * Trace:  on 5 ranks, 3 requests, rank 3 receives from 4, 0 and sends to 2, 1;  then the rest.
 */
#include "algorithms/phases/all_pairs.h"
#include "algorithms/phases/all_pairs_v.h"

static void exchange(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t length = coll_scattered_batch(choice, ctx->size);
    for (int64_t start = 0; start < ctx->size; start += length) {
        int64_t first = coll_max(start, 1), end = coll_min(start + length, ctx->size);
        CollBatch batch = {0};
        for (int64_t distance = first; distance < end; distance++)
            coll_irecv_block(ctx, &batch, call, coll_neighbor(ctx, distance));
        for (int64_t distance = first; distance < end; distance++)
            coll_isend_block(ctx, &batch, call, coll_neighbor(ctx, -distance));
        coll_wait(ctx, &batch);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_run_block_exchange(ctx, choice, call, exchange);
}

const CollAlgorithm coll_alltoallv_scattered = {
    .collective = COLL_ALLTOALLV,
    .name = "scattered",
    .summary = "receives and sends in batches",
    .params = {&coll_param_scattered_batch},
    .cost_formula = "C(n) + B T(n) + (P-1-B) g(n), for B batches",
    .cost = cost_scattered,
    .run = run,
};
