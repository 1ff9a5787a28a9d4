/* How the blocks of a v collective or of reduce_scatter follow from a case: how long each is, and
 * where it lies in a buffer. */
#pragma once

#include "sim/case/case.h"

typedef struct {
    gint64 start, length;
} BlockGap;

/* A buffer with one block for each rank. */
typedef struct {
    int *counts, *displs; /* as MPI takes them; `displs` is void unless `fits_int` */
    int64_t *offsets;     /* the P + 1 running sums of the counts */
    int64_t *starts;      /* NULL if each block starts at its offset */
    gint64 elements;      /* in the buffer */
    GArray *gaps;         /* of BlockGap: what no block covers */
    gboolean fits_int;
} BlockRow;

/* The kinds of CaseBlocks that the collective has: so many, from the first on. */
int blocks_n_kinds(CollCollective collective);

/* The elements of each rank's block, which are at most the count. Not for alltoallv. */
int *blocks_counts(const Case *call);

/* The buffers that are sent, or those that are received. Rank r has row r % length, and there are
 * only a few rows unless the case lists an alltoallv's sizes. */
GArray *blocks_rows(const Case *call, gboolean sent);

static inline gint64 block_row_start(const BlockRow *row, int rank)
{
    return row->starts ? row->starts[rank] : row->offsets[rank];
}

/* The bytes that a decision goes by. For allgatherv that is the mean block, which all ranks know.
 */
gint64 blocks_decisive_bytes(const Case *call);
