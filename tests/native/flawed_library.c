/* Preloaded under `collsim-bench check` and its programs. FLAW names what goes wrong. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int has(const char *flaw)
{
    const char *wanted = getenv("FLAW");
    return wanted && strcmp(wanted, flaw) == 0;
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    int size, code = PMPI_Bcast(buffer, count, type, root, comm);
    MPI_Type_size(type, &size);
    if (count != 5)
        return code;
    if (has("gap") && extent > size)
        ((char *)buffer)[size] = 0;
    if (has("guard"))
        ((char *)buffer)[-1] = 0;
    if (has("crash"))
        raise(SIGSEGV);
    while (has("hang"))
        pause();
    return has("error") ? MPI_ERR_TRUNCATE : code;
}

int MPI_Allreduce(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm)
{
    int rank, code;
    MPI_Comm_rank(comm, &rank);
    if (has("order")) {
        MPI_Comm backwards;
        MPI_Comm_split(comm, 0, -rank, &backwards);
        code = PMPI_Allreduce(send, recv, count, type, op, backwards);
        MPI_Comm_free(&backwards);
        return code;
    }
    code = PMPI_Allreduce(send, recv, count, type, op, comm);
    if (has("input") && send != MPI_IN_PLACE && count > 0)
        ++*(char *)send;
    return code;
}

/* Like damage to the heap: a call of 3 elements brings down the fifth call after it. */
int MPI_Scan(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    static int calls_since;
    calls_since += calls_since > 0 || count == 3;
    if (has("delayed") && calls_since > 5)
        abort();
    return PMPI_Scan(send, recv, count, type, op, comm);
}

int MPI_Barrier(MPI_Comm comm)
{
    return has("early") ? MPI_SUCCESS : PMPI_Barrier(comm);
}
