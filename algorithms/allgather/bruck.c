/* A rank keeps the blocks in the order that starts with its own. In each round it sends all it has
 * to k-1 ranks below and appends what k-1 ranks above have. A rotation puts the blocks in place.
 *
 * After:  Open MPI's coll/tuned, allgather 2, which credits Bruck and others. Only 6.0 has a radix
 *         other than 2.
 * Limits: none.
 * Cost:   ceil(log_k P) rounds at any P, and up to two copies of all blocks.
 * Trace:  on 5 ranks, rank 1 holds   1;  1 2;  1 2 3 4;  1 2 3 4 0;  0 1 2 3 4
 */
#include "algorithms/phases/own_block.h"

enum { RADIX };

static const CollParam radix_param =
    COLL_NUMBER_PARAM("radix", 2, 2, "factor by which each round multiplies the blocks held");

static void run_round(const CollContext *ctx, const CollCall *call, int64_t held, int64_t radix)
{
    CollBatch batch = {0};
    for (int64_t away = held; away < coll_min(held * radix, ctx->size); away += held) {
        int64_t length = coll_min(held, ctx->size - away) * call->count;
        int to = coll_neighbor(ctx, -away), from = coll_neighbor(ctx, away);
        void *behind_held = coll_at(ctx, call->recv, away * call->count);
        if (radix == 2) {
            coll_sendrecv(ctx, call->recv, length, to, behind_held, length, from);
        } else {
            coll_irecv(ctx, &batch, behind_held, length, from);
            coll_isend(ctx, &batch, call->recv, length, to);
        }
    }
    coll_wait(ctx, &batch);
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count, radix = choice->values[RADIX];
    coll_copy(ctx, call->recv, coll_own_block(ctx, call), count);
    for (int64_t held = 1; held < ctx->size; held *= radix)
        run_round(ctx, call, held, radix);
    coll_rotate(ctx, call->recv, ctx->size * count, (ctx->size - ctx->rank) * count);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t radix = choice->values[RADIX];
    double n = (double)p->count;
    double time = cost_copy(p, 2.0 * p->ranks * n);
    for (int64_t held = 1; held < p->ranks; held *= radix) {
        int64_t gained = coll_min(held * radix, p->ranks) - held;
        int64_t messages = coll_ceil_div(gained, held);
        time += cost_back_to_back(p, (double)messages, (double)gained / (double)messages * n);
    }
    return (CollCost){time, radix == 2 || p->ranks == 2};
}

const CollAlgorithm coll_allgather_bruck = {
    .collective = COLL_ALLGATHER,
    .name = "bruck",
    .summary = "send all held so far at growing distances, then rotate",
    .params = {[RADIX] = &radix_param},
    .logarithmic = true,
    .cost_formula = "sum(i=0..log_k P-1) (T(k^i n) + (k-2) g(k^i n)) + C(2Pn)",
    .cost = cost,
    .run = run,
};
