/* Reducing the operands of several ranks, all received at once, in their order. */
#pragma once

#include "algorithms/base/algorithm.h"

/* The result takes the exact place of one operand and touches no other, so no reduction reads what
 * it has already overwritten. */
typedef struct {
    int operands;
    int own_index;
    const void *own;
    void *result;
    int64_t count;
    int in_result; /* the operand that starts out there */
    void *inbuf;
} CollOrderedReduction;

/* `own` is only read, unless it is `result`. If it is the last operand or is not `result`, the
 * operands are grouped from the right, and so alike on every rank. */
CollOrderedReduction coll_ordered_begin(const CollContext *ctx, int operands, int own_index,
                                        const void *own, void *result, int64_t count);

/* Where an operand is to be received. */
void *coll_ordered_operand(const CollContext *ctx, const CollOrderedReduction *reduction,
                           int index);

/* Once all have arrived. */
void coll_ordered_finish(const CollContext *ctx, const CollOrderedReduction *reduction);
