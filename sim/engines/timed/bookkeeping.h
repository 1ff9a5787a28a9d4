/* The real bytes in a message. Payload is zeros or has no memory, and takes none on the way. */
#pragma once

#include "sim/engines/timed/processors.h"

gboolean bookkeeping_is_impossible(const Request *request);

static inline gboolean is_pure_payload(const Request *request)
{
    return G_LIKELY(request->type->is_plain)
               ? payload_is_unbacked(processors.payload, request->buffer)
               : bookkeeping_is_impossible(request);
}

/* The stream of a send, as sparse_pack() makes it; NULL if it is empty. */
void *bookkeeping_pack(const Request *send);

/* A receive was posted. */
void bookkeeping_expect(const Request *receive);

void bookkeeping_unpack(const Request *receive, const void *packed, gint64 bytes);
