#include <mpi.h>

int silent_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);

/* Sends nothing. */
int silent_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    (void)buffer, (void)count, (void)type, (void)root, (void)comm;
    return MPI_SUCCESS;
}
