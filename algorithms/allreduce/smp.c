/* Each node reduces to its leader, the leaders allreduce, and each passes the result on in its
 * node.
 *
 * After:  MPICH's allreduce of this name, and simple in Open MPI's coll/han. The library picks the
 *         inner algorithms.
 * Limits: a node's ranks need not be consecutive, so the operation must commute. An inner algorithm
 *         must suit any number of ranks.
 * Cost:   the three inner algorithms.
 * Trace:  on nodes {0 1 2} {3 4 5} {6}   reduce to 0 and 3;  allreduce {0 3 6};  bcast from 0 and 3
 */
#include "algorithms/phases/hierarchy.h"

enum { REDUCE, ALLREDUCE, BCAST };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHierarchy levels;
    coll_hierarchy_init(&levels, ctx, call);
    bool leads = levels.node.rank == 0;
    CollCall inner = {
        .send = leads ? call->send : coll_input(call), .recv = call->recv, .count = call->count};
    coll_run_on(&levels.node, choice->inner[REDUCE], &inner);
    inner.send = MPI_IN_PLACE;
    if (leads)
        coll_run_on(&levels.leaders, choice->inner[ALLREDUCE], &inner);
    coll_run_on(&levels.node, choice->inner[BCAST], &inner);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, cost_ppn(p), choice->inner[REDUCE], p->count) +
                         cost_on_group(p, p->nodes, choice->inner[ALLREDUCE], p->count) +
                         cost_on_group(p, cost_ppn(p), choice->inner[BCAST], p->count));
}

const CollAlgorithm coll_allreduce_smp = {
    .collective = COLL_ALLREDUCE,
    .name = "smp",
    .summary = "reduce in each node, allreduce between leaders, bcast in each node",
    .params = {[REDUCE] = &coll_param_reduce,
               [ALLREDUCE] = &coll_param_allreduce,
               [BCAST] = &coll_param_bcast},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "reduce(n) on p + allreduce(n) on N + bcast(n) on p",
    .cost = cost,
    .run = run,
};
