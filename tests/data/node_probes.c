/* Small patterns with the signature of MPI_Bcast, each made to show one quantity of a node. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 16, MEGABYTE = 1000000 };

typedef struct {
    void *buffer;
    int count;
    MPI_Datatype type;
    MPI_Comm comm;
    int rank, last;
} Call;

#define PROBE(name)                                                                                \
    static void name##_body(Call call);                                                            \
    int name(void *buffer, int count, MPI_Datatype type, __attribute__((unused)) int root,         \
             MPI_Comm comm)                                                                        \
    {                                                                                              \
        int rank, ranks;                                                                           \
        MPI_Comm_rank(comm, &rank);                                                                \
        MPI_Comm_size(comm, &ranks);                                                               \
        name##_body((Call){buffer, count, type, comm, rank, ranks - 1});                           \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    static void name##_body(Call call)

static void send_to(Call call, int peer)
{
    MPI_Send(call.buffer, call.count, call.type, peer, 0, call.comm);
}

static void receive_from(Call call, int peer)
{
    MPI_Recv(call.buffer, call.count, call.type, peer, 0, call.comm, MPI_STATUS_IGNORE);
}

/* A call may copy more than its buffer holds, as the payload has no memory. */
static void copy(Call call, size_t bytes)
{
    char *scratch = malloc(bytes);
    memcpy(scratch, call.buffer, bytes);
    free(scratch);
}

/* From the first rank to the last. */
PROBE(ping)
{
    if (call.rank == 0)
        send_to(call, call.last);
    if (call.rank == call.last)
        receive_from(call, 0);
}

PROBE(synchronous_ping)
{
    if (call.rank == 0)
        MPI_Ssend(call.buffer, call.count, call.type, call.last, 0, call.comm);
    if (call.rank == call.last)
        receive_from(call, 0);
}

PROBE(receiver_copies_first)
{
    if (call.rank == call.last)
        copy(call, MEGABYTE);
    ping_body(call);
}

PROBE(sender_copies_after)
{
    ping_body(call);
    if (call.rank == 0)
        copy(call, MEGABYTE);
}

/* Each rank of the first half sends to its like in the second. */
PROBE(pairs)
{
    int half = (call.last + 1) / 2;
    if (call.rank < half)
        send_to(call, call.rank + half);
    else
        receive_from(call, call.rank - half);
}

PROBE(last_sender_copies_after)
{
    pairs_body(call);
    if (call.rank == call.last / 2)
        copy(call, MEGABYTE);
}

PROBE(fan_in)
{
    MPI_Request requests[MOST_RANKS];
    if (call.rank > 0) {
        send_to(call, 0);
        return;
    }
    for (int peer = 1; peer <= call.last; peer++)
        MPI_Irecv(call.buffer, call.count, call.type, peer, 0, call.comm, &requests[peer - 1]);
    MPI_Waitall(call.last, requests, MPI_STATUSES_IGNORE);
}

/* The last rank copies once it has the first of two messages. */
PROBE(two_pings)
{
    ping_body(call);
    if (call.rank == call.last)
        copy(call, MEGABYTE);
    ping_body(call);
}

PROBE(swap)
{
    MPI_Sendrecv(call.buffer, call.count, call.type, call.rank ^ 1, 0, call.buffer, call.count,
                 call.type, call.rank ^ 1, 0, call.comm, MPI_STATUS_IGNORE);
}

PROBE(all_copy)
{
    copy(call, call.count);
}

/* The first rank reduces, and the others copy. */
PROBE(one_reduces)
{
    if (call.rank > 0) {
        copy(call, call.count);
        return;
    }
    char *scratch = malloc(call.count);
    MPI_Reduce_local(call.buffer, scratch, call.count, MPI_SIGNED_CHAR, MPI_SUM);
    free(scratch);
}

PROBE(both_send_first)
{
    send_to(call, call.rank ^ 1);
    receive_from(call, call.rank ^ 1);
}
