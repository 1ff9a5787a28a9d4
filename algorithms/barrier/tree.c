/* Reports go up a binomial tree to rank 0, and the release comes back down.
 *
 * After:  Open MPI's coll/tuned, barrier 6.
 * Limits: none.
 * Cost:   2 lg P hops, but only 2(P-1) messages in all.
 * Trace:  on 6 ranks   1>0 3>2 5>4;  2>0;  4>0;  0>4;  0>2 4>5;  0>1 2>3
 */
#include "algorithms/patterns/tree.h"
#include "algorithms/base/algorithm.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice, (void)call;
    CollTree tree = coll_tree_in_order_binomial(ctx->size);
    int parent = tree.parent(&tree, ctx->rank), children = coll_tree_children(&tree, ctx->rank);
    for (int i = 0; i < children; i++)
        coll_await_signal(ctx, tree.child(&tree, ctx->rank, i));
    if (parent != COLL_NO_RANK) {
        coll_signal(ctx, parent);
        coll_await_signal(ctx, parent);
    }
    for (int i = children - 1; i >= 0; i--)
        coll_signal(ctx, tree.child(&tree, ctx->rank, i));
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    bool full = coll_is_power_of_two(p->ranks);
    double one_way = coll_floor_log2(p->ranks) * cost_message(p, 0) + (full ? 0 : cost_gap(p, 0));
    return (CollCost){2 * one_way, full};
}

const CollAlgorithm coll_barrier_tree = {
    .collective = COLL_BARRIER,
    .name = "tree",
    .summary = "up a binomial tree and down again",
    .logarithmic = true,
    .cost_formula = "2 lg Q T(0) + [2 g(0)]",
    .cost = cost,
    .run = run,
};
