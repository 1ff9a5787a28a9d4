/* The buffers of a case on each rank, as they follow from its collective's descriptor. */
#pragma once

#include "sim/case/case.h"

typedef enum { BUFFER_SEND, BUFFER_RECV, BUFFER_TOTAL, N_BUFFERS } BufferRole;

enum { BUFFER_UNUSED = -1 };

typedef struct {
    const Case *call;
    const CollCollectiveInfo *info;
    int *counts;       /* each rank's block; NULL if the collective takes one count */
    int64_t *offsets;  /* their running sums */
    gint64 all_blocks; /* elements in all ranks' blocks together */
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
