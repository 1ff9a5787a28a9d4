#include "algorithms/phases/exchange.h"

#include "algorithms/phases/ordered_reduction.h"

const CollParam coll_param_single_phase_recv = {
    .name = "single_phase_recv",
    .kind = COLL_PARAM_NUMBER,
    .preset = "0",
    .help = "0 posts the receives of two rounds together, 1 of one",
    .max = 1,
};

typedef struct {
    CollKnomialGroup group;
    CollOrderedReduction reduction;
    CollBatch batch;
} Round;

static void post_receives(const CollContext *ctx, CollFold fold, Round *round, const void *own,
                          void *result, int64_t count)
{
    CollKnomialGroup group = round->group;
    round->reduction = coll_ordered_begin(ctx, group.members, group.digit, own, result, count);
    for (int nth = 1; nth < group.members; nth++) {
        int digit = coll_group_peer(group, COLL_DOWNWARDS, nth);
        coll_irecv(ctx, &round->batch, coll_ordered_operand(ctx, &round->reduction, digit), count,
                   coll_knomial_rank(fold, group, digit));
    }
}

static void send_and_reduce(const CollContext *ctx, CollFold fold, Round *round,
                            CollPeerOrder order)
{
    for (int nth = 1; nth < round->group.members; nth++)
        coll_isend(
            ctx, &round->batch, round->reduction.own, round->reduction.count,
            coll_knomial_rank(fold, round->group, coll_group_peer(round->group, order, nth)));
    coll_wait(ctx, &round->batch);
    coll_ordered_finish(ctx, &round->reduction);
}

void coll_exchange_between_buffers(const CollContext *ctx, CollFold fold, const void *input,
                                   void *output, int64_t count)
{
    int rounds = coll_is_active(fold, ctx->rank) ? coll_knomial_rounds(fold) : 0;
    bool folds = coll_fold_extras_of(fold, ctx->rank) > 0;
    /* The results alternate between the two, so that the last one lands in the output. */
    bool next = input == output || (rounds + folds) % 2 == 0;
    bool needs_spare = rounds > 0 && (rounds + folds > 1 || next);
    void *buffers[2] = {output, coll_scratch(ctx, needs_spare ? count : 0)};

    const void *own = coll_fold_in(ctx, fold, input, buffers[next], count);
    next = next != folds;
    for (int64_t distance = 1; rounds > 0; rounds--, distance *= fold.radix, next = !next) {
        Round round = {.group = coll_knomial_group(fold, coll_vrank(fold, ctx->rank), distance)};
        post_receives(ctx, fold, &round, own, buffers[next], count);
        send_and_reduce(ctx, fold, &round, COLL_UPWARDS);
        own = buffers[next];
    }
    if (coll_is_active(fold, ctx->rank))
        coll_copy(ctx, output, own, count);
    coll_unfold(ctx, fold, output, count);
    coll_scratch_free(ctx, buffers[1]);
}

void coll_exchange_in_place(const CollContext *ctx, CollFold fold, void *vector, int64_t count,
                            bool two_rounds)
{
    coll_fold_in(ctx, fold, vector, vector, count);
    for (int64_t distance = coll_is_active(fold, ctx->rank) ? 1 : fold.active;
         distance < fold.active;) {
        Round rounds[2];
        int posted = 0;
        for (; posted <= two_rounds && distance < fold.active; posted++, distance *= fold.radix) {
            CollKnomialGroup group =
                coll_knomial_group(fold, coll_vrank(fold, ctx->rank), distance);
            void *result = group.digit == group.members - 1 ? vector : coll_scratch(ctx, count);
            rounds[posted] = (Round){.group = group};
            post_receives(ctx, fold, &rounds[posted], vector, result, count);
        }
        for (Round *round = rounds; round < rounds + posted; round++) {
            send_and_reduce(ctx, fold, round, COLL_LOWEST_FIRST);
            coll_copy(ctx, vector, round->reduction.result, count);
            if (round->reduction.result != vector)
                coll_scratch_free(ctx, round->reduction.result);
        }
    }
    coll_unfold(ctx, fold, vector, count);
}

CollCost cost_exchange(const CollCostArgs *p, CollFold fold, double elements)
{
    double time =
        2 * cost_fold(p, fold, elements) + coll_fold_most_extras(fold) * cost_reduce(p, elements);
    for (int64_t distance = 1; distance < fold.active; distance *= fold.radix) {
        int peers = coll_knomial_group(fold, 0, distance).members - 1;
        time += cost_back_to_back(p, peers, elements) + peers * cost_reduce(p, elements);
    }
    return (CollCost){time, fold.radix == 2 && fold.extras == 0};
}

CollCost cost_exchange_in_place(const CollCostArgs *p, CollFold fold)
{
    return cost_then(cost_exact((1 + coll_knomial_rounds(fold)) * cost_copy(p, p->count)),
                     cost_exchange(p, fold, p->count));
}
