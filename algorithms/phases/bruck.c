#include "algorithms/phases/bruck.h"

/* A round's digit: distances come in runs of `unit` with the same one, every `period`. */
typedef struct {
    int64_t unit, period;
} Digit;

/* How many distances have a digit that is worth `hop`. */
static int64_t blocks_moving(int ranks, Digit digit, int64_t hop)
{
    return ranks / digit.period * digit.unit +
           coll_max(0, coll_min(ranks % digit.period - hop, digit.unit));
}

static void repack(const CollContext *ctx, void *filed, void *packed, int64_t count, Digit digit,
                   int64_t hop, bool packing)
{
    for (int64_t first = hop, done = 0; first < ctx->size; first += digit.period) {
        void *in_file = coll_at(ctx, filed, first * count);
        void *in_pack = coll_at(ctx, packed, done);
        int64_t length = coll_min(digit.unit, ctx->size - first) * count;
        coll_copy(ctx, packing ? in_pack : in_file, packing ? in_file : in_pack, length);
        done += length;
    }
}

static void route(const CollContext *ctx, void *filed, void *out, void *in, int64_t count,
                  Digit digit)
{
    int64_t end = coll_min(digit.period, ctx->size);
    CollBatch batch = {0};
    for (int64_t hop = digit.unit, at = 0; hop < end; hop += digit.unit) {
        int64_t length = blocks_moving(ctx->size, digit, hop) * count;
        repack(ctx, filed, coll_at(ctx, out, at), count, digit, hop, true);
        int to = coll_neighbor(ctx, hop), from = coll_neighbor(ctx, -hop);
        if (end <= 2 * digit.unit) {
            /* The round's only message, as always with radix 2. */
            coll_sendrecv(ctx, out, length, to, in, length, from);
        } else {
            coll_irecv(ctx, &batch, coll_at(ctx, in, at), length, from);
            coll_isend(ctx, &batch, coll_at(ctx, out, at), length, to);
        }
        at += length;
    }
    coll_wait(ctx, &batch);
    for (int64_t hop = digit.unit, at = 0; hop < end; hop += digit.unit) {
        repack(ctx, filed, coll_at(ctx, in, at), count, digit, hop, false);
        at += blocks_moving(ctx->size, digit, hop) * count;
    }
}

void coll_bruck_alltoall(const CollContext *ctx, const CollCall *call, int64_t radix)
{
    int64_t count = call->count, total = ctx->size * count;
    void *filed = coll_scratch(ctx, total);
    /* With radix 2 at most half of the blocks move, so both ends of a round fit in the output. */
    int64_t moving = total - coll_ceil_div(ctx->size, radix) * count;
    void *spare = coll_scratch(ctx, 2 * moving > total ? moving : 0);
    void *inbuf = spare ? spare : coll_at(ctx, call->recv, moving);
    coll_copy_rotated(ctx, filed, coll_input(call), total, ctx->rank * count);
    for (int64_t unit = 1; unit < ctx->size; unit *= radix)
        route(ctx, filed, call->recv, inbuf, count, (Digit){unit, unit * radix});
    for (int distance = 0; distance < ctx->size; distance++)
        coll_copy(ctx, coll_at(ctx, call->recv, coll_neighbor(ctx, -distance) * count),
                  coll_at(ctx, filed, distance * count), count);
    coll_scratch_free(ctx, spare);
    coll_scratch_free(ctx, filed);
}

CollCost cost_bruck_alltoall(const CollCostArgs *p, int64_t radix)
{
    double n = (double)p->count, time = 2 * cost_copy(p, p->ranks * n);
    for (int64_t unit = 1; unit < p->ranks; unit *= radix) {
        double moving =
            (double)(p->ranks - blocks_moving(p->ranks, (Digit){unit, unit * radix}, 0));
        double messages = (double)(coll_min(radix, coll_ceil_div(p->ranks, unit)) - 1);
        time +=
            cost_back_to_back(p, messages, moving / messages * n) + 2 * cost_copy(p, moving * n);
    }
    return (CollCost){time, radix == 2};
}
