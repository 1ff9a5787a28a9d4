/* Each rank's address space, as a list of blocks.
 *
 * The caller's buffers, built-ins' scratch and very large allocations are unbacked: addresses with
 * no memory behind them. Other allocations come from one lazily backed arena, whose pages only
 * bookkeeping ever touches. Only a run that has allocated much reuses addresses. */
#pragma once

#include "sim/engines/symbolic/checker.h"
#include "sim/engines/symbolic/range_map.h"

typedef struct Claim Claim;

/* The pending sends or receives on a block, and offsets between which all of them lie. */
typedef struct {
    Claim *first;
    gint64 low, high;
} Claims;

/* The first values are those of BufferRole. */
typedef enum { BLOCK_ALLOCATED = N_BUFFERS, BLOCK_STACK, BLOCK_STATIC } BlockKind;

typedef struct Block Block;
struct Block {
    Block *next;
    guintptr base; /* 0 for the stack and for static data, whose bounds are unknown */
    RangeMap map;
    Claims sends, receives;
    const void *site;  /* of the allocation */
    MPI_Datatype type; /* of the caller's buffer; else NULL */
    guint8 kind;
    bool backed;
    bool is_input; /* which must not be written */
    bool ignored;  /* a buffer that MPI gives this rank no right to use */
};

/* FALSE if the arena cannot be reserved. */
void memory_prepare(void);
void memory_begin(int ranks);

Block *memory_add_buffer(int rank, BufferRole role, gint64 elements, MPI_Datatype type);
Block *memory_buffer(int rank, BufferRole role);

/* For the running rank. */
Block *memory_allocate(size_t bytes, gboolean unbacked, const void *site);
void memory_release(Block *block);

/* Zeroes part of the arena without touching all its pages. */
void memory_zero(void *address, gsize bytes);

/* Whether `address` is unbacked or in the arena, be it in a block or not. */
gboolean memory_is_managed(const void *address);

gboolean memory_is_backed(const void *address);

/* The running rank's block that holds or ends at `address`, or NULL. */
Block *memory_find(const void *address);

/* The same for an address that is not managed, if an operation has made that block already. */
Block *memory_find_unmanaged(const void *address);

/* The head of the rank's list, which has the buffers of its calls and its live allocations. */
const Block *memory_blocks(int rank);

/* "elements 3-4 of its receive buffer". `end` is exclusive. */
const char *memory_describe(const Block *block, gint64 start, gint64 end);

/* The same for bytes outside the running rank's blocks, by the nearest of them. */
const char *memory_describe_stray(const void *address, gint64 bytes);
