#include "sim/engines/common/payload.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "models/support/error.h"
#include "sim/engines/common/sparse.h"
#include "sim/support/exhaustion.h"

enum {
    USER_BUFFERS = 3,
    ALIGNMENT = 1 << 16,
    MAPPED_FROM_BYTES = 128 << 10,
    PAYLOAD_FROM_BYTES = 64 << 20, /* no rank keeps this much bookkeeping */
    SCRATCH_BUFFERS = 64, /* a loaded function's unbacked scratch, in buffers of the call */
    FAULTS_BETWEEN_TRIMS = 1 << 13
};

/* Beyond any process's memory on 64-bit Linux, so it needs no mapping and cannot be touched. */
static const guintptr unmapped_start = (guintptr)1 << 61, unmapped_size = (guintptr)1 << 61;

typedef struct HeapBlock {
    struct HeapBlock *older;
    char *address;
    size_t size;
    gboolean is_mapping, is_scratch;
    size_t payload_start, payload_end; /* from the first to the last byte that payload has used */
} HeapBlock;

struct PayloadRank {
    HeapBlock *newest;
};

static guintptr aligned(guintptr size)
{
    return (size / ALIGNMENT + 1) * ALIGNMENT;
}

Payload *payload_new(Meter *meter, gboolean loaded, gint64 buffer_bytes, GError **error)
{
    Payload payload = {.meter = meter,
                       .loaded = loaded,
                       .start = unmapped_start,
                       .size = unmapped_size,
                       .buffer_bytes = aligned(buffer_bytes),
                       .largest_buffer = buffer_bytes,
                       .spare_addresses = exhaustion_address_space() / 4};
    if (loaded) {
        /* As much room for scratch as the address space can spare, down to none. */
        guintptr least = USER_BUFFERS * payload.buffer_bytes;
        guintptr scratch = MAX(SCRATCH_BUFFERS * payload.buffer_bytes, (guintptr)1 << 40);
        scratch = MIN(scratch, (guintptr)payload.spare_addresses) * 2;
        void *range = NULL;
        while (!range && scratch > 0) {
            scratch /= 2;
            range = sparse_map(least + scratch);
        }
        if (!range) {
            g_autofree char *why = exhaustion_describe();
            fail_simulation(error, "cannot reserve addresses for the buffers: the simulation %s",
                            why);
            return NULL;
        }
        payload.start = (guintptr)range;
        payload.size = least + scratch;
    }
    payload.of_rank = g_new0(PayloadRank, meter->ranks);
    return g_memdup2(&payload, sizeof payload);
}

void payload_free(Payload *payload)
{
    for (int rank = 0; rank < payload->meter->ranks; rank++)
        while (payload->of_rank[rank].newest)
            payload_release(payload, rank, payload->of_rank[rank].newest->address);
    if (payload->loaded)
        sparse_unmap(GSIZE_TO_POINTER(payload->start));
    g_free(payload->of_rank);
    g_free(payload);
}

void *payload_buffer(const Payload *payload, int role)
{
    return GSIZE_TO_POINTER(payload->start + role * payload->buffer_bytes);
}

static void count_as_scratch(Payload *payload, int rank, HeapBlock *block)
{
    if (!block->is_scratch)
        meter_count_scratch(payload->meter, rank, (gint64)block->size);
    block->is_scratch = TRUE;
}

static void mark(Payload *payload, int rank, HeapBlock *block, const char *address, size_t size)
{
    if (!block)
        return;
    count_as_scratch(payload, rank, block);
    size_t start = address - block->address;
    block->payload_start = MIN(block->payload_start, start);
    block->payload_end = MAX(block->payload_end, start + MIN(size, block->size - start));
}

static gboolean is_marked(const HeapBlock *block, const char *address, size_t size)
{
    size_t start = block ? address - block->address : 0;
    return block && start < block->payload_end && start + size > block->payload_start;
}

