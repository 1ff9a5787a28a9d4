/* Rabenseifner's halving over Q balanced blocks, behind a fold of whole vectors, and a gather that
 * retraces it. A root that the fold left out takes over from rank 0 for the gather.
 *
 * After:  MPICH's reduce of this name.
 * Limits: a peer's operand always goes first, so the operation must commute.
 * Cost:   2 lg Q rounds that move less than 2n, and n more to fold.
 * Trace:  on 5 ranks, root 0   fold 1>0;  halves 0-2 3-4;  quarters 0-3 2-4;  3>0 4>2;  2>0
 */
#include "algorithms/phases/knomial_reduce_scatter.h"

static void gather(const CollContext *ctx, const CollPartition *partition, int root, void *vector)
{
    CollFold fold = partition->fold;
    bool stands_in = !coll_is_active(fold, root);
    int target = stands_in ? 0 : coll_vrank(fold, root);
    int vrank = ctx->rank == root ? target : coll_vrank(fold, ctx->rank);
    int64_t first_block = coll_block(&partition->blocks, 0).count;
    if (stands_in && ctx->rank == 0) {
        coll_send(ctx, vector, first_block, root);
        return;
    }
    if (stands_in && ctx->rank == root)
        coll_recv(ctx, vector, first_block, 0);

    for (int distance = fold.active / 2; distance > 0; distance /= 2) {
        int other = vrank ^ distance, peer = other == target ? root : coll_real_rank(fold, other);
        CollKnomialRound round = coll_knomial_round(partition, vrank, distance);
        if ((vrank ^ target) & distance) {
            CollRange own = coll_knomial_part(partition, &round, round.group.digit);
            coll_send(ctx, coll_at(ctx, vector, own.start), own.count, peer);
            return;
        }
        CollRange part = coll_knomial_part(partition, &round, !round.group.digit);
        coll_recv(ctx, coll_at(ctx, vector, part.start), part.count, peer);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollFold fold = coll_fold(ctx->size, 2, COLL_FOLD_PAIRS);
    CollPartition partition =
        coll_partition_by_vrank(fold, coll_blocks_balanced(call->count, fold.active));
    bool is_root = ctx->rank == call->root;
    void *scratch = coll_scratch(ctx, is_root ? 0 : call->count);
    void *vector = is_root ? call->recv : scratch;
    coll_copy(ctx, vector, coll_input(call), call->count);
    coll_recexch_reduce_scatter(ctx, &partition, vector);
    if (is_root || coll_is_active(fold, ctx->rank))
        gather(ctx, &partition, call->root, vector);
    coll_scratch_free(ctx, scratch);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_recexch_reduce_scatter(p, coll_fold(p->ranks, 2, COLL_FOLD_PAIRS));
}

const CollAlgorithm coll_reduce_reduce_scatter_gather = {
    .collective = COLL_REDUCE,
    .name = "reduce_scatter_gather",
    .summary = "fold whole vectors, reduce-scatter by halving, then a binomial gather",
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "C(n) + 2 sum(i=1..lg Q) T(n/2^i) + R(n - n/Q) + [T(n) + R(n)]",
    .cost = cost,
    .run = run,
};
