#include "sim/engines/smpi/pmpi/completion.h"

#include <simgrid/actor.h>

#include "sim/engines/smpi/pmpi/inspector.h"
#include "sim/engines/smpi/pmpi/node_messages.h"
#include "sim/engines/smpi/pmpi/one_queue.h"
#include "sim/engines/smpi/pmpi/own_messages.h"
#include "sim/engines/smpi/pmpi/polling.h"
#include "sim/engines/smpi/pmpi/status.h"
#include "sim/engines/smpi/pmpi/transport.h"

/* The requests of one call. */
typedef struct {
    SimulatedRank *self;
    int count;
    MPI_Request *handles;
    Operation **operations; /* NULL for a null or inactive request */
    MPI_Request *smpi_requests;
    int active;
    int code; /* the first error */
} RequestSet;

static void batch_clear(RequestSet *batch)
{
    g_free(batch->operations);
    g_free(batch->smpi_requests);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RequestSet, batch_clear)

/* Enters `call`. With a bad argument, the batch is empty and has an error. */
static RequestSet batch_enter(const char *call, int count, MPI_Request *handles,
                              gboolean has_outputs)
{
    static guint64 batches;
    batches++;
    RequestSet batch = {.self = simulation_enter(call, -1), .handles = handles};
    if (count < 0 || (count > 0 && !handles) || !has_outputs) {
        batch.code = count < 0 ? MPI_ERR_COUNT : MPI_ERR_ARG;
        return batch;
    }
    if (inspector)
        inspector->bookkeep(handles, count * sizeof(MPI_Request));
    batch.operations = g_new0(Operation *, count);
    batch.smpi_requests = g_new0(MPI_Request, count);
    for (int i = 0; i < count; i++) {
        if (handles[i] == MPI_REQUEST_NULL)
            continue;
        Operation *operation = operation_of(batch.self, handles[i]);
        if (!operation || operation->last_batch == batches) {
            batch.code = MPI_ERR_REQUEST;
            return batch;
        }
        operation->last_batch = batches;
        batch.operations[i] = operation->is_persistent ? operation->started : operation;
        batch.active += batch.operations[i] != NULL;
    }
    batch.count = count;
    return batch;
}

static int batch_leave(const RequestSet *batch)
{
    return simulation_leave(batch->self, batch->code);
}

/* Hands a complete operation back to the algorithm. */
static void retire(RequestSet *batch, int index, MPI_Status *status)
{
    Operation *operation = g_steal_pointer(&batch->operations[index]);
    Operation *held = operation_of(batch->self, batch->handles[index]);
    status_store(status, operation->status);
    batch->code = batch->code ? batch->code : operation->status.MPI_ERROR;
    batch->active--;
    operation_deactivate(operation);
    if (held->is_persistent)
        g_clear_pointer(&held->started, operation_unref);
    else
        operation_close(&batch->handles[index]);
}

static void finish(Operation *operation, const MPI_Status *seen)
{
    if (operation->kind == OPERATION_LIBRARY)
        operation->status = *seen;
    transport_finish(operation);
}

static gboolean completes_at_once(Operation *operation)
{
    if (!operation->is_complete && is_own_message(operation))
        own_messages_save(operation);
    return operation->is_complete;
}

/* Only the rank itself could post the other half. */
static void wait_forever(SimulatedRank *self)
{
    self->last_peer = self->rank;
    sg_actor_suspend(sg_actor_self());
}

static void await(Operation *operation)
{
    if (completes_at_once(operation))
        return;
    if (node_messages_await_any(&operation, 1) != MPI_UNDEFINED) {
        transport_finish(operation);
        return;
    }
    if (operation->smpi_request == MPI_REQUEST_NULL)
        wait_forever(operation->owner);
    MPI_Status seen = status_empty();
    PMPI_Wait(&operation->smpi_request, &seen);
    finish(operation, &seen);
}

int completion_wait(Operation *operation, MPI_Status *status)
{
    await(operation);
    status_store(status, operation->status);
    int code = operation->status.MPI_ERROR;
    operation_deactivate(operation);
    return code;
}

