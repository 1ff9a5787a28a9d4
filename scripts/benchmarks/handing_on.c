/* What the preload library adds to a call that it leaves to the library: the CPU time of
 * MPI_Allreduce less that of PMPI_Allreduce, on one rank, as the least of many turns. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TURNS = 100, CALLS = 10000 };

typedef int Allreduce(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_calls(Allreduce *allreduce, const MPI_Comm comms[2])
{
    double in = 1, out, start = now_ns();
    for (int i = 0; i < CALLS; i++)
        allreduce(&in, &out, 1, MPI_DOUBLE, MPI_SUM, comms[i % 2]);
    return (now_ns() - start) / CALLS;
}

static double added_ns(MPI_Comm one, MPI_Comm other)
{
    Allreduce *const ways[] = {MPI_Allreduce, PMPI_Allreduce};
    double least[] = {1e9, 1e9};
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        double time = time_calls(ways[turn % 2], (MPI_Comm[]){one, other});
        least[turn % 2] = time < least[turn % 2] ? time : least[turn % 2];
    }
    return least[0] - least[1];
}

int main(int argc, char **argv)
{
    int level =
        argc > 1 && strcmp(argv[1], "multiple") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Comm other;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_dup(MPI_COMM_WORLD, &other);
    printf("%.0f ns on one communicator, %.0f ns on two in turn\n",
           added_ns(MPI_COMM_WORLD, MPI_COMM_WORLD), added_ns(MPI_COMM_WORLD, other));
    return MPI_Finalize();
}
