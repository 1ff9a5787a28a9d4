#include "sim/native/bench/traffic.h"

#include <mpi.h>

static gboolean counting;
static BenchTraffic traffic;

void bench_traffic_start(void)
{
    traffic = (BenchTraffic){0};
    counting = TRUE;
}

BenchTraffic bench_traffic_stop(void)
{
    counting = FALSE;
    return traffic;
}

static void count_send(int count, MPI_Datatype type, int to)
{
    int size;
    if (!counting || to == MPI_PROC_NULL)
        return;
    PMPI_Type_size(type, &size);
    traffic.messages++;
    traffic.bytes += (gint64)count * size;
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    count_send(count, type, to);
    return PMPI_Send(buffer, count, type, to, tag, comm);
}

int MPI_Ssend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    count_send(count, type, to);
    return PMPI_Ssend(buffer, count, type, to, tag, comm);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    count_send(count, type, to);
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status)
{
    count_send(out_count, out_type, to);
    return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                         comm, status);
}
