/* The steps that tests/cli/random_programs.py builds its programs from. Each checks what MPI gave
 * it against what the generator worked out. EXTENDED adds communicators, datatypes and
 * the other modes of sending, receiving and completing. */
#pragma once

#include <mpi.h>
#include <stdlib.h>

#define STEP __attribute__((noinline, unused)) static
#define EXPECT(condition)                                                                          \
    (p->fault = p->fault || (condition) ? p->fault : 1000 * p->round + __LINE__)

enum { MOST_REQUESTS = 32, SPARE = 3, GAP = -1, ANY = -1, NOBODY = -2, GO_TAG = 9000 };
enum { WORLD, DUPLICATE, REVERSED, PARITY, NODE, SELF, N_COMMS };
enum {
    BLOCKING,
    IMMEDIATE,
    SYNCHRONOUS,
    IMMEDIATE_SYNCHRONOUS,
    BUFFERED,
    PERSISTENT,
    PROBE,
    IPROBE
};
enum { WAIT, WAITALL, WAITANY, WAITSOME, TEST, TESTALL, TESTANY, TESTSOME, GET_STATUS };

/* Its i-th int is 10000 * id + i. Ranks are those of WORLD. */
typedef struct {
    int id, source, destination, tag, count, comm;
} Message;

typedef struct {
    Message message;
    int *data, stride, receives, is_persistent, is_done;
} Slot;

typedef struct {
    int rank, size, round, fault, used;
    MPI_Comm comms[N_COMMS];
    MPI_Request requests[MOST_REQUESTS];
    Slot slots[MOST_REQUESTS];
} Program;

STEP int rank_in(const Program *p, int comm, int rank)
{
    if (rank < 0)
        return rank == ANY ? MPI_ANY_SOURCE : MPI_PROC_NULL;
    (void)p;
    (void)comm;
#ifdef EXTENDED
    MPI_Group world, group;
    int world_rank = rank;
    MPI_Comm_group(p->comms[WORLD], &world);
    MPI_Comm_group(p->comms[comm], &group);
    MPI_Group_translate_ranks(world, 1, &world_rank, group, &rank);
    MPI_Group_free(&world);
    MPI_Group_free(&group);
#endif
    return rank;
}

STEP void begin(Program *p, MPI_Comm world)
{
    p->round = p->fault = p->used = 0;
    p->comms[WORLD] = world;
    MPI_Comm_rank(world, &p->rank);
    MPI_Comm_size(world, &p->size);
#ifdef EXTENDED
    p->comms[SELF] = MPI_COMM_SELF;
    MPI_Comm_dup(world, &p->comms[DUPLICATE]);
    MPI_Comm_split(world, 0, -p->rank, &p->comms[REVERSED]);
    MPI_Comm_split(world, p->rank % 2, 0, &p->comms[PARITY]);
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, -p->rank, MPI_INFO_NULL, &p->comms[NODE]);
    EXPECT(rank_in(p, NODE, p->rank | 1) < rank_in(p, NODE, p->rank & ~1));
    MPI_Buffer_attach(malloc(1 << 18), 1 << 18);
#endif
}

/* Broadcasts, so that `check` finds a program right if it returns no error. */
STEP int end(Program *p, void *buffer, int count, MPI_Datatype type, int root)
{
#ifdef EXTENDED
    void *attached;
    int bytes;
    MPI_Buffer_detach(&attached, &bytes);
    free(attached);
    for (int comm = DUPLICATE; comm < SELF; comm++)
        MPI_Comm_free(&p->comms[comm]);
#endif
    for (int rank = 0; rank < p->size; rank++)
        if (p->rank == root && rank != root)
            MPI_Send(buffer, count, type, rank, GO_TAG, p->comms[WORLD]);
    if (p->rank != root)
        MPI_Recv(buffer, count, type, root, GO_TAG, p->comms[WORLD], MPI_STATUS_IGNORE);
    return p->fault;
}

STEP Slot *new_slot(Program *p, Message message, int stride, int receives)
{
    Slot *slot = &p->slots[p->used];
    int length = (message.count + SPARE) * stride;
    *slot = (Slot){message, malloc(length * sizeof(int)), stride, receives, 0, 0};
    for (int i = 0; i < length; i++)
        slot->data[i] = receives || i % stride ? GAP : 10000 * message.id + i / stride;
    p->requests[p->used++] = MPI_REQUEST_NULL;
    return slot;
}

