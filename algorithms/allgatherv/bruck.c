/* A rank keeps the blocks side by side in scratch, in the order that starts with its own. In each
 * round it sends all it has to a rank below and appends what a rank above has.
 *
 * After:  MPICH's allgatherv brucks. Open MPI's coll/tuned, allgatherv 2, sends the same messages,
 *         but through indexed datatypes in place of the scratch.
 * Limits: none.
 * Cost:   ceil(lg P) rounds at any P, and a copy of all blocks.
 * Trace:  on 5 ranks, rank 1 holds   1;  1 2;  1 2 3 4;  1 2 3 4 0
 */
#include "algorithms/phases/packed_blocks.h"

/* The elements in `n_blocks` blocks from this rank's on, round the ring. */
static int64_t held_in(const CollContext *ctx, const CollBlocks *blocks, int64_t n_blocks)
{
    int64_t end = ctx->rank + n_blocks;
    return coll_block_span(blocks, ctx->rank, coll_min(end, ctx->size)).count +
           coll_block_start(blocks, coll_max(end - ctx->size, 0));
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_packed_blocks(ctx, call);
    void *held = coll_scratch(ctx, blocks.total);
    coll_pack_own_block(ctx, call, held);
    for (int64_t away = 1; away < ctx->size; away *= 2) {
        int64_t moved = coll_min(away, ctx->size - away), had = held_in(ctx, &blocks, away);
        coll_sendrecv(ctx, held, held_in(ctx, &blocks, moved), coll_neighbor(ctx, -away),
                      coll_at(ctx, held, had), held_in(ctx, &blocks, away + moved) - had,
                      coll_neighbor(ctx, away));
    }
    coll_unpack_blocks(ctx, call, held, ctx->rank, ctx->size);
    coll_unpack_blocks(ctx, call, coll_at(ctx, held, held_in(ctx, &blocks, ctx->size - ctx->rank)),
                       0, ctx->rank);
    coll_scratch_free(ctx, held);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double n = (double)p->count, time = cost_copy(p, (p->ranks + 1.0) * n);
    for (int64_t away = 1; away < p->ranks; away *= 2)
        time += cost_message(p, (double)coll_min(away, p->ranks - away) * n);
    return cost_exact(time);
}

const CollAlgorithm coll_allgatherv_bruck = {
    .collective = COLL_ALLGATHERV,
    .name = "bruck",
    .summary = "send all held so far at doubling distances",
    .logarithmic = true,
    .cost_formula = "sum(i=0..lg Q-1) T(2^i n) + [T((P-Q) n)] + C((P+1) n)",
    .cost = cost,
    .run = run,
};
