/* A reduce-scatter that halves the range at distances 1, 2, 4, ..., and an allgather that retraces
 * it: the ring's volume in a logarithmic number of rounds.
 *
 * After:  Open MPI's coll/tuned, allreduce 6, which credits Rolf Rabenseifner.
 * Limits: none. A non-commutative operation costs the lower rank of each pair a copy.
 * Cost:   2 lg Q rounds that move less than 2n, and about 2n more to fold.
 * Trace:  on 5 ranks   fold 0-1, 1>0;  halves 0-2 3-4;  quarters 0-3 2-4;  the same backwards;
 *         unfold 0>1
 */
#include "algorithms/phases/rabenseifner.h"
#include "algorithms/phases/fold.h"

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollFold fold = coll_fold(ctx->size, 2, COLL_FOLD_PAIRS);
    void *inbuf = coll_scratch(ctx, call->count);
    coll_copy(ctx, call->recv, coll_input(call), call->count);

    coll_fold_by_halves(ctx, fold, call->recv, inbuf, call->count);
    if (coll_is_active(fold, ctx->rank)) {
        coll_halving_reduce_scatter(ctx, fold, call->recv, inbuf, call->count);
        coll_halving_allgather(ctx, fold, call->recv, call->count);
    }
    coll_unfold_blocking(ctx, fold, call->recv, call->count);
    coll_scratch_free(ctx, inbuf);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    double unfold = coll_is_power_of_two(p->ranks) ? 0 : cost_message(p, p->count);
    return cost_then(cost_rabenseifner(p), cost_exact(unfold));
}

const CollAlgorithm coll_allreduce_rabenseifner = {
    .collective = COLL_ALLREDUCE,
    .name = "rabenseifner",
    .summary = "reduce-scatter by halving, allgather by doubling",
    .logarithmic = true,
    .cost_formula = "C(n) + 2 sum(i=1..lg Q) T(n/2^i) + R(n - n/Q) + [2 T(n/2) + R(n/2) + T(n)]",
    .cost = cost,
    .run = run,
};
