/* MPI's sends and receives, put in front of SMPI's through the profiling interface. */
#include "sim/engines/smpi/pmpi/completion.h"
#include "sim/engines/smpi/pmpi/inspector.h"
#include "sim/engines/smpi/pmpi/transport.h"

#define DATA(buffer, count, type) ((Data){(void *)(buffer), count, type})

static int prepare(SimulatedRank *self, OperationKind kind, Data data, int peer, int tag,
                   MPI_Comm comm, Operation **operation)
{
    const Communicator *communicator = communicator_of(self, comm);
    int rank = self->rank;
    if (communicator && communicator->world_ranks)
        PMPI_Comm_rank(comm, &rank);
    return operation_new(self, kind, data, peer, tag, communicator, rank, operation);
}

static int run(Operation *operation, MPI_Status *status)
{
    int code = transport_start(operation, TRUE);
    return code != MPI_SUCCESS ? code : completion_wait(operation, status);
}

static int block(const char *call, OperationKind kind, Data data, int peer, int tag, MPI_Comm comm,
                 MPI_Status *status)
{
    SimulatedRank *self = simulation_enter(call, peer);
    g_autoptr(Operation) operation = NULL;
    int code = prepare(self, kind, data, peer, tag, comm, &operation);
    if (code != MPI_SUCCESS)
        return simulation_leave(self, code);
    self->last_peer = operation->peer;
    return simulation_leave(self, run(operation, status));
}

static int make_request(const char *call, OperationKind kind, gboolean is_persistent, Data data,
                        int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    SimulatedRank *self = simulation_enter(call, peer);
    if (!request)
        return simulation_leave(self, MPI_ERR_REQUEST);
    if (inspector)
        inspector->bookkeep(request, sizeof(MPI_Request));
    *request = MPI_REQUEST_NULL;
    g_autoptr(Operation) operation = NULL;
    int code = prepare(self, kind, data, peer, tag, comm, &operation);
    if (code != MPI_SUCCESS)
        return simulation_leave(self, code);
    operation->is_persistent = is_persistent;
    if (is_persistent)
        operation_keep_type(operation);
    else
        code = transport_start(operation, FALSE);
    if (code == MPI_SUCCESS)
        *request = operation_open(g_steal_pointer(&operation));
    return simulation_leave(self, code);
}

/* The blocking, the immediate and the persistent send of one mode. */
#define SEND_MODE(blocking, immediate, kind)                                                       \
    int blocking(const void *buf, int count, MPI_Datatype datatype, int dst, int tag,              \
                 MPI_Comm comm)                                                                    \
    {                                                                                              \
        return block(__func__, kind, DATA(buf, count, datatype), dst, tag, comm,                   \
                     MPI_STATUS_IGNORE);                                                           \
    }                                                                                              \
    int immediate(const void *buf, int count, MPI_Datatype datatype, int dst, int tag,             \
                  MPI_Comm comm, MPI_Request *request)                                             \
    {                                                                                              \
        return make_request(__func__, kind, FALSE, DATA(buf, count, datatype), dst, tag, comm,     \
                            request);                                                              \
    }                                                                                              \
    int blocking##_init(const void *buf, int count, MPI_Datatype datatype, int dst, int tag,       \
                        MPI_Comm comm, MPI_Request *request)                                       \
    {                                                                                              \
        return make_request(__func__, kind, TRUE, DATA(buf, count, datatype), dst, tag, comm,      \
                            request);                                                              \
    }

SEND_MODE(MPI_Send, MPI_Isend, OPERATION_SEND)
SEND_MODE(MPI_Rsend, MPI_Irsend, OPERATION_SEND)
SEND_MODE(MPI_Ssend, MPI_Issend, OPERATION_SYNCHRONOUS_SEND)
SEND_MODE(MPI_Bsend, MPI_Ibsend, OPERATION_BUFFERED_SEND)

int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int src, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    return block(__func__, OPERATION_RECEIVE, DATA(buf, count, datatype), src, tag, comm, status);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int src, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return make_request(__func__, OPERATION_RECEIVE, FALSE, DATA(buf, count, datatype), src, tag,
                        comm, request);
}

