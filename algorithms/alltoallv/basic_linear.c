/* Every rank posts all its receives, then all its sends, both in rank order, and waits once.
 *
 * After:  Open MPI's coll/tuned, alltoallv 1.
 * Limits: none. In place, the blocks are first copied to scratch.
 * Cost:   one round of P-1 messages from each rank, which all turn to rank 0 first.
 * Trace:  on 5 ranks, rank 3 receives from and sends to 0, 1, 2, 4.
 */
#include "algorithms/phases/all_pairs_v.h"

static void exchange(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBatch batch = {0};
    for (int from = 0; from < ctx->size; from++)
        if (from != ctx->rank)
            coll_irecv_block(ctx, &batch, call, from);
    for (int to = 0; to < ctx->size; to++)
        if (to != ctx->rank)
            coll_isend_block(ctx, &batch, call, to);
    coll_wait(ctx, &batch);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_run_block_exchange(ctx, choice, call, exchange);
}

const CollAlgorithm coll_alltoallv_basic_linear = {
    .collective = COLL_ALLTOALLV,
    .name = "basic_linear",
    .summary = "all receives and sends at once",
    .cost_formula = "C(n) + T(n) + (P-2) g(n)",
    .cost = cost_all_blocks_at_once,
    .run = run,
};
