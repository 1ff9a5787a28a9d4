/* Between a buffer of any datatype and its data as bytes in a row. All ranks are taken to
 * represent data alike, so that packing adds nothing to it. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#include "algorithms/patterns/arithmetic.h"

/* Whether the elements of a buffer are its first bytes, in order. May miss that they are. */
bool coll_type_is_plain(MPI_Datatype type);

/* Elements at an address, which may be MPI_BOTTOM. */
typedef struct {
    void *start;
    int64_t count;
    MPI_Datatype type;
} CollElements;

/* These return an MPI error code. They may send a message to the caller itself on `comm`. */
int coll_pack(CollElements from, void *bytes, MPI_Comm comm);
int coll_unpack(const void *bytes, CollElements to, MPI_Comm comm);

/* The data in `count` elements. Returns an MPI error class if either argument is invalid. */
int coll_bytes_of(MPI_Datatype type, int64_t count, int64_t *bytes);

/* The type of a word from coll_word_of(). */
MPI_Datatype coll_word_type(int64_t word);

/* Adds as integers, since `start` may be MPI_BOTTOM. */
static inline void *coll_displaced(const void *start, int64_t bytes)
{
    return (void *)((uintptr_t)start + (uintptr_t)bytes);
}