int MPI_Recv_init(void *buf, int count, MPI_Datatype datatype, int src, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    return make_request(__func__, OPERATION_RECEIVE, TRUE, DATA(buf, count, datatype), src, tag,
                        comm, request);
}

static int start_all(const char *call, int count, MPI_Request *requests)
{
    SimulatedRank *self = simulation_enter(call, -1);
    int code = MPI_SUCCESS;
    for (int i = 0; i < count && code == MPI_SUCCESS; i++) {
        Operation *operation = requests ? operation_of(self, requests[i]) : NULL;
        if (!operation || !operation->is_persistent || operation->started)
            return simulation_leave(self, MPI_ERR_REQUEST);
        operation->started = operation_copy(operation);
        code = transport_start(operation->started, FALSE);
    }
    return simulation_leave(self, code);
}

int MPI_Start(MPI_Request *request)
{
    return start_all(__func__, 1, request);
}

int MPI_Startall(int count, MPI_Request *requests)
{
    return start_all(__func__, count, requests);
}

static int send_and_receive(Operation *send, Operation *receive, MPI_Status *status)
{
    SimulatedRank *self = send->owner;
    int code = transport_start(send, FALSE);
    self->last_peer = receive->peer;
    if (code == MPI_SUCCESS)
        code = run(receive, status);
    self->last_peer = send->peer;
    return code == MPI_SUCCESS ? completion_wait(send, MPI_STATUS_IGNORE) : code;
}

int MPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dst, int sendtag,
                 void *recvbuf, int recvcount, MPI_Datatype recvtype, int src, int recvtag,
                 MPI_Comm comm, MPI_Status *status)
{
    SimulatedRank *self = simulation_enter(__func__, src);
    g_autoptr(Operation) send = NULL, receive = NULL;
    int code = prepare(self, OPERATION_SEND, DATA(sendbuf, sendcount, sendtype), dst, sendtag, comm,
                       &send);
    if (code == MPI_SUCCESS)
        code = prepare(self, OPERATION_RECEIVE, DATA(recvbuf, recvcount, recvtype), src, recvtag,
                       comm, &receive);
    return simulation_leave(self, code ? code : send_and_receive(send, receive, status));
}

/* By a message to the rank itself, which none of its receives can take. */
static int move_data(Operation *operation, void *address)
{
    g_autoptr(Operation) send = operation_copy(operation), receive = operation_copy(operation);
    SimulatedRank *self = operation->owner;
    send->communicator = receive->communicator = communicator_hidden(self);
    send->peer = receive->peer = self->rank;
    receive->kind = OPERATION_RECEIVE;
    receive->data.address = operation->data.address = address;
    return send_and_receive(send, receive, MPI_STATUS_IGNORE);
}

/* As in real libraries, what is to be sent is first copied aside. */
static int replace(Operation *send, Operation *receive, MPI_Status *status)
{
    gint64 offset, span = data_span(send->data, &offset);
    char *aside = NULL;
    int code = MPI_Alloc_mem(span, MPI_INFO_NULL, &aside);
    if (code != MPI_SUCCESS)
        return code;
    code = move_data(send, aside - offset);
    if (code == MPI_SUCCESS)
        code = send_and_receive(send, receive, status);
    MPI_Free_mem(aside);
    return code;
}

int MPI_Sendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dst, int sendtag, int src,
                         int recvtag, MPI_Comm comm, MPI_Status *status)
{
    SimulatedRank *self = simulation_enter(__func__, src);
    g_autoptr(Operation) send = NULL, receive = NULL;
    Data data = DATA(buf, count, datatype);
    int code = prepare(self, OPERATION_SEND, data, dst, sendtag, comm, &send);
    if (code == MPI_SUCCESS)
        code = prepare(self, OPERATION_RECEIVE, data, src, recvtag, comm, &receive);
    return simulation_leave(self, code ? code : replace(send, receive, status));
}
