#include "sim/engines/smpi/pmpi/contents.h"

#include "sim/engines/common/sparse.h"
#include "sim/engines/smpi/pmpi/own_messages.h"

static gboolean is_payload(const Operation *operation)
{
    return operation->bytes == 0 ||
           data_is_unbacked(operation->owner->simulation->payload, operation->data);
}

/* SMPI packs no more than an int counts. */
static Data data_of(const Operation *operation)
{
    Data data = operation->data;
    if (operation->bytes > G_MAXINT && !type_is_predefined(data.type))
        data_flatten(&data);
    return data;
}

gboolean contents_can_pass(const Operation *operation)
{
    return operation->bytes <= G_MAXINT || is_payload(operation) ||
           type_is_predefined(data_of(operation).type);
}

void *contents_take(const Operation *send)
{
    const SimulatedRank *self = send->owner;
    Data data = data_of(send);
    gboolean is_real =
        payload_send(self->simulation->payload, self->rank, data.address, send->bytes);
    if (type_is_predefined(data.type))
        return is_real ? sparse_pack(data.address, send->bytes) : NULL;
    if (is_payload(send))
        return NULL;
    g_autofree void *packed = g_malloc0(send->bytes);
    own_messages_convert(self, (Data){packed, (int)send->bytes, MPI_PACKED}, data);
    return sparse_pack(packed, send->bytes);
}

void contents_deliver(void *contents, gint64 bytes, const Operation *receive)
{
    g_autofree void *owned = contents;
    bytes = MIN(bytes, receive->bytes);
    if (!owned || bytes == 0 || is_payload(receive))
        return;
    Data data = data_of(receive);
    if (type_is_predefined(data.type)) {
        sparse_unpack(data.address, owned, bytes);
        return;
    }
    g_autofree void *packed = g_malloc0(bytes);
    sparse_unpack(packed, owned, bytes);
    own_messages_convert(receive->owner, data, (Data){packed, (int)bytes, MPI_PACKED});
}
