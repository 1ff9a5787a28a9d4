/* A reduce-scatter that halves the range at distances 1, 2, 4, ..., and a gather that retraces it
 * towards the root. A root that the fold left out takes over from rank 0 for the gather.
 *
 * After:  Open MPI's coll/tuned, reduce 7, which credits Rolf Rabenseifner.
 * Limits: none. A non-commutative operation costs the lower rank of each pair a copy.
 * Cost:   2 lg Q rounds that move less than 2n, and n more to fold.
 * Trace:  on 5 ranks, root 0   fold 0-1, 1>0;  halves 0-2 3-4;  quarters 0-3 2-4;  3>0 4>2;  2>0
 */
#include "algorithms/phases/rabenseifner.h"

/* `stand_in` is the rank at vrank 0, and `target` the root's vrank. */
static void gather(const CollContext *ctx, CollFold fold, int stand_in, int target, void *vector,
                   int64_t count)
{
    int vrank = ctx->rank == stand_in ? 0 : coll_vrank(fold, ctx->rank);
    for (int distance = fold.active / 2; distance > 0; distance /= 2) {
        int peer = vrank == distance ? stand_in : coll_real_rank(fold, vrank ^ distance);
        bool leaves = (vrank ^ target) & distance;
        CollRange part = coll_halving_share(leaves ? vrank : vrank ^ distance, 2 * distance, count);
        if (leaves) {
            coll_send(ctx, coll_at(ctx, vector, part.start), part.count, peer);
            return;
        }
        coll_recv(ctx, coll_at(ctx, vector, part.start), part.count, peer);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    int64_t count = call->count;
    int root = call->root;
    CollFold fold = coll_fold(ctx->size, 2, COLL_FOLD_PAIRS);
    bool is_active = coll_is_active(fold, ctx->rank);
    void *inbuf = coll_scratch(ctx, count);
    void *vector = ctx->rank == root ? call->recv : coll_scratch(ctx, count);
    coll_copy(ctx, vector, coll_input(call), count);

    coll_fold_by_halves(ctx, fold, vector, inbuf, count);
    if (is_active)
        coll_halving_reduce_scatter(ctx, fold, vector, inbuf, count);

    int64_t first_share = coll_halving_share(0, fold.active, count).count;
    if (coll_is_active(fold, root)) {
        if (is_active)
            gather(ctx, fold, 0, coll_vrank(fold, root), vector, count);
    } else if (ctx->rank == 0) {
        coll_send(ctx, vector, first_share, root);
    } else if (ctx->rank == root || is_active) {
        if (ctx->rank == root)
            coll_recv(ctx, vector, first_share, 0);
        gather(ctx, fold, root, 0, vector, count);
    }

    if (ctx->rank != root)
        coll_scratch_free(ctx, vector);
    coll_scratch_free(ctx, inbuf);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_rabenseifner(p);
}

const CollAlgorithm coll_reduce_rabenseifner = {
    .collective = COLL_REDUCE,
    .name = "rabenseifner",
    .summary = "reduce-scatter by halving, then a binomial gather",
    .logarithmic = true,
    .cost_formula = "C(n) + 2 sum(i=1..lg Q) T(n/2^i) + R(n - n/Q) + [2 T(n/2) + R(n/2)]",
    .cost = cost,
    .run = run,
};
