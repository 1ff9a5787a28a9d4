#include "sim/engines/smpi/pmpi/status.h"

MPI_Status status_of_message(int source, int tag, gint64 bytes)
{
    return (MPI_Status){source, tag, MPI_SUCCESS, .count = (int)(bytes & G_MAXINT),
                        .cancelled = (int)(bytes >> 31) << 1};
}

int MPI_Test_cancelled(const MPI_Status *status, int *flag)
{
    if (!status || !flag)
        return MPI_ERR_ARG;
    *flag = status->cancelled & 1;
    return MPI_SUCCESS;
}

int MPI_Get_count(const MPI_Status *status, MPI_Datatype datatype, int *count)
{
    MPI_Count size = 0;
    if (!status || !count)
        return MPI_ERR_ARG;
    int code = MPI_Type_size_x(datatype, &size);
    gint64 bytes = (gint64)(status->cancelled >> 1) << 31 | status->count;
    if (size == 0)
        *count = 0;
    else
        *count =
            bytes % size == 0 && bytes / size <= G_MAXINT ? (int)(bytes / size) : MPI_UNDEFINED;
    return code;
}
