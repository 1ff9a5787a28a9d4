/* The root invites one rank at a time and waits for the first `segment` of its block before it
 * invites the next, so that it is never flooded. The rest of the blocks arrives meanwhile.
 *
 * After:  Open MPI's coll/tuned, gather 3. The rest is a message even if it is empty.
 * Limits: none.
 * Cost:   P-1 round trips.
 * Trace:  on 5 ranks   0>1 empty, 1>0 first;  0>2 empty, 1>0 rest, 2>0 first;  ...  4>0 rest
 */
#include "algorithms/phases/own_block.h"

enum { SEGMENT };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t first = coll_segment(ctx, choice->values[SEGMENT], call->count);
    int64_t rest = call->count - first;
    if (ctx->rank != call->root) {
        coll_await_signal(ctx, call->root);
        coll_send(ctx, call->send, first, call->root);
        coll_send(ctx, coll_at(ctx, call->send, first), rest, call->root);
        return;
    }
    CollBatch head = {0}, rests = {0};
    for (int rank = 0; rank < ctx->size; rank++) {
        if (rank == call->root)
            continue;
        void *block = coll_at(ctx, call->recv, rank * call->count);
        coll_irecv(ctx, &head, block, first, rank);
        coll_signal(ctx, rank);
        coll_irecv(ctx, &rests, coll_at(ctx, block, first), rest, rank);
        coll_wait(ctx, &head);
    }
    coll_place_own_block(ctx, call);
    coll_wait(ctx, &rests);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t first = coll_segment_length(choice->values[SEGMENT], p->element_bytes, p->count);
    double trip = cost_message(p, 0) + cost_message(p, first);
    double last = cost_longer(cost_copy(p, p->count), cost_gap(p, p->count - first));
    return cost_estimate(trip + (p->ranks - 2) * cost_longer(trip, cost_gap(p, p->count)) + last);
}

const CollAlgorithm coll_gather_linear_sync = {
    .collective = COLL_GATHER,
    .name = "linear_sync",
    .summary = "the root invites one rank after the other",
    .params = {[SEGMENT] = &coll_param_segment},
    .cost_formula = "(P-1) max(T(0) + T(s), g(n)) + max(C(n), g(n-s))",
    .cost = cost,
    .run = run,
};
