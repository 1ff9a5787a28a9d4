/* Each other node reduces to its leader, the leaders reduce to the one in the root's node, and that
 * node reduces to the root.
 *
 * After:  MPICH's reduce of this name, where the library picks the inner algorithms.
 * Limits: a node's ranks need not be consecutive, so the operation must commute. An inner algorithm
 *         must suit any number of ranks.
 * Cost:   three inner calls in a row.
 * Trace:  on nodes {0 1 2} {3 4 5} {6}, root 4   {0 1 2} to 0;  {0 3 6} to 3;  {3 4 5} to 4
 */
#include "algorithms/phases/hierarchy.h"

enum { REDUCE, LOCAL };

static const CollParam local = COLL_LOCAL_PARAM(COLL_REDUCE, "binomial");

/* Afterwards, the operand of the rank that was the root is the result. */
static void reduce_on(const CollContext *group, const CollChoice *choice, CollCall *inner, int root)
{
    if (group->size == 1)
        return;
    bool is_root = group->rank == root;
    inner->root = root;
    if (!is_root)
        inner->send = coll_input(inner);
    coll_run_on(group, choice, inner);
    if (is_root)
        inner->send = MPI_IN_PLACE;
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHierarchy levels;
    coll_hierarchy_init(&levels, ctx, call);
    int home = coll_node_of(call, call->root);
    bool at_home = coll_node_of(call, ctx->rank) == home, leads = levels.node.rank == 0;
    bool is_root = ctx->rank == call->root;
    void *partial = coll_scratch(ctx, leads && !is_root && levels.node.size > 1 ? call->count : 0);
    CollCall inner = {
        .send = call->send, .recv = is_root ? call->recv : partial, .count = call->count};

    if (!at_home)
        reduce_on(&levels.node, choice->inner[LOCAL], &inner, 0);
    if (leads)
        reduce_on(&levels.leaders, choice->inner[REDUCE], &inner, home);
    if (at_home)
        reduce_on(&levels.node, choice->inner[LOCAL], &inner, coll_rank_in_node(call, call->root));
    coll_scratch_free(ctx, partial);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(
        cost_on_group(p, p->nodes, choice->inner[REDUCE], p->count) +
        (cost_ppn(p) > 1 ? 2 * cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count) : 0));
}

const CollAlgorithm coll_reduce_smp = {
    .collective = COLL_REDUCE,
    .name = "smp",
    .summary = "reduce in the other nodes, between leaders, and in the root's node",
    .params = {[REDUCE] = &coll_param_reduce, [LOCAL] = &local},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "2 local(n) on p + reduce(n) on N",
    .cost = cost,
    .run = run,
};
