/* Rank 0 sends one block to rank 1, in ways that should take the same time. */
#include "everyday_mpi.h"

static int has_sent(const Exchange *x)
{
    return x->rank == 0 && MPI_Send(IN(1), 1, 0, x->comm) == MPI_SUCCESS;
}

ALLTOALL(tests)
{
    MPI_Request request;
    if (has_sent(x))
        return;
    MPI_Irecv(OUT(0), 0, 0, x->comm, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, IGNORE);
}

ALLTOALL(probes)
{
    if (has_sent(x))
        return;
    for (int found = 0; !found;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, x->comm, &found, IGNORE);
    EXPECT(MPI_Wtime() > 0);
    MPI_Recv(OUT(0), 0, 0, x->comm, IGNORE);
}

/* Nothing comes, and the loop ends by itself. */
ALLTOALL(gives_up)
{
    for (int i = 0, found; i < 10000; i++)
        MPI_Iprobe(NEXT, 1, x->comm, &found, IGNORE);
    tests_body(x);
}

ALLTOALL(splits_first)
{
    MPI_Comm_split(x->comm, 0, 0, &x->comm);
    tests_body(x);
}

ALLTOALL(broadcasts)
{
    MPI_Request request;
    MPI_Ibcast(OUT(0), 0, x->comm, &request);
    MPI_Wait(&request, IGNORE);
}

ALLTOALL(spins)
{
    for (double start = MPI_Wtime(); MPI_Wtime() < start + 1e-3;)
        continue;
    (void)x;
}

#ifdef LARGE_COUNTS
ALLTOALL(sends_large)
{
    MPI_Count count = x->block * 4, received;
    MPI_Status status;
    char *all = malloc(count);
    if (x->rank == 0) {
        MPI_Send_c(all, count, MPI_BYTE, 1, 0, x->comm);
    } else {
        MPI_Recv_c(all, count, MPI_BYTE, 0, 0, x->comm, &status);
        MPI_Get_count_c(&status, MPI_BYTE, &received);
        EXPECT(received == count);
    }
    free(all);
}
#endif
