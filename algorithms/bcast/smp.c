/* A bcast between the nodes' leaders, then one in each node. A root that is no leader first sends
 * the vector to its leader or, with root_node=first, to its whole node.
 *
 * After:  MPICH's bcast of this name, for short and for medium vectors.
 * Limits: an inner algorithm must suit any number of ranks.
 * Cost:   both inner algorithms.
 * Trace:  on nodes {0 1 2} {3 4 5} {6}, root 4   4>3;  bcast {3 6 0};  bcast from 0 and from 3
 */
#include "algorithms/phases/hierarchy.h"

enum { BCAST, LOCAL, ROOT_NODE };
enum { LAST, FIRST };

static const CollParam local = COLL_LOCAL_PARAM(COLL_BCAST, "binomial");

static const CollParam root_node = {
    .name = "root_node",
    .kind = COLL_PARAM_WORD,
    .preset = "last",
    .help = "when the node of a root that is no leader is served",
    .words = (const char *const[]){[LAST] = "last", [FIRST] = "first", NULL},
};

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollHierarchy levels;
    coll_hierarchy_init(&levels, ctx, call);
    const CollContext *node = &levels.node;
    int home = coll_node_of(call, call->root);
    int source = coll_node_of(call, ctx->rank) == home ? coll_rank_in_node(call, call->root) : 0;
    bool node_first = source > 0 && choice->values[ROOT_NODE] == FIRST;
    CollCall inner = {.recv = call->recv, .count = call->count, .root = source};

    if (node_first)
        coll_run_on(node, choice->inner[LOCAL], &inner);
    else if (source > 0 && node->rank == source)
        coll_send(node, call->recv, call->count, 0);
    else if (source > 0 && node->rank == 0)
        coll_recv(node, call->recv, call->count, source);

    inner.root = home;
    if (node->rank == 0)
        coll_run_on(&levels.leaders, choice->inner[BCAST], &inner);
    inner.root = 0;
    if (node_first)
        return;
    /* The root gets its own vector back, and must not write it. */
    void *unwanted = coll_scratch(ctx, source > 0 && node->rank == source ? call->count : 0);
    inner.recv = unwanted ? unwanted : call->recv;
    coll_run_on(node, choice->inner[LOCAL], &inner);
    coll_scratch_free(ctx, unwanted);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, p->nodes, choice->inner[BCAST], p->count) +
                         cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count));
}

const CollAlgorithm coll_bcast_smp = {
    .collective = COLL_BCAST,
    .name = "smp",
    .summary = "a bcast between leaders, then one in each node",
    .params = {[BCAST] = &coll_param_bcast, [LOCAL] = &local, [ROOT_NODE] = &root_node},
    .logarithmic = true,
    .cost_formula = "bcast(n) on N + local(n) on p",
    .cost = cost,
    .run = run,
};