/* An int, followed by a gap if the stride is 2. */
STEP MPI_Datatype new_type(int stride)
{
    MPI_Datatype type = MPI_INT;
    (void)stride;
#ifdef EXTENDED
    if (stride > 1) {
        MPI_Type_create_resized(MPI_INT, 0, stride * sizeof(int), &type);
        MPI_Type_commit(&type);
    }
#endif
    return type;
}

STEP void free_type(MPI_Datatype type)
{
    (void)type;
#ifdef EXTENDED
    if (type != MPI_INT)
        MPI_Type_free(&type);
#endif
}

STEP void expect_status(Program *p, const Message *message, const MPI_Status *status)
{
    int count = -1, is_void = message->source == NOBODY;
    MPI_Get_count(status, MPI_INT, &count);
    EXPECT(status->MPI_SOURCE == rank_in(p, message->comm, message->source));
    EXPECT(status->MPI_TAG == (is_void ? MPI_ANY_TAG : message->tag));
    EXPECT(count == (is_void ? 0 : message->count));
}

/* A send's buffer is overwritten, to show an engine that reads it too late. */
STEP void completed(Program *p, int index, const MPI_Status *status)
{
    Slot *slot = &p->slots[index];
    const Message *message = &slot->message;
    int arrived = message->source == NOBODY ? 0 : message->count * slot->stride;
    EXPECT(!slot->is_done);
    EXPECT((p->requests[index] != MPI_REQUEST_NULL) == slot->is_persistent);
    slot->is_done = 1;
    if (slot->receives)
        expect_status(p, message, status);
    for (int i = 0; i < (message->count + SPARE) * slot->stride; i++) {
        int is_data = i < arrived && i % slot->stride == 0;
        if (slot->receives)
            EXPECT(slot->data[i] == (is_data ? 10000 * message->id + i / slot->stride : GAP));
        slot->data[i] = 0;
    }
}

STEP void put(Program *p, Message message, int how, int stride)
{
    Slot *slot = new_slot(p, message, stride, 0);
    MPI_Request *request = &p->requests[p->used - 1];
    MPI_Datatype type = new_type(stride);
    int to = rank_in(p, message.comm, message.destination);
#define ARGUMENTS slot->data, message.count, type, to, message.tag, p->comms[message.comm]
    if (how == BLOCKING)
        MPI_Send(ARGUMENTS);
    if (how == SYNCHRONOUS)
        MPI_Ssend(ARGUMENTS);
    if (how == IMMEDIATE)
        MPI_Isend(ARGUMENTS, request);
    if (how == IMMEDIATE_SYNCHRONOUS)
        MPI_Issend(ARGUMENTS, request);
#ifdef EXTENDED
    if (how == BUFFERED)
        MPI_Bsend(ARGUMENTS);
    if ((slot->is_persistent = how == PERSISTENT)) {
        MPI_Send_init(ARGUMENTS, request);
        MPI_Start(request);
    }
#endif
#undef ARGUMENTS
    free_type(type);
    if (*request == MPI_REQUEST_NULL)
        completed(p, p->used - 1, NULL);
}

STEP void get(Program *p, Message message, int how, int stride, int source, int tag, int spare)
{
    Slot *slot = new_slot(p, message, stride, 1);
    MPI_Request *request = &p->requests[p->used - 1];
    MPI_Datatype type = new_type(stride);
    MPI_Comm comm = p->comms[message.comm];
    MPI_Status status;
    source = rank_in(p, message.comm, source);
    tag = tag == ANY ? MPI_ANY_TAG : tag;
#ifdef EXTENDED
    for (int found = 0; how == IPROBE && !found;)
        MPI_Iprobe(source, tag, comm, &found, &status);
    if (how == PROBE)
        MPI_Probe(source, tag, comm, &status);
    if (how == PROBE || how == IPROBE)
        expect_status(p, &message, &status);
    if ((slot->is_persistent = how == PERSISTENT)) {
        MPI_Recv_init(slot->data, message.count + spare, type, source, tag, comm, request);
        MPI_Startall(1, request);
    }
#endif
    if (how == IMMEDIATE)
        MPI_Irecv(slot->data, message.count + spare, type, source, tag, comm, request);
    if (how != IMMEDIATE && how != PERSISTENT) {
        MPI_Recv(slot->data, message.count + spare, type, source, tag, comm, &status);
        completed(p, p->used - 1, &status);
    }
    free_type(type);
}

