/* Allreduces of doubles that pass the running sum along a chain and back. Each `scratch` is right
 * until the count exceeds ROOM. With -DOWN_LOOP they add the numbers themselves. */
#include <alloca.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 5, TAG = 0 };

typedef int Allreduce(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);

#define ALLREDUCE(name)                                                                            \
    Allreduce name;                                                                                \
    int name(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)

#define BEGIN                                                                                      \
    if (type != MPI_DOUBLE || op != MPI_SUM)                                                       \
        return MPI_ERR_TYPE;                                                                       \
    int rank, size;                                                                                \
    MPI_Comm_rank(comm, &rank);                                                                    \
    MPI_Comm_size(comm, &size);                                                                    \
    size_t bytes = count * sizeof(double);                                                         \
    if (send != MPI_IN_PLACE)                                                                      \
    memcpy(recv, send, bytes)

static void add(const double *in, double *sum, int count)
{
#ifdef OWN_LOOP
    for (int i = 0; i < count; i++)
        sum[i] += in[i];
#else
    MPI_Reduce_local(in, sum, count, MPI_DOUBLE, MPI_SUM);
#endif
}

static int pass_on(double *sum, int count, int rank, int size, MPI_Comm comm)
{
    if (rank + 1 < size) {
        MPI_Send(sum, count, MPI_DOUBLE, rank + 1, TAG, comm);
        MPI_Recv(sum, count, MPI_DOUBLE, rank + 1, TAG, comm, MPI_STATUS_IGNORE);
    }
    if (rank > 0)
        MPI_Send(sum, count, MPI_DOUBLE, rank - 1, TAG, comm);
    return MPI_SUCCESS;
}

static int chain(double *scratch, double *sum, int count, int rank, int size, MPI_Comm comm)
{
    if (rank > 0) {
        MPI_Recv(scratch, count, MPI_DOUBLE, rank - 1, TAG, comm, MPI_STATUS_IGNORE);
        add(scratch, sum, count);
    }
    return pass_on(sum, count, rank, size, comm);
}

#define CHAIN(scratch) chain(scratch, recv, count, rank, size, comm)

static int on_heap(double *sum, int count, int rank, int size, MPI_Comm comm)
{
    double *scratch = malloc(count * sizeof *scratch);
    int code = chain(scratch, sum, count, rank, size, comm);
    free(scratch);
    return code;
}

#define ON_HEAP on_heap(recv, count, rank, size, comm)

ALLREDUCE(repaired)
{
    BEGIN;
    if (count > ROOM)
        return ON_HEAP;
    double fixed[ROOM], sized[count + 1];
    return CHAIN(rank % 3 == 0 ? fixed : rank % 3 == 1 ? sized : alloca(bytes));
}

ALLREDUCE(receives_past_array)
{
    BEGIN;
    double scratch[ROOM];
    return CHAIN(scratch);
}

ALLREDUCE(receives_past_vla)
{
    BEGIN;
    double scratch[count > ROOM ? ROOM : count + 1];
    return CHAIN(scratch);
}

ALLREDUCE(receives_past_alloca)
{
    BEGIN;
    return CHAIN(alloca(ROOM * sizeof(double)));
}

ALLREDUCE(receives_past_heap)
{
    BEGIN;
    double *scratch = malloc(ROOM * sizeof *scratch);
    CHAIN(scratch);
    free(scratch);
    return MPI_SUCCESS;
}

ALLREDUCE(copies_past_global)
{
    BEGIN;
    static double kept[ROOM];
    ON_HEAP;
    memcpy(kept, recv, bytes);
    return MPI_SUCCESS;
}

static void number(int *indices, int count)
{
    for (int i = 0; i < count; i++)
        indices[i] = i;
}

ALLREDUCE(loops_past_array)
{
    BEGIN;
    int before[ROOM], indices[ROOM], after[ROOM];
    ON_HEAP;
    number(before, ROOM);
    number(indices, count);
    number(after, ROOM);
    return MPI_SUCCESS;
}

ALLREDUCE(too_few_requests)
{
    BEGIN;
    MPI_Request requests[ROOM];
    for (int i = 0; i < count; i++)
        MPI_Isend(NULL, 0, type, MPI_PROC_NULL, TAG, comm, &requests[i]);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    return ON_HEAP;
}

ALLREDUCE(keeps_scratch)
{
    BEGIN;
    return CHAIN(malloc(bytes));
}

ALLREDUCE(adds_to_unwritten)
{
    BEGIN;
    double *sum = malloc(bytes);
    add(recv, sum, count);
    memcpy(recv, sum, bytes);
    free(sum);
    return ON_HEAP;
}

ALLREDUCE(adds_before_wait)
{
    BEGIN;
    double *scratch = calloc(count, sizeof *scratch), *early = calloc(count, sizeof *early);
    if (rank > 0) {
        MPI_Request request;
        MPI_Irecv(scratch, count, type, rank - 1, TAG, comm, &request);
        add(scratch, early, count);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        add(scratch, recv, count);
    }
    free(scratch);
    free(early);
    return pass_on(recv, count, rank, size, comm);
}

/* The message is never looked at, so the result is right. */
ALLREDUCE(counts_under_send)
{
    BEGIN;
    ON_HEAP;
    int *header = calloc(1, sizeof *header), got;
    MPI_Request request;
    MPI_Isend(header, 1, MPI_INT, (rank + 1) % size, TAG + 1, comm, &request);
    *header += size > 1;
    MPI_Recv(&got, 1, MPI_INT, (rank + size - 1) % size, TAG + 1, comm, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(header);
    return MPI_SUCCESS;
}

ALLREDUCE(starts_with_own)
{
    BEGIN;
    double *all = malloc(size * bytes);
    MPI_Allgather(recv, count, type, all, count, type, comm);
    for (int i = 1; i < size; i++)
        add(all + (size_t)((rank + i) % size) * count, recv, count);
    free(all);
    return MPI_SUCCESS;
}