static gboolean test(Operation *operation)
{
    if (!operation->is_complete && is_node_message(operation)) {
        polling_pause(operation->owner, POLL_TEST);
        if (polling_count(operation->owner, operation->is_ready))
            transport_finish(operation);
    }
    if (completes_at_once(operation) || operation->smpi_request == MPI_REQUEST_NULL)
        return operation->is_complete;
    polling_step(operation->owner);
    int done = FALSE;
    MPI_Status seen = status_empty();
    PMPI_Test(&operation->smpi_request, &done, &seen);
    if (done)
        finish(operation, &seen);
    return done;
}

/* The first complete operation from `start` on, or MPI_UNDEFINED. */
static int test_from(const RequestSet *batch, int start)
{
    for (int i = start; i < batch->count; i++)
        if (batch->operations[i] && test(batch->operations[i]))
            return i;
    return MPI_UNDEFINED;
}

/* The operation that completes first, of at least one. */
static int await_any(const RequestSet *batch)
{
    gboolean has_smpi_requests = FALSE;
    for (int i = 0; i < batch->count; i++) {
        Operation *operation = batch->operations[i];
        if (operation && completes_at_once(operation))
            return i;
        batch->smpi_requests[i] = operation ? operation->smpi_request : MPI_REQUEST_NULL;
        has_smpi_requests |= batch->smpi_requests[i] != MPI_REQUEST_NULL;
    }
    int index = node_messages_await_any(batch->operations, batch->count);
    if (index != MPI_UNDEFINED) {
        transport_finish(batch->operations[index]);
        return index;
    }
    if (!has_smpi_requests)
        wait_forever(batch->self);
    MPI_Status seen = status_empty();
    PMPI_Waitany(batch->count, batch->smpi_requests, &index, &seen);
    finish(batch->operations[index], &seen);
    return index;
}

static gboolean has_library_operation(const RequestSet *batch)
{
    for (int i = 0; i < batch->count; i++)
        if (batch->operations[i] && batch->operations[i]->kind == OPERATION_LIBRARY)
            return TRUE;
    return FALSE;
}

/* MPI_UNDEFINED if no request is active. */
static int wait_for_one(RequestSet *batch, MPI_Status *status)
{
    status_store(status, status_empty());
    if (batch->active == 0 || batch->code != MPI_SUCCESS)
        return MPI_UNDEFINED;
    int index = MPI_UNDEFINED;
    if (batch->active > 1)
        one_queue_check_choice();
    /* SMPI would wait for a collective, whatever else completes meanwhile. */
    while (index == MPI_UNDEFINED && batch->active > 1 && has_library_operation(batch))
        index = test_from(batch, 0);
    if (index == MPI_UNDEFINED)
        index = await_any(batch);
    retire(batch, index, status);
    return index;
}

static MPI_Status *status_at(MPI_Status *statuses, int index)
{
    return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index];
}

static void empty_statuses(const RequestSet *batch, MPI_Status *statuses)
{
    if (inspector && statuses != MPI_STATUSES_IGNORE)
        inspector->bookkeep(statuses, batch->count * sizeof *statuses);
    for (int i = 0; i < batch->count; i++)
        status_store(status_at(statuses, i), status_empty());
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    g_auto(RequestSet) batch = batch_enter(__func__, 1, request, TRUE);
    if (batch.active > 0)
        await(batch.operations[0]);
    wait_for_one(&batch, status);
    return batch_leave(&batch);
}

int MPI_Waitany(int count, MPI_Request *requests, int *index, MPI_Status *status)
{
    g_auto(RequestSet) batch = batch_enter(__func__, count, requests, index != NULL);
    if (index)
        *index = wait_for_one(&batch, status);
    return batch_leave(&batch);
}

int MPI_Waitsome(int incount, MPI_Request *requests, int *outcount, int *indices,
                 MPI_Status *status)
{
    g_auto(RequestSet) batch = batch_enter(__func__, incount, requests, outcount != NULL);
    int index = wait_for_one(&batch, batch.active > 0 ? status : MPI_STATUS_IGNORE);
    if (outcount)
        *outcount = index == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
    if (index != MPI_UNDEFINED)
        indices[0] = index;
    return batch_leave(&batch);
}