static HeapBlock *add_block(Payload *payload, int rank, void *address, size_t size)
{
    HeapBlock block = {payload->of_rank[rank].newest, address, size, .payload_start = size};
    return payload->of_rank[rank].newest = g_memdup2(&block, sizeof block);
}

/* A rank's unbacked blocks lie in the order of their age, so the newest ends highest. */
static void *allocate_unbacked(Payload *payload, int rank, size_t size)
{
    const HeapBlock *top = payload->of_rank[rank].newest;
    while (top && !payload_is_unbacked(payload, top->address))
        top = top->older;
    char *address = top ? top->address + aligned(top->size) : payload_buffer(payload, USER_BUFFERS);
    if (size >= payload->size || !payload_is_unbacked(payload, address + size))
        return NULL;
    count_as_scratch(payload, rank, add_block(payload, rank, address, size));
    return address;
}

static HeapBlock *allocate_sparse(Payload *payload, int rank, size_t size)
{
    gboolean maps = size >= MAPPED_FROM_BYTES && (gint64)size <= payload->spare_addresses;
    void *mapping = maps ? sparse_map(size) : NULL;
    void *address = mapping || size >= PAYLOAD_FROM_BYTES ? mapping : malloc(MAX(size, 1));
    if (!address)
        return NULL;
    HeapBlock *block = add_block(payload, rank, address, size);
    block->is_mapping = mapping != NULL;
    if (mapping)
        payload->spare_addresses -= (gint64)size;
    else
        sparse_clear(address, size);
    if (size >= PAYLOAD_FROM_BYTES)
        count_as_scratch(payload, rank, block);
    return block;
}

/* Where the addresses do not suffice for a block on each rank, large ones are unbacked. */
void *payload_malloc(Payload *payload, int rank, size_t size)
{
    if (size > EXHAUSTION_MOST_BYTES)
        return NULL;
    const HeapBlock *block = allocate_sparse(payload, rank, size);
    if (!block && payload->loaded && size >= PAYLOAD_FROM_BYTES)
        return exhaustion_check(allocate_unbacked(payload, rank, size), size);
    return exhaustion_check(block ? block->address : NULL, size);
}

/* Ranks share unbacked blocks, so bookkeeping in one would be lost. */
static void require_no_bookkeeping(const Payload *payload, const void *unbacked, const void *bytes,
                                   size_t size)
{
    if (payload->loaded && (guintptr)unbacked >= (guintptr)payload_buffer(payload, USER_BUFFERS) &&
        !sparse_is_zero(bytes, size))
        exhaustion_exit();
}

/* A function that clears its scratch, or loops over it, fills pages with zeros. */
static void trim(Payload *payload, int rank, const HeapBlock *used)
{
    struct rusage usage;
    if (!used || !used->is_mapping || getrusage(RUSAGE_SELF, &usage) != 0 ||
        usage.ru_minflt - payload->faults_at_trim < FAULTS_BETWEEN_TRIMS)
        return;
    for (const HeapBlock *block = payload->of_rank[rank].newest; block; block = block->older)
        if (block->is_mapping)
            sparse_trim(block->address, block->size);
    payload->faults_at_trim = usage.ru_minflt;
}

void *payload_alloc_mem(Payload *payload, int rank, size_t size)
{
    return payload->loaded ? payload_malloc(payload, rank, size)
                           : allocate_unbacked(payload, rank, size);
}

void payload_release(Payload *payload, int rank, void *block)
{
    HeapBlock **link = &payload->of_rank[rank].newest;
    while (*link && (*link)->address != block)
        link = &(*link)->older;
    g_autofree HeapBlock *found = *link;
    if (found)
        *link = found->older;
    if (found && found->is_scratch)
        meter_count_scratch(payload->meter, rank, -(gint64)found->size);
    if (found && found->is_mapping) {
        sparse_unmap(block);
        payload->spare_addresses += (gint64)found->size;
    } else if (!payload_is_unbacked(payload, block)) {
        free(block);
    } else if (found) {
        require_no_bookkeeping(payload, block, block, found->size);
    }
}

