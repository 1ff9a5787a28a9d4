/* Content on its way: what an operation read, by offset in the stream of its buffer. */
#pragma once

#include "sim/engines/symbolic/access.h"

typedef struct {
    int length, capacity;
    unsigned kinds; /* a bit for each ContentKind among the pieces */
    char *
        own_bytes; /* of a message: the real bytes of its stream, if some are the algorithm's own */
    Extent pieces[];
} SymbolicPayload;

static inline gboolean symbolic_payload_has(const SymbolicPayload *payload, ContentKind kind)
{
    return (payload->kinds >> kind & 1) != 0;
}

void symbolic_payload_begin(void);

/* Both take a located access. */
SymbolicPayload *symbolic_payload_read(const Access *access);
void symbolic_payload_write(const SymbolicPayload *payload, const Access *access);
void symbolic_payload_free(SymbolicPayload *payload);

/* Writes one content to the offsets `start` to `end` of the stream of an access. */
void symbolic_payload_put(const Access *access, gint64 start, gint64 end, Content content);

/* Walks over the stretches in which neither of two payloads of the same shape changes. */
typedef struct {
    const SymbolicPayload *a, *b;
    int in_a, in_b;
    gint64 start, end;
    const Content *of_a, *of_b;
} PayloadWalk;

gboolean symbolic_payload_walk(PayloadWalk *walk);
