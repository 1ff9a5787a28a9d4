/* Each node reduces to its rank with the root's index, and those reduce to the root.
 *
 * After:  Open MPI's coll/han, reduce simple, where coll/tuned picks both steps.
 * Limits: a node's ranks need not be consecutive, so the operation must commute.
 * Cost:   both inner algorithms.
 * Trace:  on nodes {0 1 2} {3 4 5}, root 4   reduce to 1 and to 4;  1>4
 */
#include "algorithms/phases/han.h"

enum { LOCAL, REDUCE };

static const CollParam local = COLL_NODE_STEP("local", COLL_REDUCE, "binomial");
static const CollParam reduce = COLL_LEADERS_STEP("reduce", COLL_REDUCE, "binomial");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, call->root);
    coll_han_reduce(&han, choice->inner[LOCAL], choice->inner[REDUCE], call->send, call->recv,
                    call->count);
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count) +
                         cost_on_group(p, p->nodes, choice->inner[REDUCE], p->count));
}

const CollAlgorithm coll_reduce_han_simple = {
    .collective = COLL_REDUCE,
    .name = "han_simple",
    .summary = "reduce in each node, then between the ranks with the root's index",
    .params = {[LOCAL] = &local, [REDUCE] = &reduce},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "local(n) on p + reduce(n) on N",
    .cost = cost,
    .run = run,
};
