/* What the preload library adds to a call that it leaves to the library: the CPU time of
 * an MPI function less that of its PMPI twin, on one rank and two communicators in turn. Each time
 * is the least of many turns. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TURNS = 500, CALLS = 2000 };

typedef void Call(MPI_Comm comm, bool directly);

static double in = 1, out;

static void allreduce(MPI_Comm comm, bool directly)
{
    (directly ? PMPI_Allreduce : MPI_Allreduce)(&in, &out, 1, MPI_DOUBLE, MPI_SUM, comm);
}

static void allgather(MPI_Comm comm, bool directly)
{
    (directly ? PMPI_Allgather : MPI_Allgather)(&in, 1, MPI_DOUBLE, &out, 1, MPI_DOUBLE, comm);
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double added_ns(Call *call, const MPI_Comm comms[2])
{
    double least[] = {1e9, 1e9};
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        double start = now_ns();
        for (int i = 0; i < CALLS; i++)
            call(comms[i % 2], turn % 2);
        double time = (now_ns() - start) / CALLS;
        least[turn % 2] = time < least[turn % 2] ? time : least[turn % 2];
    }
    return least[0] - least[1];
}

int main(int argc, char **argv)
{
    int level =
        argc > 1 && strcmp(argv[1], "multiple") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm comms[] = {MPI_COMM_WORLD, MPI_COMM_NULL};
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    printf("allreduce %.0f ns, allgather %.0f ns\n", added_ns(allreduce, comms),
           added_ns(allgather, comms));
    return MPI_Finalize();
}
