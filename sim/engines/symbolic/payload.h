/* Content on its way: what an operation read, by offset from the address it was given. */
#pragma once

#include "sim/engines/symbolic/access.h"

/* With a type that has gaps, a piece starts and ends with data, and says nothing of the gaps. */
typedef struct {
    gint64 start, end;
    Content content;
} Extent;

typedef struct {
    int length, capacity;
    unsigned kinds;  /* a bit for each ContentKind among the pieces */
    char *own_bytes; /* of a message: its real bytes, if some are the algorithm's own */
    Extent pieces[];
} SymbolicPayload;

static inline gboolean symbolic_payload_has(const SymbolicPayload *payload, ContentKind kind)
{
    return (payload->kinds >> kind & 1) != 0;
}

static inline gboolean type_has_gaps(MPI_Datatype type)
{
    return type->size != type->extent;
}

/* Both take a located access. */
SymbolicPayload *symbolic_payload_read(const Access *access);
void symbolic_payload_write(const SymbolicPayload *payload, const Access *access);
void symbolic_payload_free(SymbolicPayload *payload);

/* Writes one content to the offsets `start` to `end` of an access. */
void symbolic_payload_put(const Access *access, gint64 start, gint64 end, Content content);

/* Walks over the stretches in which neither of two payloads of the same shape changes. */
typedef struct {
    const SymbolicPayload *a, *b;
    int in_a, in_b;
    gint64 start, end;
    const Content *of_a, *of_b;
} PayloadWalk;

gboolean symbolic_payload_walk(PayloadWalk *walk);