/* The real block that holds `address`, or NULL. */
static HeapBlock *find_block(const Payload *payload, int rank, const void *address)
{
    if (payload_is_unbacked(payload, address))
        return NULL;
    HeapBlock *block = payload->of_rank[rank].newest;
    while (block && (guintptr)address - (guintptr)block->address >= MAX(block->size, 1))
        block = block->older;
    return block;
}

void *payload_realloc(Payload *payload, int rank, void *block, size_t size)
{
    const HeapBlock *old = block ? find_block(payload, rank, block) : NULL;
    if (block && !old && !payload_is_unbacked(payload, block))
        return realloc(block, size);
    void *grown = payload_malloc(payload, rank, size);
    if (!grown || !block)
        return grown;
    HeapBlock *target = find_block(payload, rank, grown);
    size_t kept = old ? MIN(old->size, size) : size;
    if (old && target) {
        sparse_move(grown, block, kept);
        if (is_marked(old, block, kept))
            mark(payload, rank, target, target->address + old->payload_start,
                 old->payload_end - old->payload_start);
    } else {
        payload_copy(payload, rank, grown, block, kept);
    }
    payload_release(payload, rank, block);
    return grown;
}

gboolean payload_send(Payload *payload, int rank, const void *buffer, gint64 bytes)
{
    trim(payload, rank, find_block(payload, rank, buffer));
    return bytes > 0 && !payload_is_unbacked(payload, buffer);
}

void payload_receive(Payload *payload, int rank, void *buffer, gint64 bytes)
{
    HeapBlock *block = find_block(payload, rank, buffer);
    trim(payload, rank, block);
    mark(payload, rank, block, buffer, (size_t)bytes);
}

gboolean payload_copy(Payload *payload, int rank, void *to, const void *from, size_t size)
{
    gboolean to_unbacked = payload_is_unbacked(payload, to);
    gboolean from_unbacked = payload_is_unbacked(payload, from);
    if (size == 0 || (to_unbacked && from_unbacked))
        return size > 0;
    HeapBlock *source = find_block(payload, rank, from), *target = find_block(payload, rank, to);
    trim(payload, rank, target ? target : source);
    if (to_unbacked)
        require_no_bookkeeping(payload, to, from, size);
    else if (from_unbacked)
        sparse_clear(to, size);
    else
        sparse_move(to, from, size);
    if (from_unbacked || is_marked(source, from, size))
        mark(payload, rank, target, to, size);
    /* In scratch, what payload has not used yet is told from bookkeeping by its size. */
    gboolean in_scratch = (source && source->is_scratch) || (target && target->is_scratch);
    return to_unbacked || from_unbacked || is_marked(source, from, size) ||
           is_marked(target, to, size) || (in_scratch && size >= MAPPED_FROM_BYTES);
}

gboolean payload_reduce(Payload *payload, int rank, const void *in, void *inout, size_t size)
{
    HeapBlock *target = find_block(payload, rank, inout);
    if (!payload_is_unbacked(payload, in) && !payload_is_unbacked(payload, inout)) {
        gboolean of_payload = size >= MAPPED_FROM_BYTES || is_marked(target, inout, size) ||
                              is_marked(find_block(payload, rank, in), in, size);
        if (!of_payload || !sparse_is_zero(in, size) || !sparse_is_zero(inout, size))
            return TRUE;
    }
    mark(payload, rank, target, inout, size);
    return FALSE;
}

const char *payload_caveat(const Payload *payload)
{
    for (int role = 0; payload->loaded && role < USER_BUFFERS; role++) {
        unsigned char touched = 0;
        if (mincore(payload_buffer(payload, role), 1, &touched) == 0 && (touched & 1))
            return "the function works on the payload itself; only memcpy, memmove and "
                   "MPI_Reduce_local are charged";
    }
    return NULL;
}
