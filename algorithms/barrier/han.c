/* A barrier in each node, one between the nodes' leaders, and another in each node.
 *
 * After:  Open MPI's coll/han, barrier simple, where coll/tuned picks the steps.
 * Limits: none.
 * Cost:   the three barriers.
 * Trace:  on nodes {0 1 2} {3 4 5} {6}   {0 1 2} {3 4 5};  {0 3 6};  {0 1 2} {3 4 5}
 */
#include "algorithms/phases/hierarchy.h"

enum { LOCAL, BARRIER };

static const CollParam local = COLL_NODE_STEP("local", COLL_BARRIER, "bruck");
static const CollParam barrier = COLL_LEADERS_STEP("barrier", COLL_BARRIER, "bruck");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHierarchy levels;
    coll_hierarchy_init(&levels, ctx, call);
    CollCall step = {0};
    coll_run_on(&levels.node, choice->inner[LOCAL], &step);
    if (levels.node.rank == 0)
        coll_run_on(&levels.leaders, choice->inner[BARRIER], &step);
    coll_run_on(&levels.node, choice->inner[LOCAL], &step);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(2 * cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], 0) +
                         cost_on_group(p, p->nodes, choice->inner[BARRIER], 0));
}

const CollAlgorithm coll_barrier_han = {
    .collective = COLL_BARRIER,
    .name = "han",
    .summary = "a barrier in each node, one between leaders, and another in each node",
    .params = {[LOCAL] = &local, [BARRIER] = &barrier},
    .logarithmic = true,
    .cost_formula = "2 local on p + barrier on N",
    .cost = cost,
    .run = run,
};
