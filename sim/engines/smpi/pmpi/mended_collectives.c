/* SMPI's own collectives abort or give wrong data for some legal calls. A check would blame the
 * code that made them, so there these calls go another way. */
#include "sim/engines/smpi/pmpi/datatypes.h"
#include "sim/engines/smpi/pmpi/inspector.h"

/* For large blocks SMPI picks an algorithm that needs a power of two of ranks. */
int MPI_Alltoall(const void *send, int send_count, MPI_Datatype send_type, void *recv,
                 int recv_count, MPI_Datatype recv_type, MPI_Comm comm)
{
    int ranks = 0;
    send_count = send == MPI_IN_PLACE ? 0 : send_count;
    if (!inspector || PMPI_Comm_size(comm, &ranks) != MPI_SUCCESS || recv_count < 0 ||
        (gint64)recv_count * ranks > G_MAXINT || (gint64)send_count * ranks > G_MAXINT)
        return PMPI_Alltoall(send, send_count, send_type, recv, recv_count, recv_type, comm);
    g_autofree int *send_counts = g_new(int, ranks), *send_displs = g_new(int, ranks);
    g_autofree int *recv_counts = g_new0(int, ranks), *recv_displs = g_new0(int, ranks);
    for (int rank = 0; rank < ranks; rank++) {
        send_counts[rank] = send_count;
        send_displs[rank] = rank * send_count;
        recv_counts[rank] = recv_count;
        recv_displs[rank] = rank * recv_count;
    }
    return MPI_Alltoallv(send, send_counts, send_displs, send_type, recv, recv_counts, recv_displs,
                         recv_type, comm);
}

static MPI_Aint extent_of(MPI_Datatype type)
{
    MPI_Aint lower, extent;
    PMPI_Type_get_extent(type, &lower, &extent);
    return extent;
}

/* Room for `count` elements, the first of which is at `first`. */
static char *scratch_new(int count, MPI_Datatype type, char **first)
{
    gint64 offset, bytes = data_span((Data){NULL, count, type}, &offset);
    char *scratch = g_malloc(bytes + 1);
    *first = scratch - offset;
    return scratch;
}

static int copy(const void *from, void *to, int count, MPI_Datatype type)
{
    return PMPI_Allgather(from, count, type, to, count, type, MPI_COMM_SELF);
}

/* In place, SMPI's copy of the input is too short for a type with gaps. */
int MPI_Alltoallv(const void *send, const int *send_counts, const int *send_displs,
                  MPI_Datatype send_type, void *recv, const int *counts, const int *displs,
                  MPI_Datatype type, MPI_Comm comm)
{
    int ranks = 0;
    if (!inspector || send != MPI_IN_PLACE || type == MPI_DATATYPE_NULL ||
        PMPI_Comm_size(comm, &ranks) != MPI_SUCCESS)
        return PMPI_Alltoallv(send, send_counts, send_displs, send_type, recv, counts, displs, type,
                              comm);
    g_autofree int *starts = g_new0(int, ranks + 1);
    for (int rank = 0; rank < ranks; rank++)
        starts[rank + 1] = starts[rank] + MAX(counts[rank], 0);
    char *input;
    g_autofree char *scratch = scratch_new(starts[ranks], type, &input);
    for (int rank = 0; rank < ranks; rank++)
        if (counts[rank] > 0)
            copy((char *)recv + displs[rank] * extent_of(type),
                 input + starts[rank] * extent_of(type), counts[rank], type);
    return PMPI_Alltoallv(input, counts, starts, type, recv, counts, displs, type, comm);
}

/* SMPI's scans take their operands in any order. */
static gboolean needs_ordered_scan(int count, MPI_Datatype type, MPI_Op op)
{
    int commutes = TRUE;
    if (inspector && count > 0 && type != MPI_DATATYPE_NULL && op != MPI_OP_NULL)
        PMPI_Op_commutative(op, &commutes);
    return !commutes;
}

static int ordered_scan(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op,
                        MPI_Comm comm, gboolean inclusive)
{
    int rank, ranks;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &ranks);
    MPI_Comm chain;
    int code = PMPI_Comm_split(comm, 0, rank, &chain);
    if (code != MPI_SUCCESS)
        return code;
    char *before, *through;
    g_autofree char *first = scratch_new(count, type, &before);
    g_autofree char *second = scratch_new(count, type, &through);
    code = copy(send == MPI_IN_PLACE ? recv : send, through, count, type);
    if (code == MPI_SUCCESS && rank > 0)
        code = PMPI_Recv(before, count, type, rank - 1, 0, chain, MPI_STATUS_IGNORE);
    if (code == MPI_SUCCESS && rank > 0)
        code = PMPI_Reduce_local(before, through, count, type, op);
    if (code == MPI_SUCCESS && rank + 1 < ranks)
        code = PMPI_Ssend(through, count, type, rank + 1, 0, chain);
    if (code == MPI_SUCCESS && (inclusive || rank > 0))
        code = copy(inclusive ? through : before, recv, count, type);
    PMPI_Comm_free(&chain);
    return code;
}

int MPI_Scan(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return needs_ordered_scan(count, type, op)
               ? ordered_scan(send, recv, count, type, op, comm, TRUE)
               : PMPI_Scan(send, recv, count, type, op, comm);
}

int MPI_Exscan(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return needs_ordered_scan(count, type, op)
               ? ordered_scan(send, recv, count, type, op, comm, FALSE)
               : PMPI_Exscan(send, recv, count, type, op, comm);
}
