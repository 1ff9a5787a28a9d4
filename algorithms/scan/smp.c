/* Each node scans, and its last rank hands the node's total to the leader. The leaders scan these,
 * and each sends its result to the next, whose node adds it in front.
 *
 * After:  MPICH's scan of this name, which also tells a node in 4 bytes whether it is the first.
 * Limits: none. Unless every node is one run of ranks, each rank counts as a node of its own.
 * Cost:   the three inner algorithms, two messages and a reduction.
 * Trace:  on nodes {0 1 2} {3 4 5}   scans {0 1 2} {3 4 5};  2>0 5>3;  scan {0 3};  0>3;  bcast
 *         from 3
 */
#include "algorithms/phases/hierarchy.h"

enum { LOCAL, SCAN, BCAST };

static const CollParam local = COLL_NODE_STEP("local", COLL_SCAN, "recursive_doubling");
static const CollParam scan = COLL_LEADERS_STEP("scan", COLL_SCAN, "recursive_doubling");
static const CollParam bcast = COLL_NODE_STEP("bcast", COLL_BCAST, "binomial");

/* Leaves in `before` what all earlier nodes add up to. */
static void scan_nodes(const CollHierarchy *levels, const CollChoice *choice, const CollCall *call,
                       void *before)
{
    const CollContext *node = &levels->node, *leaders = &levels->leaders;
    void *including = coll_scratch(node, call->count);
    if (node->size > 1)
        coll_recv(node, before, call->count, node->size - 1);
    coll_run_on(leaders, choice,
                &(CollCall){.send = node->size > 1 ? before : call->recv,
                            .recv = including,
                            .count = call->count});
    if (leaders->rank + 1 < leaders->size)
        coll_send(leaders, including, call->count, leaders->rank + 1);
    if (leaders->rank > 0)
        coll_recv(leaders, before, call->count, leaders->rank - 1);
    coll_scratch_free(node, including);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollCall placed = {.node_map =
                           call->node_map && call->node_map->consecutive ? call->node_map : NULL};
    CollHierarchy levels;
    coll_hierarchy_init(&levels, ctx, &placed);
    const CollContext *node = &levels.node;
    void *before = coll_scratch(ctx, call->count);

    coll_run_on(node, choice->inner[LOCAL],
                &(CollCall){.send = call->send, .recv = call->recv, .count = call->count});
    if (node->rank == 0)
        scan_nodes(&levels, choice->inner[SCAN], call, before);
    else if (node->rank == node->size - 1)
        coll_send(node, call->recv, call->count, 0);
    if (coll_node_of(&placed, ctx->rank) > 0) {
        coll_run_on(node, choice->inner[BCAST], &(CollCall){.recv = before, .count = call->count});
        coll_reduce(ctx, before, call->recv, call->count);
    }
    coll_scratch_free(ctx, before);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_estimate(cost_on_group(p, cost_ppn(p), choice->inner[LOCAL], p->count) +
                         cost_on_group(p, p->nodes, choice->inner[SCAN], p->count) +
                         cost_on_group(p, cost_ppn(p), choice->inner[BCAST], p->count) +
                         2 * cost_message(p, p->count) + cost_reduce(p, p->count));
}

const CollAlgorithm coll_scan_smp = {
    .collective = COLL_SCAN,
    .name = "smp",
    .summary = "scan in each node and between leaders, then add the earlier nodes' total",
    .params = {[LOCAL] = &local, [SCAN] = &scan, [BCAST] = &bcast},
    .logarithmic = true,
    .cost_formula = "local(n) + bcast(n) on p, scan(n) on N, and 2 T(n) + R(n)",
    .cost = cost,
    .run = run,
};
