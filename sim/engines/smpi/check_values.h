/* Real data for the checks on SMPI: what each rank brings, and how two elements combine. */
#pragma once

#include "sim/case/case.h"

enum { VALUE_MOST_BYTES = 12 };

/* The data of one element, without gaps. */
typedef struct {
    guint8 bytes[VALUE_MOST_BYTES];
    double number; /* of a floating-point operand: its value, with double's precision */
} Value;

/* Pseudo-random. Floating-point terms have all their digits, so that a sum shows its grouping. */
Value value_make(const Case *call, guint64 seed, int rank, gint64 position);

/* inout = in (op) inout, for a user's operation or a sum of integers. The non-commutative operation
 * composes the affine maps x -> ax + b whose a and b are an element's halves. */
void value_apply(CaseOp op, int size, const guint8 *in, guint8 *inout);

/* left = left (op) right */
void value_accumulate(const Case *call, Value *left, const Value *right);

/* Whether `bytes` is `expected`, up to the rounding of a floating-point sum or product of `terms`
 * terms. */
gboolean value_matches(const Case *call, const guint8 *bytes, const Value *expected, int terms);

/* `bytes` as a number or in hexadecimal. */
char *value_describe(const Case *call, const guint8 *bytes);
