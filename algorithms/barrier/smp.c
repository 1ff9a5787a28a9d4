/* A barrier in each node, one between the nodes' leaders, and a release down a binomial tree in
 * each node.
 *
 * After:  MPICH's barrier of this name, where the release carries one byte.
 * Limits: an inner algorithm must suit any number of ranks.
 * Cost:   both barriers and the release.
 * Trace:  on nodes {0 1 2} {3 4 5} {6}   barriers {0 1 2} {3 4 5};  {0 3 6};  0>2 0>1 3>5 3>4
 */
#include "algorithms/patterns/tree.h"
#include "algorithms/phases/hierarchy.h"

enum { BARRIER, LOCAL };

static const CollParam barrier = COLL_INNER_PARAM(barrier, COLL_BARRIER, "bruck");
static const CollParam local = COLL_LOCAL_PARAM(COLL_BARRIER, "bruck");

static void release(const CollContext *node)
{
    CollTree tree = coll_tree_knomial(node->size, 2);
    if (node->rank > 0)
        coll_await_signal(node, tree.parent(&tree, node->rank));
    for (int i = 0, child; (child = tree.child(&tree, node->rank, i)) != COLL_NO_RANK; i++)
        coll_signal(node, child);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHierarchy levels;
    coll_hierarchy_init(&levels, ctx, call);
    CollCall inner = {0};
    coll_run_on(&levels.node, choice->inner[LOCAL], &inner);
    if (levels.node.rank == 0)
        coll_run_on(&levels.leaders, choice->inner[BARRIER], &inner);
    release(&levels.node);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], 0) +
                         cost_on_group(p, p->nodes, choice->inner[BARRIER], 0) +
                         coll_ceil_log2(cost_ppn(p)) * cost_message(p, 0));
}

const CollAlgorithm coll_barrier_smp = {
    .collective = COLL_BARRIER,
    .name = "smp",
    .summary = "a barrier in each node, one between leaders, and a release in each node",
    .params = {[BARRIER] = &barrier, [LOCAL] = &local},
    .logarithmic = true,
    .cost_formula = "local on p + barrier on N + ceil(lg p) T(0)",
    .cost = cost,
    .run = run,
};
