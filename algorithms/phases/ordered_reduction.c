#include "algorithms/phases/ordered_reduction.h"

/* Receiving one operand straight into the result saves copying the own one there. The own one is
 * read only, though, so it can stand to the right of the result only if the operation commutes. */
CollSum coll_sum_begin(const CollContext *ctx, int operands, int own_index, const void *own,
                       void *result, int64_t count)
{
    int last = operands - 1;
    int in_result = own_index == last ? last - 1 : last;
    if (own == result || (own_index == last && (last == 0 || !ctx->common->commutative))) {
        coll_copy(ctx, result, own, count);
        in_result = own_index;
    }
    int slots = operands - (in_result == own_index ? 1 : 2);
    void *inbox = coll_scratch(ctx, slots * count);
    return (CollSum){operands, own_index, own, result, count, in_result, inbox};
}

void *coll_sum_operand(const CollContext *ctx, const CollSum *sum, int index)
{
    if (index == sum->in_result)
        return sum->result;
    if (index == sum->own_index)
        return (void *)sum->own;
    int slot = index - (index > sum->own_index) -
               (sum->in_result != sum->own_index && index > sum->in_result);
    return coll_at(ctx, sum->inbox, slot * sum->count);
}

void coll_sum_finish(const CollContext *ctx, const CollSum *sum)
{
    for (int index = sum->in_result + 1; index < sum->operands; index++)
        coll_reduce_after(ctx, sum->result, coll_sum_operand(ctx, sum, index), sum->count);
    for (int index = sum->in_result - 1; index >= 0; index--)
        coll_reduce(ctx, coll_sum_operand(ctx, sum, index), sum->result, sum->count);
    coll_scratch_free(ctx, sum->inbox);
}
