/* What a collective must compute, taken from its descriptor and from no algorithm.
 *
 * Data is named by its position. In a collective that reduces, that is the index in a rank's input.
 * In one that only moves data, the inputs of all ranks are numbered through, rank after rank. The
 * gaps between the blocks that a v collective sends count as input, which belongs nowhere. */
#pragma once

#include "sim/case/layout.h"

/* A run of elements in one of a rank's buffers. */
typedef struct {
    BufferRole role;
    gint64 start, length;
    gint64 position;           /* of the first element; the others follow */
    int first_rank, last_rank; /* whose inputs are reduced into it, in this order */
} Span;

/* What the rank brings; of length 0 if nothing. */
Span expectation_input(const Layout *layout, int rank);

/* The `index`-th part of what the rank must end with. FALSE when there are no more. */
gboolean expectation_output(const Layout *layout, int rank, int index, Span *span);

/* The `index`-th gap between the blocks that the rank receives, which must stay unwritten. FALSE
 * when there are no more. The gaps of an alltoallv in place hold input, and are among the outputs.
 */
gboolean expectation_gap(const Layout *layout, int rank, int index, Span *span);

/* The buffer whose content must be the same on all ranks to the last bit, or N_BUFFERS. */
BufferRole expectation_agreed_buffer(const Case *call);

/* "element 2 of rank 5's input", for a collective that only moves data. */
char *expectation_describe_position(const Layout *layout, gint64 position);

/* "send buffer" and so on. */
const char *expectation_buffer_name(const Case *call, BufferRole role);
