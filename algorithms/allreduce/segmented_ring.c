/* The ring, whose reduce-scatter turns once for each slice of about `segment` bytes of the blocks.
 * The allgather moves whole blocks.
 *
 * After:  Open MPI's coll/tuned, allreduce 5.
 * Limits: each block starts at another rank, so the operation must commute.
 * Cost:   (S+1)(P-1) steps, for scratch of two slices instead of two blocks.
 * Trace:  on 5 ranks, block 2 in slices a b   a along 2>3>4>0>1;  b likewise;  ab along 1>2>3>4>0
 */
#include "algorithms/phases/ring.h"

enum { SEGMENT };

/* A rest counts as one more slice if it is over half of one and has an element for each rank. */
static int64_t count_slices(const CollChoice *choice, int ranks, int64_t count,
                            int64_t element_bytes)
{
    int64_t turn = ranks * coll_segment_length(choice->values[SEGMENT], element_bytes, count);
    int64_t rest = count % turn;
    return coll_max(1, count / turn + (rest >= ranks && rest > turn / 2));
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    coll_ring_allreduce(ctx, call,
                        count_slices(choice, ctx->size, call->count, ctx->state->element_bytes));
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    return cost_ring_allreduce(p, count_slices(choice, p->ranks, p->count, p->element_bytes));
}

const CollAlgorithm coll_allreduce_segmented_ring = {
    .collective = COLL_ALLREDUCE,
    .name = "segmented_ring",
    .summary = "the ring, reducing each block in slices",
    .params = {[SEGMENT] = &coll_param_segment},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .cost_formula = "C(n) + (P-1) (S T(s) + R(n/P) + T(n/P)), with S s = n/P",
    .cost = cost,
    .run = run,
};
