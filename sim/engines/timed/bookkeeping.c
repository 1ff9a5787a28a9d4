#include "sim/engines/timed/bookkeeping.h"

#include "sim/engines/common/sparse.h"
#include "sim/support/exhaustion.h"

enum { MAPPED_FROM_BYTES = 1 << 16 };

static gboolean is_unbacked(const void *address)
{
    return payload_is_unbacked(processors.payload, address);
}

gboolean bookkeeping_is_impossible(const Request *request)
{
    if (request_bytes(request) == 0)
        return TRUE;
    ByteSpan span = datatype_span(request->type, 0, request_bytes(request));
    return is_unbacked(buffer_at(request->buffer, span.low)) &&
           is_unbacked(buffer_at(request->buffer, span.high - 1));
}

/* Zeros. */
static char *stream_new(gint64 bytes)
{
    return bytes < MAPPED_FROM_BYTES ? g_malloc0(bytes)
                                     : exhaustion_check(sparse_map(bytes), bytes);
}

static void stream_free(char *stream, gint64 bytes)
{
    if (bytes < MAPPED_FROM_BYTES)
        g_free(stream);
    else
        sparse_unmap(stream);
}

static void gather_piece(char *piece, gint64 packed, gint64 bytes, void *stream)
{
    if (!is_unbacked(piece))
        sparse_move((char *)stream + packed, piece, bytes);
}

static void scatter_piece(char *piece, gint64 packed, gint64 bytes, void *stream)
{
    if (!is_unbacked(piece))
        sparse_move(piece, (char *)stream + packed, bytes);
}

void *bookkeeping_pack(const Request *send)
{
    gint64 bytes = request_bytes(send);
    if (send->type->is_plain)
        return payload_send(processors.payload, send->owner, send->buffer, bytes)
                   ? sparse_pack(send->buffer, bytes)
                   : NULL;
    if (bookkeeping_is_impossible(send))
        return NULL;
    char *stream = stream_new(bytes);
    datatype_foreach_piece(send->type, send->buffer, 0, bytes, gather_piece, stream);
    void *packed = sparse_pack(stream, bytes);
    stream_free(stream, bytes);
    return packed;
}

void bookkeeping_expect(const Request *receive)
{
    ByteSpan span = datatype_span(receive->type, 0, request_bytes(receive));
    payload_receive(processors.payload, receive->owner, buffer_at(receive->buffer, span.low),
                    span.high - span.low);
}

void bookkeeping_unpack(const Request *receive, const void *packed, gint64 bytes)
{
    if (!packed)
        return;
    if (receive->type->is_plain) {
        sparse_unpack(receive->buffer, packed, bytes);
        return;
    }
    char *stream = stream_new(bytes);
    sparse_unpack(stream, packed, bytes);
    datatype_foreach_piece(receive->type, receive->buffer, 0, bytes, scatter_piece, stream);
    stream_free(stream, bytes);
}
