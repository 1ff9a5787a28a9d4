/* A reduce to rank 0 and a bcast from it, both along a double binary tree.
 *
 * After:  UCC's TL/UCP allreduce of this name. The trees are by Sanders, Speck and Träff.
 * Limits: a parent's operand goes before its children's, so the operation must commute.
 * Cost:   2 ceil(lg P) hops of two half vectors.
 * Trace:  on 6 ranks, the first half   0>1 2>1 4>5;  1>3 5>3;  3>0;  0>3;  3>1 3>5;  1>2 5>4
 */
#include "algorithms/phases/double_tree.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    coll_double_tree_reduce(ctx, coll_input(call), call->recv, call->count, 0);
    coll_double_tree_bcast(ctx, call->recv, call->count, 0);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_then(cost_double_tree_reduce(choice, p), cost_double_tree_bcast(choice, p));
}

const CollAlgorithm coll_allreduce_dbt = {
    .collective = COLL_ALLREDUCE,
    .name = "dbt",
    .summary = "each half up and down its own tree of a double binary tree",
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "2 ceil(lg P) (T(n/2) + g(n/2)) + (ceil(lg P) - 1) R(n)",
    .cost = cost,
    .run = run,
};
