/* Rabenseifner's halving over Q balanced blocks, behind a fold of whole vectors, and a gather that
 * retraces it. A root that the fold left out takes over from rank 0 for the gather.
 *
 * After:  MPICH's reduce of this name.
 * Limits: a peer's operand always goes first, so the operation must commute.
 * Cost:   2 lg Q rounds that move less than 2n, and n more to fold.
 * Trace:  on 5 ranks, root 0   fold 1>0;  halves 0-2 3-4;  quarters 0-3 2-4;  3>0 4>2;  2>0
 */
#include "algorithms/phases/knomial_allgather.h"

static void gather(const CollContext *ctx, const CollSpread *spread, int root, void *vector)
{
    CollCore core = spread->core;
    bool stands_in = coll_core_proxy(core, root) != root;
    int target = stands_in ? 0 : coll_core_place(core, root);
    int place = ctx->rank == root ? target : coll_core_place(core, ctx->rank);
    int64_t first_block = coll_block(&spread->blocks, 0).count;
    if (stands_in && ctx->rank == 0) {
        coll_send(ctx, vector, first_block, root);
        return;
    }
    if (stands_in && ctx->rank == root)
        coll_recv(ctx, vector, first_block, 0);

    for (int distance = core.size / 2; distance > 0; distance /= 2) {
        int other = place ^ distance, peer = other == target ? root : coll_core_rank(core, other);
        CollSpreadRound round = coll_spread_round(spread, place, distance);
        if ((place ^ target) & distance) {
            CollRange own = coll_spread_part(spread, &round, round.group.digit);
            coll_send(ctx, coll_at(ctx, vector, own.start), own.count, peer);
            return;
        }
        CollRange part = coll_spread_part(spread, &round, !round.group.digit);
        coll_recv(ctx, coll_at(ctx, vector, part.start), part.count, peer);
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollCore core = coll_core(ctx->size, 2, COLL_CORE_PAIRS);
    CollSpread spread = coll_mirrored_spread(core, coll_blocks_balanced(call->count, core.size));
    bool is_root = ctx->rank == call->root;
    void *scratch = coll_scratch(ctx, is_root ? 0 : call->count);
    void *vector = is_root ? call->recv : scratch;
    coll_copy(ctx, vector, coll_input(call), call->count);
    coll_reduce_peer_by_peer(ctx, &spread, vector);
    if (is_root || coll_in_core(ctx, core))
        gather(ctx, &spread, call->root, vector);
    coll_scratch_free(ctx, scratch);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    (void)choice;
    return cost_peer_by_peer(p, coll_core(p->ranks, 2, COLL_CORE_PAIRS));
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
