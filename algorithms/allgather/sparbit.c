/* Every block goes down a binomial tree of its own, far hops first, so that the rounds with the
 * most data are between near ranks. Each block is a message, and none is ever moved locally.
 *
 * After:  Open MPI's coll/tuned, allgather 7.
 * Limits: none.
 * Cost:   ceil(lg P) rounds, but P-1 messages.
 * Trace:  on 6 ranks, rank 5 gets   block 1 from rank 1;  3 from rank 3;  4, 2 and 0 from rank 4
 */
#include "algorithms/phases/sparbit.h"
#include "algorithms/phases/own_block.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    coll_place_own_block(ctx, call);
    coll_sparbit_allgather(ctx, call->recv, &blocks);
}

const CollAlgorithm coll_allgather_sparbit = {
    .collective = COLL_ALLGATHER,
    .name = "sparbit",
    .summary = "a binomial tree for each block, at halving distances",
    .cost_formula = "C(n) + ceil(lg P) T(n) + (P - 1 - ceil(lg P)) g(n)",
    .cost = cost_sparbit_allgather,
    .run = run,
};
