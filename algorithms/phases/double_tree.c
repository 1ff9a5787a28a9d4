#include "algorithms/phases/double_tree.h"

#include "algorithms/patterns/double_tree.h"
#include "algorithms/phases/ordered_reduction.h"

static CollRange half_of(int64_t count, int tree)
{
    return coll_range_part((CollRange){0, count}, 2, tree);
}

static void send_half(const CollContext *ctx, CollBatch *sends, const void *vector, CollRange half,
                      int to)
{
    coll_isend(ctx, sends, coll_at(ctx, vector, half.start), half.count, to);
}

static void receive_half(const CollContext *ctx, CollBatch *receives, void *vector, CollRange half,
                         int from)
{
    coll_irecv(ctx, receives, coll_at(ctx, vector, half.start), half.count, from);
}

void coll_double_tree_bcast(const CollContext *ctx, void *vector, int64_t count, int root)
{
    CollTreeLinks links[2] = {coll_double_tree_links(ctx->size, 0, ctx->rank),
                              coll_double_tree_links(ctx->size, 1, ctx->rank)};
    CollBatch sends = {0}, receives[2] = {{0}};
    /* The root may also be a top's parent in the other tree, so both ends put the tops first. */
    for (int tree = 0; tree < 2; tree++) {
        if (ctx->rank == root && links[tree].top != root)
            send_half(ctx, &sends, vector, half_of(count, tree), links[tree].top);
        else if (ctx->rank != root && links[tree].top == ctx->rank)
            receive_half(ctx, &receives[tree], vector, half_of(count, tree), root);
    }
    for (int tree = 0; tree < 2; tree++)
        if (ctx->rank != root && links[tree].top != ctx->rank)
            receive_half(ctx, &receives[tree], vector, half_of(count, tree), links[tree].parent);

    for (int tree = 0; tree < 2; tree++) {
        coll_wait(ctx, &receives[tree]);
        for (int i = 0; i < links[tree].n_children; i++)
            if (links[tree].children[i] != root)
                send_half(ctx, &sends, vector, half_of(count, tree), links[tree].children[i]);
    }
    coll_wait(ctx, &sends);
}

/* Leaves in `partial` the reduction of this rank's subtree in tree `inner`, and passes both halves
 * up. A leaf's half goes at once. */
static void climb(const CollContext *ctx, const CollTreeLinks links[2], int inner,
                  const void *input, void *partial, int64_t count)
{
    CollRange half = half_of(count, inner);
    const CollTreeLinks *tree = &links[inner];
    CollBatch sends = {0}, receives = {0};
    send_half(ctx, &sends, input, half_of(count, !inner), links[!inner].parent);
    if (tree->n_children == 0) {
        send_half(ctx, &sends, input, half, tree->parent);
    } else {
        CollOrderedReduction reduction = coll_ordered_begin(
            ctx, 1 + tree->n_children, 0, coll_at(ctx, input, half.start), partial, half.count);
        for (int i = 0; i < tree->n_children; i++)
            coll_irecv(ctx, &receives, coll_ordered_operand(ctx, &reduction, 1 + i), half.count,
                       tree->children[i]);
        coll_wait(ctx, &receives);
        coll_ordered_finish(ctx, &reduction);
        if (tree->parent != COLL_NO_RANK)
            coll_isend(ctx, &sends, partial, half.count, tree->parent);
    }
    coll_wait(ctx, &sends);
}

void coll_double_tree_reduce(const CollContext *ctx, const void *input, void *output, int64_t count,
                             int root)
{
    CollTreeLinks links[2] = {coll_double_tree_links(ctx->size, 0, ctx->rank),
                              coll_double_tree_links(ctx->size, 1, ctx->rank)};
    int inner = links[0].n_children > 0 ? 0 : 1;
    CollRange half = half_of(count, inner);
    void *partial = coll_scratch(ctx, links[inner].n_children > 0 ? half.count : 0);
    climb(ctx, links, inner, input, partial, count);

    bool on_top = links[inner].top == ctx->rank;
    if (ctx->rank == root) {
        CollBatch receives = {0};
        for (int tree = 0; tree < 2; tree++)
            if (links[tree].top != root)
                receive_half(ctx, &receives, output, half_of(count, tree), links[tree].top);
        coll_wait(ctx, &receives);
        if (on_top)
            coll_copy(ctx, coll_at(ctx, output, half.start), partial, half.count);
    } else if (on_top) {
        coll_send(ctx, partial, half.count, root);
    }
    coll_scratch_free(ctx, partial);
}

CollCost cost_double_tree_bcast(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int levels = coll_floor_log2(p->ranks - 1) + 1;
    return cost_estimate(levels * cost_back_to_back(p, 2, (double)p->count / 2));
}

CollCost cost_double_tree_reduce(const CollChoice *choice, const CollCostArgs *p)
{
    double reductions = coll_floor_log2(p->ranks - 1) * cost_reduce(p, p->count);
    return cost_then(cost_double_tree_bcast(choice, p), cost_estimate(reductions));
}
