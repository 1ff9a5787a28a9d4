/* The buffers of a case on each rank, as they follow from its collective's descriptor. */
#pragma once

#include "sim/case/blocks.h"

typedef enum { BUFFER_SEND, BUFFER_RECV, BUFFER_TOTAL, N_BUFFERS } BufferRole;

enum { BUFFER_UNUSED = -1 };

typedef struct {
    const Case *call;
    const CollCollectiveInfo *info;
    int *counts;       /* each rank's block; NULL if the collective takes one count */
    int64_t *offsets;  /* their running sums */
    gint64 all_blocks; /* elements in all ranks' blocks together */
    /* Of a v collective's buffers with a block for each rank; see blocks_rows(). `all_blocks` is
     * then the length of the longest, gaps included. */
    GArray *rows[N_BUFFERS];
} Layout;

/* `call` must outlive it. */
Layout layout_of(const Case *call);
void layout_clear(Layout *layout);

/* Where a rank's block lies among those of all ranks, in elements. */
gint64 layout_block_start(const Layout *layout, int rank);
gint64 layout_block_length(const Layout *layout, int rank);

/* The buffer that MPI_IN_PLACE stands for on this rank; N_BUFFERS if none. */
BufferRole layout_in_place(const Layout *layout, int rank);

/* The elements that MPI requires `rank` to provide in a buffer. BUFFER_UNUSED where the standard
 * ignores the argument or MPI_IN_PLACE stands for it. */
gint64 layout_elements(const Layout *layout, int rank, BufferRole role);

/* The blocks in that buffer of a v collective, if `rank` has it and it has one for each rank. */
const BlockRow *layout_row(const Layout *layout, int rank, BufferRole role);

/* What MPI's function takes for a buffer: a count, or counts and perhaps displacements. A v
 * collective gets 0 and NULL where they are ignored. */
typedef struct {
    gint64 count;
    const int *counts, *displs;
} LayoutCounts;

LayoutCounts layout_counts(const Layout *layout, int rank, BufferRole role);

/* NULL if MPI's function can take the case, or else what it needs. Only built-ins can run it then.
 */
const char *layout_unmet_by_mpi(const Case *call);
