#include "algorithms/phases/two_way_ring.h"

typedef struct {
    const void *input;
    const CollBlocks *blocks;
    int ways;
    void *output; /* takes the last step's part; NULL if that must go through scratch */
} Rings;

/* One direction. A part is received in a slot, gains the own operand there and is sent on. */
typedef struct {
    int way;
    void *slots[2];
    CollBatch receive, sends[2];
} Ring;

/* The part that this rank sends in `step`, and receives in the step before. */
static CollRange part_in(const CollContext *ctx, const Rings *rings, int way, int step)
{
    int block = coll_neighbor(ctx, way == 0 ? -1 - step : 1 + step);
    return coll_range_part(coll_block(rings->blocks, block), rings->ways, way);
}

static void *place_in(const CollContext *ctx, const Rings *rings, const Ring *ring, int step)
{
    if (step < ctx->size - 1 || !rings->output)
        return ring->slots[step % 2];
    int64_t start = part_in(ctx, rings, ring->way, step).start;
    return coll_at(ctx, rings->output, start - coll_block_start(rings->blocks, ctx->rank));
}

static void advance(const CollContext *ctx, const Rings *rings, Ring *ring, int step)
{
    int forward = ring->way == 0 ? 1 : -1;
    CollRange part = part_in(ctx, rings, ring->way, step);
    void *own = coll_at(ctx, rings->input, part.start), *sum = own;
    if (step > 0) {
        sum = place_in(ctx, rings, ring, step);
        coll_wait(ctx, &ring->receive);
        coll_reduce(ctx, own, sum, part.count);
    }
    if (step < ctx->size - 1)
        coll_isend(ctx, &ring->sends[step % 2], sum, part.count, coll_neighbor(ctx, forward));
    coll_wait(ctx, &ring->sends[(step + 1) % 2]);
    if (step < ctx->size - 1)
        coll_irecv(ctx, &ring->receive, place_in(ctx, rings, ring, step + 1),
                   part_in(ctx, rings, ring->way, step + 1).count, coll_neighbor(ctx, -forward));
}

void coll_two_way_reduce_scatter(const CollContext *ctx, const void *input,
                                 const CollBlocks *blocks, void *output, bool overlapping)
{
    Rings rings = {input, blocks, blocks->total > ctx->size ? 2 : 1, overlapping ? NULL : output};
    int64_t longest = coll_ceil_div(coll_longest_block(blocks, ctx->size), rings.ways);
    void *scratch = coll_scratch(ctx, 2 * longest * rings.ways);
    Ring ring[2];
    for (int way = 0; way < rings.ways; way++)
        ring[way] = (Ring){way, .slots = {coll_at(ctx, scratch, 2 * longest * way),
                                          coll_at(ctx, scratch, 2 * longest * way + longest)}};
    for (int step = 0; step < ctx->size; step++)
        for (int way = 0; way < rings.ways; way++)
            advance(ctx, &rings, &ring[way], step);

    for (int way = 0; overlapping && way < rings.ways; way++) {
        CollRange part = part_in(ctx, &rings, way, ctx->size - 1);
        coll_copy(ctx, coll_at(ctx, output, part.start - coll_block_start(blocks, ctx->rank)),
                  place_in(ctx, &rings, &ring[way], ctx->size - 1), part.count);
    }
    coll_scratch_free(ctx, scratch);
}

double cost_two_way_steps(const CollCostArgs *p, double block)
{
    if (block <= 1)
        return (p->ranks - 1) * (cost_message(p, block) + cost_reduce(p, block));
    /* One direction's latency and reduction hide behind the other's bytes. */
    double half = block / 2, alone = cost_message(p, half) + cost_reduce(p, half);
    double shared = 2 * cost_longer(cost_gap(p, half), cost_reduce(p, half));
    return alone + shared / 2 + (p->ranks - 2) * cost_longer(alone, shared);
}

void coll_run_two_way_ring(const CollContext *ctx, const CollChoice *choice, const CollCall *call)
{
    (void)choice;
    CollBlocks blocks = coll_call_blocks(ctx, call);
    coll_two_way_reduce_scatter(ctx, coll_input(call), &blocks, call->recv,
                                call->send == MPI_IN_PLACE);
}

CollCost cost_two_way_ring(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    return cost_estimate(cost_two_way_steps(p, (double)p->count));
}
