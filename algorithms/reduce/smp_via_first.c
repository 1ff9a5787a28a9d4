/* Each node reduces to its first rank, those reduce to rank 0, and rank 0 sends the result to the
 * root.
 *
 * After:  MPICH's device-level reduce alpha, for vectors above 2K.
 * Limits: a node's ranks need not be consecutive, so the operation must commute.
 * Cost:   both inner algorithms, and one message more unless the root is 0.
 * Trace:  on nodes {0 1 2} {3 4 5} {6}, root 4   reduce to 0 and to 3;  {0 3 6} to 0;  0>4
 */
#include "algorithms/phases/han.h"

enum { LOCAL, REDUCE };

static const CollParam local = COLL_NODE_STEP("local", COLL_REDUCE, "binomial");
static const CollParam reduce = COLL_LEADERS_STEP("reduce", COLL_REDUCE, "binomial");

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHan han;
    coll_han_init(&han, ctx, call, 0);
    bool relays = ctx->rank == 0 && call->root != 0;
    void *relayed = coll_scratch(ctx, relays ? call->count : 0);
    coll_han_reduce(&han, choice->inner[LOCAL], choice->inner[REDUCE],
                    ctx->rank == 0 ? call->send : coll_input(call), relays ? relayed : call->recv,
                    call->count);
    if (relays)
        coll_send(ctx, relayed, call->count, call->root);
    else if (ctx->rank == call->root && call->root != 0)
        coll_recv(ctx, call->recv, call->count, 0);
    coll_scratch_free(ctx, relayed);
    coll_han_clear(&han);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count) +
                         cost_on_group(p, p->nodes, choice->inner[REDUCE], p->count));
}

const CollAlgorithm coll_reduce_smp_via_first = {
    .collective = COLL_REDUCE,
    .name = "smp_via_first",
    .summary = "reduce in each node and between leaders to rank 0, which sends to the root",
    .params = {[LOCAL] = &local, [REDUCE] = &reduce},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "local(n) on p + reduce(n) on N, and T(n) unless the root is 0",
    .cost = cost,
    .run = run,
};
