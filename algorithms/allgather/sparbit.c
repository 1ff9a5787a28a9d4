/* Every block goes down a binomial tree of its own, far hops first, so that the rounds with the
 * most data are between near ranks. Each block is a message, and none is ever moved locally.
 *
 * After:  Open MPI's coll/tuned, allgather 7.
 * Limits: none.
 * Cost:   ceil(lg P) rounds, but P-1 messages.
 * Trace:  on 6 ranks, rank 5 gets   block 1 from rank 1;  3 from rank 3;  4, 2 and 0 from rank 4
 */
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    int64_t count = call->count;
    coll_place_own_block(ctx, call);
    for (int64_t distance = coll_floor_power(ctx->size - 1, 2); distance > 0; distance /= 2) {
        CollBatch batch = {0};
        for (int64_t behind = distance; behind < ctx->size; behind += 2 * distance) {
            int out = coll_neighbor(ctx, distance - behind), in = coll_neighbor(ctx, -behind);
            coll_isend(ctx, &batch, coll_at(ctx, call->recv, out * count), count,
                       coll_neighbor(ctx, distance));
            coll_irecv(ctx, &batch, coll_at(ctx, call->recv, in * count), count,
                       coll_neighbor(ctx, -distance));
        }
        coll_wait(ctx, &batch);
    }
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int rounds = coll_ceil_log2(p->ranks);
    return (CollCost){cost_copy(p, p->count) + rounds * cost_message(p, p->count) +
                          (p->ranks - 1 - rounds) * cost_gap(p, p->count),
                      p->ranks - 1 == rounds};
}

const CollAlgorithm coll_allgather_sparbit = {
    .collective = COLL_ALLGATHER,
    .name = "sparbit",
    .summary = "a binomial tree for each block, at halving distances",
    .cost_formula = "C(n) + ceil(lg P) T(n) + (P - 1 - ceil(lg P)) g(n)",
    .cost = cost,
    .run = run,
};
