/* One block out and one in at a time, at distances 1 to P-1.
 *
 * After:  Open MPI's coll/tuned, alltoallv 2. Version 4.1 also sends the empty blocks.
 * Limits: none. In place, the blocks are first copied to scratch.
 * Cost:   P-1 steps of one block.
 * Trace:  on 5 ranks, rank 3 sends to 4, 0, 1, 2 while it receives from 2, 1, 0, 4.
 */
#include "algorithms/phases/all_pairs_v.h"

static void exchange(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    for (int step = 1; step < ctx->size; step++)
        coll_shift_block(ctx, call, NULL, coll_neighbor(ctx, step), coll_neighbor(ctx, -step));
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_run_block_exchange(ctx, choice, call, exchange);
}

const CollAlgorithm coll_alltoallv_pairwise = {
    .collective = COLL_ALLTOALLV,
    .name = "pairwise",
    .summary = "one exchange at a time, at every distance",
    .cost_formula = "C(n) + (P-1) T(n)",
    .cost = cost_block_by_block,
    .run = run,
};
