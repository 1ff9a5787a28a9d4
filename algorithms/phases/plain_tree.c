#include "algorithms/phases/plain_tree.h"

CollTreePlan coll_plan_one_chain(int ranks, int width)
{
    (void)width;
    return coll_plan_chains(ranks, 1);
}

CollTreePlan coll_plan_chains(int ranks, int width)
{
    return (CollTreePlan){coll_tree_chains(ranks, width), coll_profile_chains(ranks, width)};
}

CollTreePlan coll_plan_binary(int ranks, int width)
{
    (void)width;
    return (CollTreePlan){coll_tree_binary(ranks), coll_profile_binary(ranks)};
}

CollTreePlan coll_plan_binomial(int ranks, int width)
{
    (void)width;
    return (CollTreePlan){coll_tree_binomial(ranks), coll_profile_binomial(ranks)};
}

CollTreePlan coll_plan_in_order_binomial(int ranks, int width)
{
    (void)width;
    return (CollTreePlan){coll_tree_in_order_binomial(ranks), coll_profile_binomial(ranks)};
}

CollTreePlan coll_plan_knomial(int ranks, int width)
{
    return (CollTreePlan){coll_tree_knomial(ranks, width), coll_profile_knomial(ranks, width)};
}

static CollTreePlan plan(const CollChoice *choice, int ranks)
{
    return choice->algorithm->tree(ranks, (int)choice->values[0]);
}

static int64_t segment_bytes(const CollChoice *choice)
{
    return choice->values[choice->algorithm->params[1] ? 1 : 0];
}

void coll_run_plain_tree_bcast(const CollContext *ctx, const CollChoice *choice,
                               const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollTree tree = plan(choice, ctx->size).tree;
    coll_tree_bcast(&rooted, &tree, call->recv, call->count,
                    coll_segment(ctx, segment_bytes(choice), call->count), COLL_CHILDREN_AT_ONCE);
}

void coll_run_plain_tree_reduce(const CollContext *ctx, const CollChoice *choice,
                                const CollCall *call)
{
    CollContext rooted = coll_rooted_at(ctx, call->root);
    CollTree tree = plan(choice, ctx->size).tree;
    coll_tree_reduce(&rooted, &tree, coll_input(call), call->recv, call->count,
                     coll_segment(ctx, segment_bytes(choice), call->count));
}

CollCost cost_plain_tree_bcast(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_tree_bcast(p, plan(choice, p->ranks).profile, segment_bytes(choice));
}

CollCost cost_plain_tree_reduce(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_tree_reduce(p, plan(choice, p->ranks).profile, segment_bytes(choice));
}
