/* The bcasts and reduces that are nothing but a tree, hung from the root. Such an algorithm names
 * its shape in the descriptor's `tree`. Its last parameter is the segment; one before that is the
 * tree's width. */
#pragma once

#include "algorithms/phases/tree.h"

struct CollTreePlan {
    CollTree tree;
    CollTreeProfile profile;
};

CollTreePlan coll_plan_one_chain(int ranks, int width);
CollTreePlan coll_plan_chains(int ranks, int width);
CollTreePlan coll_plan_binary(int ranks, int width);
CollTreePlan coll_plan_binomial(int ranks, int width);
CollTreePlan coll_plan_in_order_binomial(int ranks, int width);
CollTreePlan coll_plan_knomial(int ranks, int width);

void coll_run_plain_tree_bcast(const CollContext *ctx, const CollChoice *choice,
                               const CollCall *call);
void coll_run_plain_tree_reduce(const CollContext *ctx, const CollChoice *choice,
                                const CollCall *call);

CollCost cost_plain_tree_bcast(const CollChoice *choice, const CollCostArgs *p);
CollCost cost_plain_tree_reduce(const CollChoice *choice, const CollCostArgs *p);
