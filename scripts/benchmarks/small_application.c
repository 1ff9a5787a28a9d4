/* A solver's loop without the solver: it adds up a vector of 1 MiB over all ranks, checks the sum,
 * and prints the loop's time in microseconds. */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = (1 << 20) / sizeof(double), STEPS = 10 };

int main(int argc, char **argv)
{
    static double own[COUNT], sum[COUNT];
    int rank, ranks, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double start = 0;
    /* Step 0 opens the connections. */
    for (int step = 0; step <= STEPS; step++) {
        for (int i = 0; i < COUNT; i++)
            own[i] = step + i + 2 * rank;
        MPI_Allreduce(own, sum, COUNT, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        for (int i = 0; i < COUNT; i++)
            wrong += sum[i] != (double)ranks * (step + i + ranks - 1);
        if (step == 0 || step == STEPS)
            MPI_Barrier(MPI_COMM_WORLD);
        if (step == 0)
            start = MPI_Wtime();
    }
    if (rank == 0)
        printf("%.0f\n", (MPI_Wtime() - start) * 1e6);
    if (wrong > 0)
        fprintf(stderr, "rank %d has %d wrong sums\n", rank, wrong);
    MPI_Finalize();
    return wrong > 0;
}