/* `out` and `in` have the same count. */
STEP void swap(Program *p, Message out, Message in, int replaces)
{
    Slot *sent = new_slot(p, out, 1, 0), *received = new_slot(p, in, 1, 1);
    int to = rank_in(p, out.comm, out.destination), from = rank_in(p, in.comm, in.source);
    MPI_Status status;
    if (replaces)
        MPI_Sendrecv_replace(sent->data, out.count, MPI_INT, to, out.tag, from, in.tag,
                             p->comms[out.comm], &status);
    else
        MPI_Sendrecv(sent->data, out.count, MPI_INT, to, out.tag, received->data, in.count, MPI_INT,
                     from, in.tag, p->comms[out.comm], &status);
    for (int i = 0; replaces && in.source != NOBODY && i < in.count; i++)
        received->data[i] = sent->data[i];
    completed(p, p->used - 2, NULL);
    completed(p, p->used - 1, &status);
}

#ifdef EXTENDED
/* A receive that nothing matches. */
STEP void cancel(Program *p, int source)
{
    int data, cancelled = 0;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&data, 1, MPI_INT, rank_in(p, WORLD, source), GO_TAG + 1, p->comms[WORLD], &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    EXPECT(cancelled);
}
#endif

STEP void complete_each(Program *p, int how)
{
    for (int i = p->used - 1; i >= 0; i--) {
        MPI_Status status;
#ifdef EXTENDED
        for (int flag = 0; how == TEST && !flag;)
            MPI_Test(&p->requests[i], &flag, &status);
        for (int flag = 0; how == GET_STATUS && !flag;)
            MPI_Request_get_status(p->requests[i], &flag, MPI_STATUS_IGNORE);
#endif
        if (how != TEST)
            MPI_Wait(&p->requests[i], &status);
        if (!p->slots[i].is_done)
            completed(p, i, &status);
    }
}

STEP void complete_all(Program *p, int how)
{
    MPI_Status statuses[MOST_REQUESTS];
#ifdef EXTENDED
    for (int flag = 0; how == TESTALL && !flag;) {
        MPI_Testall(p->used, p->requests, &flag, statuses);
        for (int i = 0; i < p->used && !flag; i++)
            EXPECT(p->slots[i].is_done || p->requests[i] != MPI_REQUEST_NULL);
    }
#endif
    if (how == WAITALL)
        MPI_Waitall(p->used, p->requests, statuses);
    for (int i = 0; i < p->used; i++)
        if (!p->slots[i].is_done)
            completed(p, i, &statuses[i]);
}

STEP void complete_some(Program *p, int how)
{
    for (int found = 0; found != MPI_UNDEFINED;) {
        MPI_Status statuses[MOST_REQUESTS];
        int indices[MOST_REQUESTS], flag = 1;
        if (how == WAITSOME)
            MPI_Waitsome(p->used, p->requests, &found, indices, statuses);
        if (how == WAITANY)
            MPI_Waitany(p->used, p->requests, indices, statuses);
#ifdef EXTENDED
        if (how == TESTSOME)
            MPI_Testsome(p->used, p->requests, &found, indices, statuses);
        if (how == TESTANY)
            MPI_Testany(p->used, p->requests, indices, &flag, statuses);
#endif
        if (how == WAITANY || how == TESTANY)
            found = flag && indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : flag;
        for (int i = 0; found != MPI_UNDEFINED && i < found; i++)
            completed(p, indices[i], &statuses[i]);
    }
}

STEP void complete(Program *p, int how)
{
    if (how == WAIT || how == TEST || how == GET_STATUS)
        complete_each(p, how);
    else if (how == WAITALL || how == TESTALL)
        complete_all(p, how);
    else
        complete_some(p, how);
    for (int i = 0; i < p->used; i++) {
        EXPECT(p->slots[i].is_done);
        free(p->slots[i].data);
#ifdef EXTENDED
        if (p->slots[i].is_persistent)
            MPI_Request_free(&p->requests[i]);
#endif
    }
    p->used = 0;
    p->round++;
}

/* No rank goes on before `leader` has got here. */
STEP void await_leader(Program *p, int leader)
{
    for (int rank = 0; rank < p->size; rank++)
        if (p->rank == leader && rank != leader)
            MPI_Send(NULL, 0, MPI_INT, rank, GO_TAG, p->comms[WORLD]);
    if (p->rank != leader)
        MPI_Recv(NULL, 0, MPI_INT, leader, GO_TAG, p->comms[WORLD], MPI_STATUS_IGNORE);
}