int MPI_Waitall(int count, MPI_Request *requests, MPI_Status *status)
{
    g_auto(RequestSet) batch = batch_enter(__func__, count, requests, TRUE);
    empty_statuses(&batch, status);
    while (batch.active > 0 && batch.code == MPI_SUCCESS) {
        int index = await_any(&batch);
        retire(&batch, index, status_at(status, index));
    }
    return batch_leave(&batch);
}

static int test_any(const char *call, int count, MPI_Request *requests, int *index, int *flag,
                    MPI_Status *status)
{
    g_auto(RequestSet) batch = batch_enter(call, count, requests, index && flag);
    polling_step_locally(batch.self);
    if (batch.code != MPI_SUCCESS)
        return batch_leave(&batch);
    *index = test_from(&batch, 0);
    *flag = *index != MPI_UNDEFINED || batch.active == 0;
    if (*index != MPI_UNDEFINED)
        retire(&batch, *index, status);
    else if (*flag)
        status_store(status, status_empty());
    return batch_leave(&batch);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    int index;
    return test_any(__func__, 1, request, &index, flag, status);
}

int MPI_Testany(int count, MPI_Request *requests, int *index, int *flag, MPI_Status *status)
{
    return test_any(__func__, count, requests, index, flag, status);
}

int MPI_Testsome(int incount, MPI_Request *requests, int *outcount, int *indices,
                 MPI_Status *status)
{
    g_auto(RequestSet) batch = batch_enter(__func__, incount, requests, outcount != NULL);
    polling_step_locally(batch.self);
    if (batch.code != MPI_SUCCESS)
        return batch_leave(&batch);
    *outcount = batch.active > 0 ? 0 : MPI_UNDEFINED;
    for (int i = test_from(&batch, 0); i != MPI_UNDEFINED; i = test_from(&batch, i + 1)) {
        retire(&batch, i, status_at(status, *outcount));
        indices[(*outcount)++] = i;
    }
    return batch_leave(&batch);
}

/* Unless all are complete, the requests stay as they are. */
int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses)
{
    g_auto(RequestSet) batch = batch_enter(__func__, count, requests, flag != NULL);
    polling_step_locally(batch.self);
    if (batch.code != MPI_SUCCESS)
        return batch_leave(&batch);
    *flag = TRUE;
    for (int i = 0; i < count; i++)
        *flag &= !batch.operations[i] || test(batch.operations[i]);
    if (*flag)
        empty_statuses(&batch, statuses);
    for (int i = 0; i < count && *flag; i++)
        if (batch.operations[i])
            retire(&batch, i, status_at(statuses, i));
    return batch_leave(&batch);
}

int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    g_auto(RequestSet) batch = batch_enter(__func__, 1, &request, flag != NULL);
    polling_step_locally(batch.self);
    if (batch.code != MPI_SUCCESS)
        return batch_leave(&batch);
    Operation *operation = batch.operations[0];
    *flag = !operation || test(operation);
    if (operation)
        operation->was_seen_complete = *flag;
    if (*flag)
        status_store(status, operation ? operation->status : status_empty());
    return batch_leave(&batch);
}

/* MPI lets the cancelling of a send fail. */
int MPI_Cancel(MPI_Request *request)
{
    g_auto(RequestSet) batch = batch_enter(__func__, 1, request, TRUE);
    if (batch.active > 0 && batch.operations[0]->kind == OPERATION_RECEIVE)
        transport_cancel(batch.operations[0]);
    return batch_leave(&batch);
}

/* Only a send may be left to itself, since its receiver waits for it. */
int MPI_Request_free(MPI_Request *request)
{
    g_auto(RequestSet) batch = batch_enter(__func__, 1, request, TRUE);
    if (batch.code != MPI_SUCCESS || *request == MPI_REQUEST_NULL)
        return batch_leave(&batch);
    Operation *operation = batch.operations[0];
    if (operation && (operation->is_complete || operation_sends(operation)))
        operation_deactivate(operation);
    operation_close(request);
    return batch_leave(&batch);
}
