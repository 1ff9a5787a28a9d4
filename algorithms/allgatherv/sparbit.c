/* Every block that is not empty goes down a binomial tree of its own, far hops first.
 *
 * After:  Open MPI 5.0's coll/tuned, allgatherv 6.
 * Limits: none.
 * Cost:   ceil(lg P) rounds, but P-1 messages.
 * Trace:  on 6 ranks, rank 5 gets   block 1 from rank 1;  3 from rank 3;  4, 2 and 0 from rank 4
 */
#include "algorithms/phases/sparbit.h"
#include "algorithms/base/sides.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_copy_own_block(ctx, call);
    coll_sparbit_allgather(ctx, call->recv, &call->received->blocks);
}

const CollAlgorithm coll_allgatherv_sparbit = {
    .collective = COLL_ALLGATHERV,
    .name = "sparbit",
    .summary = "a binomial tree for each block, at halving distances",
    .cost_formula = "C(n) + ceil(lg P) T(n) + (P - 1 - ceil(lg P)) g(n)",
    .cost = cost_sparbit_allgather,
    .run = run,
};
