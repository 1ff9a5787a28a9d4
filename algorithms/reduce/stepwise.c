/* Up a k-nomial tree, one level at a time: a rank receives from its nearest k-1 children and
 * reduces before it turns to the next. To keep a non-commutative operation in order, the tree then
 * ends at rank 0, which passes the result to the root.
 *
 * After:  UCC's TL/UCP reduce knomial. With radix=2:first_copy=1, MPICH's reduce binomial.
 * Limits: none. A non-commutative operation costs copies.
 * Cost:   log_k P rounds of k-1 whole vectors.
 * Trace:  on 7 ranks, radix 3   1>0 2>0 4>3 5>3;  3>0 6>0
 */
#include "algorithms/phases/exchange.h"
#include "algorithms/phases/ordered_reduction.h"

enum { RADIX, FIRST_COPY };

static const CollParam first_copy = {
    .name = "first_copy",
    .kind = COLL_PARAM_NUMBER,
    .preset = "0",
    .help = "1 has every rank copy its input before it starts",
    .max = 1,
};

static void add_level(const CollContext *ctx, int64_t distance, int children, const void *own,
                      void *result, int64_t count)
{
    CollOrderedReduction reduction = coll_ordered_begin(ctx, 1 + children, 0, own, result, count);
    CollBatch receives = {0};
    for (int i = 1; i <= children; i++)
        coll_irecv(ctx, &receives, coll_ordered_operand(ctx, &reduction, i), count,
                   (int)(ctx->rank + i * distance));
    coll_wait(ctx, &receives);
    coll_ordered_finish(ctx, &reduction);
}

static void climb(const CollContext *ctx, int64_t radix, const void *own, void *result,
                  int64_t count)
{
    for (int64_t distance = 1; distance < ctx->size; distance *= radix) {
        int past_parent = (int)(ctx->rank % (distance * radix));
        if (past_parent > 0) {
            coll_send(ctx, own, count, ctx->rank - past_parent);
            return;
        }
        int children = (int)coll_min(radix - 1, (ctx->size - 1 - ctx->rank) / distance);
        if (children > 0) {
            add_level(ctx, distance, children, own, result, count);
            own = result;
        }
    }
}

static void run(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    int64_t count = call->count, radix = choice->values[RADIX];
    int top = ctx->state->commutative ? call->root : 0;
    CollContext rooted = coll_rooted_at(ctx, top);
    bool is_root = ctx->rank == call->root;
    bool writes = choice->values[FIRST_COPY] || rooted.rank % radix == 0;
    void *scratch = coll_scratch(ctx, writes && !is_root ? count : 0);
    void *result = is_root ? call->recv : scratch;
    const void *own = coll_input(call);
    if (choice->values[FIRST_COPY]) {
        coll_copy(ctx, result, own, count);
        own = result;
    }
    climb(&rooted, radix, own, result, count);
    if (ctx->rank == top && !is_root)
        coll_send(ctx, result, count, call->root);
    else if (ctx->rank != top && is_root)
        coll_recv(ctx, result, count, top);
    coll_scratch_free(ctx, scratch);
}

static CollCost cost(const CollChoice *choice, const CollCostArgs *p)
{
    int64_t radix = choice->values[RADIX];
    double time = choice->values[FIRST_COPY] ? cost_copy(p, p->count) : 0;
    for (int64_t distance = 1; distance < p->ranks; distance *= radix) {
        double children = (double)coll_min(radix - 1, (p->ranks - 1) / distance);
        time += cost_back_to_back(p, children, p->count) + children * cost_reduce(p, p->count);
    }
    return (CollCost){time, radix == 2 && coll_is_power_of_two(p->ranks)};
}

const CollAlgorithm coll_reduce_stepwise = {
    .collective = COLL_REDUCE,
    .name = "stepwise",
    .summary = "up a k-nomial tree, one level at a time",
    .params = {[RADIX] = &coll_param_radix_2, [FIRST_COPY] = &first_copy},
    .logarithmic = true,
    .cost_formula = COST_EXCHANGE,
    .cost = cost,
    .run = run,
};
