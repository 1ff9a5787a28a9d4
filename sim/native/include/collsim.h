/* collsim's algorithms as calls on a real MPI.
 *
 * Each function is the MPI collective of its name, after an algorithm as `collsim run --algorithm`
 * takes it: collsim_allreduce("sra_knomial:radix=8", send, recv, count, type, op, comm). All ranks
 * of an intracommunicator give the same algorithm; types and counts may differ as far as MPI
 * allows. The first call on a communicator duplicates it, so no message can meet one of yours.
 *
 * An algorithm that is unknown or does not apply is the error MPI_ERR_ARG. Like any error, it goes
 * to the communicator's error handler, which by default ends the job. */
#ifndef COLLSIM_H
#define COLLSIM_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

int collsim_allgather(const char *algorithm, const void *send, int send_count,
                      MPI_Datatype send_type, void *recv, int recv_count, MPI_Datatype recv_type,
                      MPI_Comm comm);
int collsim_allgatherv(const char *algorithm, const void *send, int send_count,
                       MPI_Datatype send_type, void *recv, const int recv_counts[],
                       const int displs[], MPI_Datatype recv_type, MPI_Comm comm);
int collsim_allreduce(const char *algorithm, const void *send, void *recv, int count,
                      MPI_Datatype type, MPI_Op op, MPI_Comm comm);
int collsim_alltoall(const char *algorithm, const void *send, int send_count,
                     MPI_Datatype send_type, void *recv, int recv_count, MPI_Datatype recv_type,
                     MPI_Comm comm);
int collsim_alltoallv(const char *algorithm, const void *send, const int send_counts[],
                      const int send_displs[], MPI_Datatype send_type, void *recv,
                      const int recv_counts[], const int recv_displs[], MPI_Datatype recv_type,
                      MPI_Comm comm);
int collsim_barrier(const char *algorithm, MPI_Comm comm);
int collsim_bcast(const char *algorithm, void *buffer, int count, MPI_Datatype type, int root,
                  MPI_Comm comm);
int collsim_exscan(const char *algorithm, const void *send, void *recv, int count,
                   MPI_Datatype type, MPI_Op op, MPI_Comm comm);
int collsim_gather(const char *algorithm, const void *send, int send_count, MPI_Datatype send_type,
                   void *recv, int recv_count, MPI_Datatype recv_type, int root, MPI_Comm comm);
int collsim_gatherv(const char *algorithm, const void *send, int send_count, MPI_Datatype send_type,
                    void *recv, const int recv_counts[], const int displs[], MPI_Datatype recv_type,
                    int root, MPI_Comm comm);
/* MPI_Exscan into `prefix` and MPI_Allreduce into `total`. */
int collsim_prefix_total(const char *algorithm, const void *send, void *prefix, void *total,
                         int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm);
int collsim_reduce(const char *algorithm, const void *send, void *recv, int count,
                   MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm);
int collsim_reduce_scatter(const char *algorithm, const void *send, void *recv, const int counts[],
                           MPI_Datatype type, MPI_Op op, MPI_Comm comm);
int collsim_reduce_scatter_block(const char *algorithm, const void *send, void *recv, int count,
                                 MPI_Datatype type, MPI_Op op, MPI_Comm comm);
int collsim_scan(const char *algorithm, const void *send, void *recv, int count, MPI_Datatype type,
                 MPI_Op op, MPI_Comm comm);
int collsim_scatter(const char *algorithm, const void *send, int send_count, MPI_Datatype send_type,
                    void *recv, int recv_count, MPI_Datatype recv_type, int root, MPI_Comm comm);
int collsim_scatterv(const char *algorithm, const void *send, const int send_counts[],
                     const int displs[], MPI_Datatype send_type, void *recv, int recv_count,
                     MPI_Datatype recv_type, int root, MPI_Comm comm);

/* Why this thread's last failed call failed. */
const char *collsim_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
