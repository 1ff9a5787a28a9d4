#include "algorithms/phases/exchange.h"

#include "algorithms/phases/ordered_reduction.h"

const CollParam coll_param_single_phase_recv = {
    .name = "single_phase_recv",
    .kind = COLL_PARAM_NUMBER,
    .preset = "0",
    .help = "0 posts the receives of two rounds together, 1 of one",
    .max = 1,
};

const void *coll_core_fold_in(const CollContext *ctx, CollCore core, const void *own, void *result,
                              int64_t count)
{
    int extras = coll_own_extras(ctx, core);
    if (!coll_in_core(ctx, core))
        coll_send(ctx, own, count, coll_core_proxy(core, ctx->rank));
    if (extras == 0)
        return own;
    bool comes_last = core.layout == COLL_CORE_RUNS;
    CollSum sum = coll_sum_begin(ctx, extras + 1, comes_last ? extras : 0, own, result, count);
    CollBatch receives = {0};
    for (int nth = 1; nth <= extras; nth++)
        coll_irecv(ctx, &receives, coll_sum_operand(ctx, &sum, comes_last ? extras - nth : nth),
                   count, coll_core_extra(core, ctx->rank, nth));
    coll_wait(ctx, &receives);
    coll_sum_finish(ctx, &sum);
    return result;
}

void coll_core_fold_out(const CollContext *ctx, CollCore core, void *vector, int64_t count)
{
    if (!coll_in_core(ctx, core))
        coll_recv(ctx, vector, count, coll_core_proxy(core, ctx->rank));
    CollBatch sends = {0};
    for (int nth = 1, extras = coll_own_extras(ctx, core); nth <= extras; nth++)
        coll_isend(ctx, &sends, vector, count, coll_core_extra(core, ctx->rank, nth));
    coll_wait(ctx, &sends);
}

typedef struct {
    CollKnomialGroup group;
    CollSum sum;
    CollBatch batch;
} Round;

static void post_receives(const CollContext *ctx, CollCore core, Round *round, const void *own,
                          void *result, int64_t count)
{
    CollKnomialGroup group = round->group;
    round->sum = coll_sum_begin(ctx, group.members, group.digit, own, result, count);
    for (int nth = 1; nth < group.members; nth++) {
        int digit = coll_group_peer(group, COLL_DOWNWARDS, nth);
        coll_irecv(ctx, &round->batch, coll_sum_operand(ctx, &round->sum, digit), count,
                   coll_core_member(core, group, digit));
    }
}

static void send_and_reduce(const CollContext *ctx, CollCore core, Round *round,
                            CollPeerOrder order)
{
    for (int nth = 1; nth < round->group.members; nth++)
        coll_isend(ctx, &round->batch, round->sum.own, round->sum.count,
                   coll_core_member(core, round->group, coll_group_peer(round->group, order, nth)));
    coll_wait(ctx, &round->batch);
    coll_sum_finish(ctx, &round->sum);
}

void coll_exchange_between_buffers(const CollContext *ctx, CollCore core, const void *input,
                                   void *output, int64_t count)
{
    int rounds = coll_in_core(ctx, core) ? coll_core_rounds(core) : 0;
    bool folds = coll_own_extras(ctx, core) > 0;
    /* The results alternate between the two, so that the last one lands in the output. */
    bool next = input == output || (rounds + folds) % 2 == 0;
    bool needs_spare = rounds > 0 && (rounds + folds > 1 || next);
    void *buffers[2] = {output, coll_scratch(ctx, needs_spare ? count : 0)};

    const void *own = coll_core_fold_in(ctx, core, input, buffers[next], count);
    next = next != folds;
    for (int64_t distance = 1; rounds > 0; rounds--, distance *= core.radix, next = !next) {
        Round round = {.group = coll_core_group(core, ctx->rank, distance)};
        post_receives(ctx, core, &round, own, buffers[next], count);
        send_and_reduce(ctx, core, &round, COLL_UPWARDS);
        own = buffers[next];
    }
    if (coll_in_core(ctx, core))
        coll_copy(ctx, output, own, count);
    coll_core_fold_out(ctx, core, output, count);
    coll_scratch_free(ctx, buffers[1]);
}

void coll_exchange_in_place(const CollContext *ctx, CollCore core, void *vector, int64_t count,
                            bool two_rounds)
{
    coll_core_fold_in(ctx, core, vector, vector, count);
    for (int64_t distance = coll_in_core(ctx, core) ? 1 : core.size; distance < core.size;) {
        Round rounds[2];
        int posted = 0;
        for (; posted <= two_rounds && distance < core.size; posted++, distance *= core.radix) {
            CollKnomialGroup group = coll_core_group(core, ctx->rank, distance);
            void *result = group.digit == group.members - 1 ? vector : coll_scratch(ctx, count);
            rounds[posted] = (Round){.group = group};
            post_receives(ctx, core, &rounds[posted], vector, result, count);
        }
        for (Round *round = rounds; round < rounds + posted; round++) {
            send_and_reduce(ctx, core, round, COLL_LOWEST_FIRST);
            coll_copy(ctx, vector, round->sum.result, count);
            if (round->sum.result != vector)
                coll_scratch_free(ctx, round->sum.result);
        }
    }
    coll_core_fold_out(ctx, core, vector, count);
}

double cost_core_fold(const CollPricing *p, CollCore core, double elements)
{
    return core.extras > 0 ? cost_burst(p, coll_core_extras_of(core, 0), elements) : 0;
}

CollCost cost_exchange(const CollPricing *p, CollCore core, double elements)
{
    double time = 2 * cost_core_fold(p, core, elements) +
                  coll_core_extras_of(core, 0) * cost_reduce(p, elements);
    for (int64_t distance = 1; distance < core.size; distance *= core.radix) {
        int peers = coll_core_group(core, 0, distance).members - 1;
        time += cost_burst(p, peers, elements) + peers * cost_reduce(p, elements);
    }
    return (CollCost){time, core.radix == 2 && core.extras == 0};
}

CollCost cost_exchange_in_place(const CollPricing *p, CollCore core)
{
    return cost_then(cost_exact((1 + coll_core_rounds(core)) * cost_copy(p, p->count)),
                     cost_exchange(p, core, p->count));
}
