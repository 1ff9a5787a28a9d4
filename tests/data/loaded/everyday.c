/* A barrier for 7 ranks that asserts what the standard says of topologies, hints and MPI_Comm_idup.
 */
#include <assert.h>
#include <mpi.h>
#include <string.h>

static void use_a_grid(MPI_Comm comm, int rank)
{
    int sizes[2] = {0, 0}, at[2], before, after, found;
    MPI_Comm grid, column;
    MPI_Dims_create(6, 2, sizes);
    assert(sizes[0] == 3 && sizes[1] == 2);
    MPI_Cart_create(comm, 2, sizes, (int[]){1, 0}, 0, &grid);
    assert((grid == MPI_COMM_NULL) == (rank == 6));
    if (grid == MPI_COMM_NULL)
        return;
    MPI_Cart_coords(grid, rank, 2, at);
    assert(at[0] == rank / 2 && at[1] == rank % 2);
    MPI_Cart_rank(grid, (int[]){-1, 1}, &found);
    assert(found == 5);
    MPI_Cart_shift(grid, 0, 1, &before, &after);
    assert(before == (rank + 4) % 6 && after == (rank + 2) % 6);
    MPI_Cart_shift(grid, 1, 1, &before, &after);
    assert(rank % 2 ? after == MPI_PROC_NULL : before == MPI_PROC_NULL && after == rank + 1);
    MPI_Cart_sub(grid, (int[]){1, 0}, &column);
    MPI_Allreduce(&rank, &found, 1, MPI_INT, MPI_SUM, column);
    assert(found == (rank % 2 ? 1 + 3 + 5 : 0 + 2 + 4));
    MPI_Comm_free(&column);
    MPI_Comm_free(&grid);
}

static void use_hints(void)
{
    MPI_Info info;
    char value[8];
    int found;
    MPI_Info_create(&info);
    MPI_Info_set(info, "radix", "4");
    MPI_Info_get(info, "radix", sizeof value - 1, value, &found);
    assert(found && strcmp(value, "4") == 0);
    MPI_Info_get(info, "segment", sizeof value - 1, value, &found);
    assert(!found);
    MPI_Info_free(&info);
}

/* Messages on one copy must not match receives on the other. */
static void use_two_copies(MPI_Comm comm, int rank)
{
    MPI_Comm copies[2];
    MPI_Request requests[2];
    int told[2] = {10, 11}, heard;
    for (int i = 0; i < 2; i++)
        MPI_Comm_idup(comm, &copies[i], &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++)
        MPI_Isend(&told[i], 1, MPI_INT, (rank + 1) % 7, 0, copies[i], &requests[i]);
    for (int i = 1; i >= 0; i--) {
        MPI_Recv(&heard, 1, MPI_INT, (rank + 6) % 7, 0, copies[i], MPI_STATUS_IGNORE);
        assert(heard == told[i]);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int everyday(MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    use_two_copies(comm, rank);
    use_hints();
    use_a_grid(comm, rank);
    return MPI_Barrier(comm);
}
