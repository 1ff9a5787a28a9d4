/* A bcast between the ranks that have the root's index in their nodes, then one in each node.
 *
 * After:  Open MPI's coll/han, bcast simple, where coll/tuned picks both steps.
 * Limits: none.
 * Cost:   both inner algorithms.
 * Trace:  on nodes {0 1 2} {3 4 5}, root 4   4>1;  bcast from 1 and from 4
 */
#include "algorithms/phases/han.h"

enum { BCAST, LOCAL };

static const CollParam bcast = COLL_LEADERS_STEP("bcast", COLL_BCAST, "binomial");
static const CollParam local = COLL_NODE_STEP("local", COLL_BCAST, "binomial");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, call->root);
    CollCall step = {.recv = call->recv, .count = call->count};
    coll_han_between_nodes(&han, choice->inner[BCAST], step);
    coll_han_in_node(&han, choice->inner[LOCAL], step);
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, p->nodes, choice->inner[BCAST], p->count) +
                         cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count));
}

const CollAlgorithm coll_bcast_han_simple = {
    .collective = COLL_BCAST,
    .name = "han_simple",
    .summary = "a bcast between the ranks with the root's index, then one in each node",
    .params = {[BCAST] = &bcast, [LOCAL] = &local},
    .logarithmic = true,
    .cost_formula = "bcast(n) on N + local(n) on p",
    .cost = cost,
    .run = run,
};
