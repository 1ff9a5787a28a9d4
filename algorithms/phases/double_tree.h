/* Each half of a vector along its own tree of a double binary tree. The trees do not turn with the
 * root, which instead talks to their two tops. */
#pragma once

#include "algorithms/base/algorithm.h"

void coll_double_tree_bcast(const CollContext *ctx, void *vector, int64_t count, int root);

/* At the root `input` may be `output`. The operation must commute. */
void coll_double_tree_reduce(const CollContext *ctx, const void *input, void *output, int64_t count,
                             int root);

CollCost cost_double_tree_bcast(const CollChoice *choice, const CollCostArgs *p);
CollCost cost_double_tree_reduce(const CollChoice *choice, const CollCostArgs *p);
