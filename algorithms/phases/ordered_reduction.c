#include "algorithms/phases/ordered_reduction.h"

/* Receiving one operand straight into the result saves copying the own one there. The own one is
 * read only, though, so it can stand to the right of the result only if the operation commutes. */
CollOrderedReduction coll_ordered_begin(const CollContext *ctx, int operands, int own_index,
                                        const void *own, void *result, int64_t count)
{
    int last = operands - 1;
    int in_result = own_index == last ? last - 1 : last;
    if (own == result || (own_index == last && (last == 0 || !ctx->state->commutative))) {
        coll_copy(ctx, result, own, count);
        in_result = own_index;
    }
    int slots = operands - (in_result == own_index ? 1 : 2);
    void *inbuf = coll_scratch(ctx, slots * count);
    return (CollOrderedReduction){operands, own_index, own, result, count, in_result, inbuf};
}

void *coll_ordered_operand(const CollContext *ctx, const CollOrderedReduction *reduction, int index)
{
    if (index == reduction->in_result)
        return reduction->result;
    if (index == reduction->own_index)
        return (void *)reduction->own;
    int slot = index - (index > reduction->own_index) -
               (reduction->in_result != reduction->own_index && index > reduction->in_result);
    return coll_at(ctx, reduction->inbuf, slot * reduction->count);
}

void coll_ordered_finish(const CollContext *ctx, const CollOrderedReduction *reduction)
{
    for (int index = reduction->in_result + 1; index < reduction->operands; index++)
        coll_reduce_after(ctx, reduction->result, coll_ordered_operand(ctx, reduction, index),
                          reduction->count);
    for (int index = reduction->in_result - 1; index >= 0; index--)
        coll_reduce(ctx, coll_ordered_operand(ctx, reduction, index), reduction->result,
                    reduction->count);
    coll_scratch_free(ctx, reduction->inbuf);
}
