/* Uses libcollsim-mpi as a program would, on three ranks. Rank 0 prints what it sees. */
#include <collsim.h>
#include <stdio.h>

/* Writes the digits of the left operand before those of the right. */
static void concatenate(void *left, void *right, int *count, MPI_Datatype *type) // NOLINT
{
    (void)type;
    for (int i = 0; i < *count; i++) {
        int *result = (int *)right + i, shift = 10;
        while (shift <= *result)
            shift *= 10;
        *result += ((int *)left)[i] * shift;
    }
}

static void report(int rank, int code)
{
    if (rank == 0)
        puts(code == MPI_SUCCESS ? "accepted" : collsim_last_error());
}

static void show_refusals(MPI_Comm comm, int rank, MPI_Op ordered)
{
    int in[3] = {1, 1, 1}, out[6];
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    report(rank, collsim_allreduce("rng", in, out, 1, MPI_INT, MPI_SUM, comm));
    report(rank, collsim_allreduce("ring", in, out, 1, MPI_INT, ordered, comm));
    report(rank, collsim_bcast("dbt", in, 1, MPI_INT, 3, comm));
    report(rank,
           collsim_reduce_scatter("ring", in, out, (int[]){1, -1, 2}, MPI_INT, MPI_SUM, comm));
    report(rank, collsim_allgather("ring", in, 1, MPI_INT, out, 1, MPI_2INT, comm));
    report(rank, collsim_allreduce("ring", in, out, 1, MPI_INT, MPI_SUM, comm));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm comm;
    MPI_Op ordered;
    MPI_Request request;
    int rank, stray, overheard;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Op_create(concatenate, 0, &ordered);
    if (argc > 1)
        collsim_barrier(argv[1], comm);

    MPI_Irecv(&stray, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
    int digit = rank + 1, digits, gathered[3], blocks[3] = {digit, 10 * digit, 100 * digit}, own[2];
    collsim_allreduce("knomial:radix=2", &digit, &digits, 1, MPI_INT, ordered, comm);
    collsim_gather("knomial", &digit, 1, MPI_INT, rank ? NULL : gathered, !rank,
                   rank ? MPI_DATATYPE_NULL : MPI_INT, 0, comm);
    collsim_reduce_scatter("circulant", blocks, own, (int[]){2, 0, 1}, MPI_INT, MPI_SUM, comm);
    MPI_Test(&request, &overheard, MPI_STATUS_IGNORE);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0)
        printf("%d, %d %d %d, %d %d, overheard %d\n", digits, gathered[0], gathered[1], gathered[2],
               own[0], own[1], overheard);

    show_refusals(comm, rank, ordered);
    MPI_Op_free(&ordered);
    MPI_Comm_free(&comm);
    return MPI_Finalize();
}
