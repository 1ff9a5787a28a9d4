/* Ranks swap whole vectors at distances 1, 2, 4, ... and both reduce them, lower rank first, so
 * that all end with the same bits.
 *
 * After:  Open MPI's coll/tuned, allreduce 3.
 * Limits: none.
 * Cost:   lg Q rounds of the whole vector, and two more to fold.
 * Trace:  on 6 ranks   fold 0>1 2>3;  swap 1-3 4-5;  swap 1-4 3-5;  unfold 1>0 3>2
 */
#include "algorithms/phases/fold.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    int64_t count = call->count;
    CollFold fold = coll_fold(ctx->size, 2, COLL_FOLD_RUNS);
    void *scratch = coll_scratch(ctx, count);
    CollOperands operands = {.mine = scratch, .theirs = call->recv};
    coll_copy(ctx, scratch, coll_input(call), count);

    if (coll_fold_in_blocking(ctx, fold, operands.mine, operands.theirs, count)) {
        int vrank = coll_vrank(fold, ctx->rank);
        for (int distance = 1; distance < fold.active; distance *= 2) {
            int peer = coll_real_rank(fold, vrank ^ distance);
            coll_sendrecv(ctx, operands.mine, count, peer, operands.theirs, count, peer);
            coll_combine(ctx, &operands, (CollRange){0, count}, peer < ctx->rank);
        }
    } else {
        operands.mine = call->recv;
    }
    coll_unfold_blocking(ctx, fold, operands.mine, count);
    coll_copy(ctx, call->recv, operands.mine, count);
    coll_scratch_free(ctx, scratch);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double round = cost_message(p, p->count) + cost_reduce(p, p->count);
    double copy = cost_copy(p, p->count);
    double time = copy + coll_floor_log2(p->ranks) * round;
    if (coll_is_power_of_two(p->ranks))
        return cost_exact(time + copy);
    return cost_estimate(time + round + cost_message(p, p->count));
}

const CollAlgorithm coll_allreduce_recursive_doubling = {
    .collective = COLL_ALLREDUCE,
    .name = "recursive_doubling",
    .summary = "swap whole vectors at doubling distances",
    .logarithmic = true,
    .cost_formula = "2 C(n) + lg Q (T(n) + R(n)) + [2 T(n) + R(n) - C(n)]",
    .cost = cost,
    .run = run,
};
