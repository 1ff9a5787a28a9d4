#include "algorithms/phases/sparbit.h"

void coll_sparbit_allgather(const CollContext *ctx, void *vector, const CollBlocks *blocks)
{
    for (int64_t distance = coll_floor_power(ctx->size - 1, 2); distance > 0; distance /= 2) {
        CollBatch batch = {0};
        for (int64_t behind = distance; behind < ctx->size; behind += 2 * distance) {
            CollRange out = coll_block(blocks, coll_neighbor(ctx, distance - behind));
            CollRange in = coll_block(blocks, coll_neighbor(ctx, -behind));
            if (out.count > 0)
                coll_isend(ctx, &batch, coll_at(ctx, vector, out.start), out.count,
                           coll_neighbor(ctx, distance));
            if (in.count > 0)
                coll_irecv(ctx, &batch, coll_at(ctx, vector, in.start), in.count,
                           coll_neighbor(ctx, -distance));
        }
        coll_wait(ctx, &batch);
    }
}

CollCost cost_sparbit_allgather(const CollChoice *choice, const CollCostArgs *p)
{
    (void)choice;
    int rounds = coll_ceil_log2(p->ranks);
    return (CollCost){cost_copy(p, p->count) + rounds * cost_message(p, p->count) +
                          (p->ranks - 1 - rounds) * cost_gap(p, p->count),
                      p->ranks - 1 == rounds};
}
