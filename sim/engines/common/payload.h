/* Memory for a timed run: payload is never stored or moved, while bookkeeping really is.
 *
 * The user's buffers and built-ins' scratch are unbacked: addresses in one range that all ranks
 * share. A loaded function's own blocks are sparse (see sparse.h), and payload in them is zeros. So
 * every copy and message between them takes effect, wherever in a block the bookkeeping lies.
 * What a receive, a reduction or a copy of payload has used counts as payload, and is charged. */
#pragma once

#include "sim/engines/common/meter.h"

typedef struct PayloadRank PayloadRank;

typedef struct {
    Meter *meter;
    gboolean loaded;
    guintptr start, size; /* of the unbacked range */
    guintptr buffer_bytes;
    PayloadRank *of_rank;
    gint64 largest_buffer;  /* `buffer_bytes` before it was rounded up */
    gint64 spare_addresses; /* for blocks that are mappings */
    long faults_at_trim;
} Payload;

/* `buffer_bytes` is the largest buffer of the call. For a `loaded` function the unbacked range can
 * be read and written; for a built-in that is a crash. Scratch is counted on `meter`. */
Payload *payload_new(Meter *meter, gboolean loaded, gint64 buffer_bytes, GError **error);
void payload_free(Payload *payload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Payload, payload_free)

/* The user's buffer for a BufferRole. */
void *payload_buffer(const Payload *payload, int role);

/* MPI_Alloc_mem, malloc or calloc, and realloc. NULL for a size that no machine has; a
 * lack of memory on this one ends the process. */
void *payload_alloc_mem(Payload *payload, int rank, size_t size);
void *payload_malloc(Payload *payload, int rank, size_t size);
void *payload_realloc(Payload *payload, int rank, void *block, size_t size);

/* MPI_Free_mem and free. */
void payload_release(Payload *payload, int rank, void *block);

static inline gboolean payload_is_unbacked(const Payload *payload, const void *address)
{
    return (guintptr)address - payload->start < payload->size;
}

/* Whether a send from `buffer` may carry bookkeeping. The engine must then deliver it, sparsely,
 * unless the receive buffer is unbacked. */
gboolean payload_send(Payload *payload, int rank, const void *buffer, gint64 bytes);

/* Call for the buffer of each receive. */
void payload_receive(Payload *payload, int rank, void *buffer, gint64 bytes);

/* memmove. Returns whether it was payload, which the engine then charges and counts. */
gboolean payload_copy(Payload *payload, int rank, void *to, const void *from, size_t size);

/* Whether MPI_Reduce_local has real operands, on which the engine should compute. */
gboolean payload_reduce(Payload *payload, int rank, const void *in, void *inout, size_t size);

/* A caveat for the result if a loaded function used its buffers' contents directly, or NULL. */
const char *payload_caveat(const Payload *payload);
