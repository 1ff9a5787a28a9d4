/* Preloaded under collsim-bench, to show on standard error which algorithm the library ran. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

static int sends;

void *ucp_tag_send_nbx(void *to, void *buffer, size_t count, long tag, void *options);
int ompi_coll_base_bcast_intra_chain(void *buffer, int count, void *type, int root, void *comm,
                                     void *module, int segment, int chains);

/* MPICH: the messages that rank 0 sends in each alltoall. */
void *ucp_tag_send_nbx(void *to, void *buffer, size_t count, long tag, void *options)
{
    __typeof__(&ucp_tag_send_nbx) real = dlsym(RTLD_NEXT, __func__);
    sends++;
    return real(to, buffer, count, tag, options);
}

int MPI_Alltoall(const void *send, int send_count, MPI_Datatype send_type, void *recv,
                 int recv_count, MPI_Datatype recv_type, MPI_Comm comm)
{
    int rank, before = sends;
    int code = PMPI_Alltoall(send, send_count, send_type, recv, recv_count, recv_type, comm);
    MPI_Comm_rank(comm, &rank);
    if (rank == 0)
        fprintf(stderr, "alltoall of %d: %d sends\n", recv_count, sends - before);
    return code;
}

/* Open MPI: each entry into its chain broadcast. */
int ompi_coll_base_bcast_intra_chain(void *buffer, int count, void *type, int root, void *comm,
                                     void *module, int segment, int chains)
{
    __typeof__(&ompi_coll_base_bcast_intra_chain) real = dlsym(RTLD_NEXT, __func__);
    fprintf(stderr, "chain of %d: segment %d, fanout %d\n", count, segment, chains);
    return real(buffer, count, type, root, comm, module, segment, chains);
}
