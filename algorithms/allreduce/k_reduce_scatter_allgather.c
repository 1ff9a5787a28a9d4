/* A power K of `radix` ranks share out the vector in groups, meeting one peer at a time, and gather
 * it again from all peers at once. Of the K blocks, the last takes all that does not divide.
 *
 * After:  MPICH's allreduce of this name.
 * Limits: a peer's operand always goes first, so the operation must commute.
 * Cost:   log_k P rounds of 2k-3 steps, log_k P of k-1 messages, and whole vectors to fold.
 * Trace:  on 5 ranks, radix 3   fold 1>2, 0>2;  thirds 2-3, 2-4, 3-4;  {2 3 4};  unfold 2>1 2>0
 */
#include "algorithms/phases/knomial_allgather.h"

enum { RADIX, SINGLE_PHASE_RECV };

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    CollCore core = coll_core(ctx->size, choice->values[RADIX], COLL_CORE_RUNS);
    CollBlocks blocks = {.total = call->count, .length = call->count / core.size};
    CollSpread spread = coll_mirrored_spread(core, blocks);
    if (!choice->values[SINGLE_PHASE_RECV])
        spread.awaiting = COLL_AWAIT_TWO_ROUNDS;
    coll_copy(ctx, call->recv, coll_input(call), call->count);
    coll_reduce_peer_by_peer(ctx, &spread, call->recv);
    coll_spread(ctx, &spread, call->recv);
}

static CollCost cost(const CollChoice *choice, const CollPricing *p)
{
    CollCore core = coll_core(p->ranks, choice->values[RADIX], COLL_CORE_RUNS);
    return cost_then(cost_peer_by_peer(p, core), cost_exact(cost_core_fold(p, core, p->count)));
}

const CollAlgorithm coll_allreduce_k_reduce_scatter_allgather = {
    .collective = COLL_ALLREDUCE,
    .name = "k_reduce_scatter_allgather",
    .summary = "reduce-scatter peer by peer in groups of k, then allgather in the same groups",
    .params = {[RADIX] = &coll_param_radix_2, [SINGLE_PHASE_RECV] = &coll_param_single_phase_recv},
    .restrictions = COLL_NEEDS_COMMUTATIVE,
    .logarithmic = true,
    .cost_formula = "C(n) + sum(i=1..log_k P) ((2k-2) T(n/k^i) + (k-2) g(n/k^i) + (2k-3) R(n/k^i))"
                    ", and 2 T(n) + R(n) or more with extra ranks",
    .cost = cost,
    .run = run,
};
