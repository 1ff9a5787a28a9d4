/* Whose inputs went into a value, in 64 bits.
 *
 * For a commutative operation it is the sum of a hash of each rank, which forgets the order. For
 * any other, it is the first and last rank of a run in rising order, exactly; operands that do not
 * join into such a run give a hash that no run equals. Where an operand may be taken twice, as in a
 * maximum, and there are no more ranks than bits, it is their set. */
#pragma once

#include <glib.h>

/* Starts a run. With `recording`, it keeps what provenance_explain() needs. */
void provenance_begin(int ranks, gboolean commutative, gboolean idempotent, gboolean recording);

/* The inputs of ranks `first` to `last`, in this order. */
guint64 provenance_of_ranks(int first, int last);
guint64 provenance_combine(guint64 left, guint64 right);

/* How `members` differs from ranks `first` to `last`: "lacks ranks 2, 4-6". In the region. */
const char *provenance_explain(guint64 members, int first, int last);
