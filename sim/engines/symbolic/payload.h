/* Content on its way: what an operation read, by offset from the address it was given. */
#pragma once

#include "sim/engines/symbolic/access.h"

/* With a type that has gaps, a piece starts and ends with data, and says nothing of the gaps. */
typedef struct {
    gint64 start, end;
    Content content;
} Piece;

typedef struct {
    int length, capacity;
    unsigned kinds;  /* a bit for each ContentKind among the pieces */
    char *own_bytes; /* of a message: its real bytes, if some are the algorithm's own */
    Piece pieces[];
} Parcel;

static inline gboolean parcel_has(const Parcel *parcel, ContentKind kind)
{
    return (parcel->kinds >> kind & 1) != 0;
}

static inline gboolean type_has_gaps(MPI_Datatype type)
{
    return type->size != type->extent;
}

/* Both take a located access. */
Parcel *parcel_read(const Access *access);
void parcel_write(const Parcel *parcel, const Access *access);
void parcel_free(Parcel *parcel);

/* Writes one content to the offsets `start` to `end` of an access. */
void parcel_put(const Access *access, gint64 start, gint64 end, Content content);

/* Walks over the stretches in which neither of two parcels of the same shape changes. */
typedef struct {
    const Parcel *a, *b;
    int in_a, in_b;
    gint64 start, end;
    const Content *of_a, *of_b;
} ParcelWalk;

gboolean parcel_walk(ParcelWalk *walk);
