/* What a datatype says: where its bytes lie, and which basic types they are.
 *
 * The data of a buffer, in the order in which a message carries it, is its stream. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "sim/engines/runtime/include/mpi.h"

/* `count` pieces of `bytes` each, `stride` apart. */
typedef struct {
    gint64 offset, count, bytes, stride;
    gint64 packed;  /* where it starts in the stream */
    bool owns_gaps; /* nothing of value lies between its pieces; see datatype_spaced() */
} Strip;

typedef enum {
    NUMBER_BYTE, /* MPI_BYTE and MPI_PACKED */
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_REAL,
    NUMBER_COMPLEX,
    NUMBER_PAIR, /* a value and its index */
    NUMBER_DERIVED
} NumberKind;

typedef struct {
    MPI_Datatype basic;
    gint64 bytes;
} SignatureRun;

/* The arguments of a constructor, as MPI_Type_get_contents returns them. */
typedef struct {
    int combiner;
    int n_integers, n_addresses, n_types;
    int *integers;
    MPI_Aint *addresses;
    MPI_Datatype *types;
    bool is_large; /* from a large-count form, and so not recorded */
} TypeContents;

typedef struct CollsimTypeMap {
    const Strip *strips;           /* of one element */
    const SignatureRun *signature; /* repeats every `period` bytes of the stream */
    int n_strips, n_runs;
    gint64 period;
    NumberKind number;
    int alignment;
    bool is_dense;       /* a buffer is its own stream, from the type's offset on */
    bool is_solid;       /* no other data can lie between a buffer's first byte and its last */
    bool has_set_bounds; /* by MPI_Type_create_resized */
    TypeContents contents;
} TypeMap;

/* For a harness: a committed type whose elements are `size` bytes of `basic`, `offset` bytes into
 * an `extent`. Its gaps are the caller's, so the symbolic engine follows it at any count for the
 * cost of one element, and so with contiguous types of it. It lasts until the end of the coming or
 * the current run. `name` is kept. */
MPI_Datatype datatype_spaced(const char *name, MPI_Datatype basic, gint64 size, gint64 extent,
                             gint64 offset);

/* Walks over the bytes `at` to `end` of a buffer's stream. Offsets are from its address. */
typedef struct {
    MPI_Datatype type;
    gint64 at, end;
    Strip strip;
} TypeWalk;

gboolean datatype_walk(TypeWalk *walk);

typedef struct {
    gint64 low, high;
} ByteSpan;

static inline ByteSpan strip_span(const Strip *strip)
{
    gint64 last = (strip->count - 1) * strip->stride;
    return (ByteSpan){strip->offset + MIN(last, 0), strip->offset + MAX(last, 0) + strip->bytes};
}

ByteSpan datatype_scattered_span(MPI_Datatype type, gint64 start, gint64 end);

/* Where the bytes `start` to `end` of the stream lie. There must be some. */
static inline ByteSpan datatype_span(MPI_Datatype type, gint64 start, gint64 end)
{
    return type->is_plain ? (ByteSpan){start, end} : datatype_scattered_span(type, start, end);
}

/* The address `offset` bytes on from a buffer, which may be MPI_BOTTOM. */
static inline char *buffer_at(const void *buffer, gint64 offset)
{
    return (char *)((guintptr)buffer + (guintptr)offset);
}

/* Calls `visit` for each contiguous piece of the bytes `start` to `end` of a buffer's stream. */
typedef void (*PieceVisitor)(char *piece, gint64 packed, gint64 bytes, void *data);
void datatype_foreach_piece(MPI_Datatype type, const void *buffer, gint64 start, gint64 end,
                            PieceVisitor visit, void *data);

/* The lowest offset that two strips share, or G_MAXINT64. */
gint64 strips_first_common(const Strip *one, const Strip *other);

typedef struct {
    gint64 at; /* in the stream */
    MPI_Datatype one, other;
} SignatureDifference;

/* Whether two streams differ in the basic types of their first `bytes`. Bytes and packed data go
 * with anything, and two names for one kind and size of number are the same. */
gboolean datatype_signatures_differ(MPI_Datatype one, MPI_Datatype other, gint64 bytes,
                                    SignatureDifference *difference);

/* The basic elements in `bytes` of the stream; -1 if they end within one. */
gint64 datatype_basic_elements(MPI_Datatype type, gint64 bytes);
