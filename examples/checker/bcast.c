/* A broadcast down a tree, with a parameter and a restriction declared for collsim. */
#include <mpi.h>

/* collsim: parameter radix = 2 in 2..16
 * collsim: needs root-zero */
int tree(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm, int radix)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        MPI_Recv(data, count, type, (rank - 1) / radix, 0, comm, MPI_STATUS_IGNORE);
    for (int child = rank * radix + 1; child <= (rank + 1) * radix && child < size; child++)
        MPI_Send(data, count, type, child, 0, comm);
    return MPI_SUCCESS;
}
