/* Ranks at distances 1, 2, ... Q/2 halve the blocks between them. That keeps operands in order but
 * leaves each result with the rank whose bits are reversed. On a power of two the first copy
 * reorders the blocks to make up for it; otherwise one more swap delivers them.
 *
 * After:  Open MPI's coll/tuned, reduce_scatter_block 4, which credits J. L. Träff.
 * Limits: none. On a power of two, each rank makes P separate copies.
 * Cost:   recursive halving, and one block more unless P is Q.
 * Trace:  on 6 ranks   fold 0>1 2>3;  1-3 4-5;  1-4 3-5;  deliver 1>0, 4>2, 3-4
 */
#include "algorithms/phases/reduce_scatter.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    if (coll_is_power_of_two(ctx->size))
        coll_run_sorted_butterfly(ctx, call);
    else
        coll_run_butterfly(ctx, choice, call);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return coll_is_power_of_two(p->ranks) ? cost_recursive_halving(choice, p)
                                          : cost_butterfly(choice, p);
}

const CollAlgorithm coll_reduce_scatter_block_butterfly = {
    .collective = COLL_REDUCE_SCATTER_BLOCK,
    .name = "butterfly",
    .summary = "halve the blocks at doubling distances",
    .logarithmic = true,
    .cost_formula = "C(Pn + n) + sum(i=1..lg Q) T(Pn/2^i) + R(Pn - n) + [T(Pn) + R(Pn) + 2 T(n)]",
    .cost = cost,
    .run = run,
};
