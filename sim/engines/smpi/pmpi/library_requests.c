/* The calls that SMPI runs by itself, and that return a request. */
#include "sim/engines/smpi/pmpi/operation.h"

static int adopt(int code, MPI_Request *request)
{
    if (code == MPI_SUCCESS)
        *request = operation_open(operation_new_library(simulation_self(), *request));
    return code;
}

#define SPLICE(...) __VA_ARGS__
#define LIBRARY_CALL(name, parameters, arguments)                                                  \
    int MPI_##name(SPLICE parameters, MPI_Request *request)                                        \
    {                                                                                              \
        return SIMULATION_CALL(adopt(PMPI_##name(SPLICE arguments, request), request));            \
    }

LIBRARY_CALL(Ibcast, (void *buf, int count, MPI_Datatype datatype, int root, MPI_Comm comm),
             (buf, count, datatype, root, comm))
LIBRARY_CALL(Igather,
             (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
              int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm),
             (sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm))
LIBRARY_CALL(Igatherv,
             (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
              const int *recvcounts, const int *displs, MPI_Datatype recvtype, int root,
              MPI_Comm comm),
             (sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root, comm))
LIBRARY_CALL(Iallgather,
             (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
              int recvcount, MPI_Datatype recvtype, MPI_Comm comm),
             (sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm))
LIBRARY_CALL(Iallgatherv,
             (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
              const int *recvcounts, const int *displs, MPI_Datatype recvtype, MPI_Comm comm),
             (sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm))
LIBRARY_CALL(Iscatter,
             (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
              int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm),
             (sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm))
LIBRARY_CALL(Iscatterv,
             (const void *sendbuf, const int *sendcounts, const int *displs, MPI_Datatype sendtype,
              void *recvbuf, int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm),
             (sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root, comm))
LIBRARY_CALL(Ireduce,
             (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              int root, MPI_Comm comm),
             (sendbuf, recvbuf, count, datatype, op, root, comm))
LIBRARY_CALL(Iallreduce,
             (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm),
             (sendbuf, recvbuf, count, datatype, op, comm))
LIBRARY_CALL(Iscan,
             (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm),
             (sendbuf, recvbuf, count, datatype, op, comm))
LIBRARY_CALL(Iexscan,
             (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm),
             (sendbuf, recvbuf, count, datatype, op, comm))
LIBRARY_CALL(Ireduce_scatter,
             (const void *sendbuf, void *recvbuf, const int *recvcounts, MPI_Datatype datatype,
              MPI_Op op, MPI_Comm comm),
             (sendbuf, recvbuf, recvcounts, datatype, op, comm))
LIBRARY_CALL(Ireduce_scatter_block,
             (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op,
              MPI_Comm comm),
             (sendbuf, recvbuf, recvcount, datatype, op, comm))
LIBRARY_CALL(Ialltoall,
             (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
              int recvcount, MPI_Datatype recvtype, MPI_Comm comm),
             (sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm))
LIBRARY_CALL(Ialltoallv,
             (const void *sendbuf, const int *sendcounts, const int *senddisps,
              MPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *recvdisps,
              MPI_Datatype recvtype, MPI_Comm comm),
             (sendbuf, sendcounts, senddisps, sendtype, recvbuf, recvcounts, recvdisps, recvtype,
              comm))
LIBRARY_CALL(Ialltoallw,
             (const void *sendbuf, const int *sendcounts, const int *senddisps,
              const MPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts,
              const int *recvdisps, const MPI_Datatype *recvtypes, MPI_Comm comm),
             (sendbuf, sendcounts, senddisps, sendtypes, recvbuf, recvcounts, recvdisps, recvtypes,
              comm))
LIBRARY_CALL(Rget,
             (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
              MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win),
             (origin_addr, origin_count, origin_datatype, target_rank, target_disp, target_count,
              target_datatype, win))
LIBRARY_CALL(Rput,
             (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
              int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
              MPI_Win win),
             (origin_addr, origin_count, origin_datatype, target_rank, target_disp, target_count,
              target_datatype, win))
LIBRARY_CALL(Raccumulate,
             (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
              int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
              MPI_Op op, MPI_Win win),
             (origin_addr, origin_count, origin_datatype, target_rank, target_disp, target_count,
              target_datatype, op, win))
LIBRARY_CALL(Rget_accumulate,
             (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
              void *result_addr, int result_count, MPI_Datatype result_datatype, int target_rank,
              MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op,
              MPI_Win win),
             (origin_addr, origin_count, origin_datatype, result_addr, result_count,
              result_datatype, target_rank, target_disp, target_count, target_datatype, op, win))
LIBRARY_CALL(Grequest_start,
             (MPI_Grequest_query_function * query_fn, MPI_Grequest_free_function *free_fn,
              MPI_Grequest_cancel_function *cancel_fn, void *extra_state),
             (query_fn, free_fn, cancel_fn, extra_state))

/* SMPI's own lets a rank go as soon as rank 0 has entered. */
int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
    static char nothing[2];
    return SIMULATION_CALL(
        adopt(PMPI_Iallgather(&nothing[0], 0, MPI_BYTE, &nothing[1], 0, MPI_BYTE, comm, request),
              request));
}

int MPI_Grequest_complete(MPI_Request request)
{
    const Operation *operation = operation_of(simulation_self(), request);
    return operation ? PMPI_Grequest_complete(operation->smpi_request) : MPI_ERR_REQUEST;
}
