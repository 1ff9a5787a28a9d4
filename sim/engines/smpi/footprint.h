/* The bytes that a buffer of MPI's covers, whatever its datatype. */
#pragma once

#include "sim/engines/smpi/pmpi/datatypes.h"

typedef struct {
    const char *start;
    gint64 bytes;
    gint64 packed; /* its offset in the message */
} Stretch;

/* An array of Stretch, by rising address. Empty if there is too much to list. */
GArray *footprint_of(Data data);

/* The lowest offset in the message of `pieces` at which they meet these bytes, or G_MAXINT64. */
gint64 footprint_meets(const GArray *pieces, const void *start, gint64 bytes);
