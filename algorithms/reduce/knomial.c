/* A k-nomial tree in which a rank receives from all its children at once and then reduces.
 *
 * After:  Open MPI 6.0's coll/tuned, reduce 8, which never segments.
 * Limits: operands meet out of rank order, so the operation must commute.
 * Cost:   log_k P hops; the root holds and reduces (k-1) log_k P vectors.
 * Trace:  on 7 ranks, radix 3   4>3 5>3 6>0 1>0 2>0;  3>0
 */
#include "algorithms/phases/tree.h"

enum { RADIX };

static void add_children(const CollContext *ctx, const CollTree *tree, void *sum, int64_t count)
{
    int children = coll_tree_children(tree, ctx->rank);
    void *inbuf = coll_scratch(ctx, children * count);
    CollBatch receives = {0};
    for (int i = 0; i < children; i++)
        coll_irecv(ctx, &receives, coll_at(ctx, inbuf, i * count), count,
                   tree->child(tree, ctx->rank, i));
    coll_wait(ctx, &receives);
    for (int i = 0; i < children; i++)
        coll_reduce(ctx, coll_at(ctx, inbuf, i * count), sum, count);
    coll_scratch_free(ctx, inbuf);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollTree tree = coll_tree_knomial(ctx->size, (int)choice->values[RADIX]);
    void *sum = coll_scratch(ctx, call->count);
    coll_copy(ctx, sum, coll_input(call), call->count);
    add_children(&rooted, &tree, sum, call->count);
    if (rooted.rank == 0)
        coll_copy(ctx, call->recv, sum, call->count);
    else
        coll_send(&rooted, sum, call->count, tree.parent(&tree, rooted.rank));
    coll_scratch_free(ctx, sum);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int radix = (int)choice->values[RADIX];
    CollTreeProfile tree = coll_profile_knomial(p->ranks, radix);
    /* Each hop up the slowest path reaches a rank with k-1 children more. */
    double reductions = tree.widest + (radix - 1.0) * tree.hops * (tree.hops - 1) / 2;
    double time = 2 * cost_copy(p, p->count) + tree.hops * cost_message(p, p->count) +
                  tree.siblings * cost_gap(p, p->count) + reductions * cost_reduce(p, p->count);
    return (CollCost){time, p->ranks == 2};
}

const CollAlgorithm coll_reduce_knomial = {
    .collective = COLL_REDUCE,
    .name = "knomial",
    .summary = "up a k-nomial tree, all children at once",
    .params = {[RADIX] = &coll_param_radix},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "2 C(n) + sum(i=1..log_k P) (T(n) + (k-2) g(n) + i (k-1) R(n))",
    .cost = cost,
    .run = run,
};
