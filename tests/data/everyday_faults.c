/* One misuse of MPI in each function. */
#include "everyday_mpi.h"

ALLTOALL(other_signature)
{
    float sent = 1;
    int received;
    MPI_Sendrecv(&sent, 1, MPI_FLOAT, NEXT, 0, &received, 1, MPI_INT, PREVIOUS, 0, x->comm, IGNORE);
}

ALLTOALL(uneven_bcast)
{
    int numbers[2] = {0};
    MPI_Bcast(numbers, x->rank == 0 ? 1 : 2, MPI_INT, 0, x->comm);
}

ALLTOALL(uncommitted)
{
    MPI_Datatype block;
    MPI_Type_contiguous(x->count, x->type, &block);
    MPI_Alltoall(x->in, 1, block, OUT(0), x->comm);
}

ALLTOALL(freed_comm)
{
    MPI_Comm comm, stale;
    MPI_Comm_dup(x->comm, &comm);
    stale = comm;
    MPI_Comm_free(&comm);
    MPI_Barrier(stale);
}

ALLTOALL(backwards)
{
    MPI_Datatype block;
    MPI_Type_create_indexed_block(2, 1, (int[]){1, 0}, x->type, &block);
    MPI_Type_commit(&block);
    MPI_Alltoall(x->in, 1, block, OUT(0), x->comm);
}

/* Elements 0 and 2 of one receive, and 1 and 2 of the other. */
ALLTOALL(crossing_columns)
{
    int cells[3], sent[2] = {0};
    MPI_Datatype column;
    MPI_Request requests[2];
    MPI_Type_vector(2, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Irecv(cells, 1, column, PREVIOUS, 0, x->comm, &requests[0]);
    MPI_Irecv(cells + 1, 2, MPI_INT, PREVIOUS, 0, x->comm, &requests[1]);
    MPI_Send(sent, 2, MPI_INT, NEXT, 0, x->comm);
    MPI_Send(sent, 2, MPI_INT, NEXT, 0, x->comm);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

/* Steps by the size of the type, not by its extent. */
ALLTOALL(out_of_step)
{
    int size;
    MPI_Type_size(x->type, &size);
    for (int peer = 0; peer < x->size; peer++)
        MPI_Sendrecv(x->in + (size_t)peer * x->count * size, x->count, x->type, peer, 0, OUT(peer),
                     peer, 0, x->comm, IGNORE);
}

ALLTOALL(overpacks)
{
    char packed[3];
    int position = 0;
    MPI_Pack(&x->rank, 1, MPI_INT, packed, sizeof packed, &position, x->comm);
}

ALLTOALL(splits_alone)
{
    MPI_Comm part;
    if (x->rank == 0)
        MPI_Comm_split(x->comm, 0, 0, &part);
}

ALLTOALL(other_collective)
{
    if (x->rank == 0)
        MPI_Barrier(x->comm);
    MPI_Alltoall(IN(0), OUT(0), x->comm);
    if (x->rank != 0)
        MPI_Barrier(x->comm);
}

ALLTOALL(unready)
{
    if (x->rank == 0)
        MPI_Rsend(NULL, 0, MPI_INT, 1, 0, x->comm);
    if (x->rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, x->comm, IGNORE);
}

ALLTOALL(unattached)
{
    MPI_Bsend(IN(NEXT), NEXT, 0, x->comm);
}

ALLTOALL(starts_twice)
{
    MPI_Request request;
    MPI_Recv_init(OUT(0), NEXT, 0, x->comm, &request);
    MPI_Start(&request);
    MPI_Start(&request);
}

ALLTOALL(abandons)
{
    MPI_Request request;
    MPI_Ibarrier(x->comm, &request);
}

ALLTOALL(polls_forever)
{
    for (int found = 0; !found;)
        MPI_Iprobe(NEXT, 0, x->comm, &found, IGNORE);
}

ALLTOALL(tests_once)
{
    MPI_Request request;
    int done;
    MPI_Irecv(OUT(PREVIOUS), PREVIOUS, 0, x->comm, &request);
    MPI_Sendrecv(IN(x->rank), x->rank, 1, OUT(x->rank), x->rank, 1, x->comm, IGNORE);
    MPI_Send(IN(NEXT), NEXT, 0, x->comm);
    MPI_Test(&request, &done, IGNORE);
}
