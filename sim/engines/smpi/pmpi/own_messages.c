#include "sim/engines/smpi/pmpi/own_messages.h"

#include <xbt/config.h>

#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/settings.h"
#include "sim/engines/smpi/pmpi/local_work.h"
#include "sim/engines/smpi/pmpi/matching.h"

/* Between a rank and itself, SMPI's MPI_Sendrecv is a copy that takes no time. */
void own_messages_convert(const SimulatedRank *self, Data to, Data from)
{
    PMPI_Sendrecv(from.address, from.count, from.type, self->rank, 0, to.address, to.count, to.type,
                  self->rank, 0, self->world, MPI_STATUS_IGNORE);
}

/* Whether it can be copied as a run of bytes. */
static gboolean is_flat(const Payload *payload, Data data)
{
    return type_is_predefined(data.type) || data_is_unbacked(payload, data);
}

void own_messages_copy(SimulatedRank *self, Data to, Data from, gint64 bytes)
{
    Payload *payload = self->simulation->payload;
    if ((is_flat(payload, to) && is_flat(payload, from)) || bytes > G_MAXINT) {
        local_copy(self, to.address, from.address, bytes);
        return;
    }
    /* Only SMPI knows a derived type's layout. The copy in place moves nothing, but is charged. */
    payload_send(payload, self->rank, from.address, bytes);
    own_messages_convert(self, to, from);
    payload_receive(payload, self->rank, to.address, bytes);
    local_copy(self, to.address, to.address, bytes);
}

void own_messages_deliver(Operation *send, Operation *receive)
{
    Data from = send->saved ? (Data){send->saved, (int)send->bytes, MPI_PACKED} : send->data;
    if (send->bytes > 0 && send->bytes <= receive->bytes)
        own_messages_copy(send->owner, receive->data, from, send->bytes);
    matching_release(receive);
    send->is_complete = receive->is_complete = TRUE;
}

void own_messages_save(Operation *send)
{
    double limit =
        node_get(&effects_enabled()->node, NODE_INTRA_EAGER_LIMIT, sg_cfg_get_int(EAGER_LIMIT_KEY));
    gboolean is_eager = send->kind == OPERATION_SEND && (double)send->bytes < limit;
    if (!is_eager && send->kind != OPERATION_BUFFERED_SEND)
        return;
    send->is_complete = TRUE;
    if (send->bytes == 0 || data_is_unbacked(send->owner->simulation->payload, send->data))
        return;
    send->saved = g_malloc(send->bytes);
    own_messages_convert(send->owner, (Data){send->saved, (int)send->bytes, MPI_PACKED},
                         send->data);
}
