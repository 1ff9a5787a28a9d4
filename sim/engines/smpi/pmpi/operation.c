#include "sim/engines/smpi/pmpi/operation.h"

#include "sim/engines/smpi/pmpi/inspector.h"
#include "sim/engines/smpi/pmpi/status.h"
#include "sim/timeline/timeline.h"

const Inspector *inspector;
static GHashTable *open_handles;

int envelope_check(OperationKind kind, int peer, int tag, const Communicator *communicator)
{
    gboolean receives = kind == OPERATION_RECEIVE;
    if (!communicator)
        return MPI_ERR_COMM;
    if ((peer < 0 || peer >= communicator->size) && peer != MPI_PROC_NULL &&
        !(receives && peer == MPI_ANY_SOURCE))
        return MPI_ERR_RANK;
    return tag >= 0 || (receives && tag == MPI_ANY_TAG) ? MPI_SUCCESS : MPI_ERR_TAG;
}

/* A derived type may also reach into memory that is real. */
gboolean data_is_unbacked(const Payload *payload, Data data)
{
    if (!payload_is_unbacked(payload, data.address))
        return FALSE;
    gint64 offset, span = data_span(data, &offset);
    const char *start = (const char *)data.address + offset;
    return payload_is_unbacked(payload, start) && payload_is_unbacked(payload, start + span);
}

static Operation *allocate(SimulatedRank *self, OperationKind kind)
{
    Operation *operation = g_rc_box_new0(Operation);
    operation->owner = self;
    operation->call = self->last_call;
    operation->kind = kind;
    operation->link.data = operation;
    operation->smpi_request = MPI_REQUEST_NULL;
    operation->status = status_empty();
    operation->message = TIMELINE_NONE;
    return operation;
}

int operation_new(SimulatedRank *self, OperationKind kind, Data data, int peer, int tag,
                  const Communicator *communicator, int rank, Operation **operation)
{
    if (data.count < 0)
        return MPI_ERR_COUNT;
    if (data.type == MPI_DATATYPE_NULL)
        return MPI_ERR_TYPE;
    gint64 size = type_size(data.type), bytes = data.count * size;
    const Payload *payload = self->simulation->payload;
    if (size > G_MAXINT && !data_flatten(&data) &&
        !(payload && payload_is_unbacked(payload, data.address)))
        return MPI_ERR_TYPE;
    if ((!data.address || data.address == MPI_IN_PLACE) && bytes > 0 && peer != MPI_PROC_NULL)
        return MPI_ERR_BUFFER;
    int code = envelope_check(kind, peer, tag, communicator);
    if (code != MPI_SUCCESS)
        return code;
    Operation *made = *operation = allocate(self, kind);
    made->owns_type = payload && data_leave_bottom(&data);
    made->data = data;
    made->bytes = bytes;
    made->communicator = communicator;
    made->rank = rank;
    made->peer = communicator_world_rank(communicator, peer);
    made->tag = tag;
    return MPI_SUCCESS;
}

Operation *operation_new_library(SimulatedRank *self, MPI_Request smpi_request)
{
    Operation *operation = allocate(self, OPERATION_LIBRARY);
    operation->smpi_request = smpi_request;
    operation->is_complete = smpi_request == MPI_REQUEST_NULL;
    operation_activate(operation);
    return operation;
}

Operation *operation_copy(const Operation *operation)
{
    Operation *copy = allocate(operation->owner, operation->kind);
    copy->data = operation->data;
    copy->bytes = operation->bytes;
    copy->communicator = operation->communicator;
    copy->rank = operation->rank;
    copy->peer = operation->peer;
    copy->tag = operation->tag;
    return copy;
}

static void clear(gpointer box)
{
    Operation *operation = box;
    if (operation->owns_type)
        PMPI_Type_free(&operation->data.type);
    g_clear_pointer(&operation->probed, operation_unref);
    g_clear_pointer(&operation->started, operation_unref);
    g_free(operation->saved);
}

void operation_unref(Operation *operation)
{
    g_rc_box_release_full(operation, clear);
}

void operation_keep_type(Operation *operation)
{
    if (operation->owns_type || type_is_predefined(operation->data.type))
        return;
    PMPI_Type_dup(operation->data.type, &operation->data.type);
    PMPI_Type_commit(&operation->data.type);
    operation->owns_type = TRUE;
}

void operation_activate(Operation *operation)
{
    if (inspector)
        inspector->post(operation);
    if (operation->peer != MPI_PROC_NULL)
        g_queue_push_tail_link(&operation->owner->active, &operation->link);
    g_rc_box_acquire(operation);
}

void operation_deactivate(Operation *operation)
{
    if (inspector)
        inspector->retire(operation);
    if (operation->peer != MPI_PROC_NULL)
        g_queue_unlink(&operation->owner->active, &operation->link);
    operation_unref(operation);
}

MPI_Request operation_open(Operation *operation)
{
    if (!open_handles)
        open_handles = g_hash_table_new(NULL, NULL);
    g_hash_table_add(open_handles, operation);
    return (MPI_Request)operation;
}

void operation_close(MPI_Request *request)
{
    g_hash_table_remove(open_handles, *request);
    operation_unref((Operation *)*request);
    *request = MPI_REQUEST_NULL;
}

Operation *operation_of(const SimulatedRank *self, MPI_Request request)
{
    Operation *operation = open_handles ? g_hash_table_lookup(open_handles, request) : NULL;
    return operation && operation->owner == self ? operation : NULL;
}
