/* Calls outside the subset. A file that has them still compiles, so it may keep its own main();
 * a rank that reaches one ends the case with a message that names it. */
#pragma once

int collsim_mpi_outside(const char *name, ...);

#define COLLSIM_OUTSIDE(name, ...) collsim_mpi_outside("MPI_" #name, __VA_ARGS__)

#define MPI_Finalize() COLLSIM_OUTSIDE(Finalize, 0)
#define MPI_Accumulate(...) COLLSIM_OUTSIDE(Accumulate, __VA_ARGS__)
#define MPI_Comm_remote_group(...) COLLSIM_OUTSIDE(Comm_remote_group, __VA_ARGS__)
#define MPI_Comm_remote_size(...) COLLSIM_OUTSIDE(Comm_remote_size, __VA_ARGS__)
#define MPI_Compare_and_swap(...) COLLSIM_OUTSIDE(Compare_and_swap, __VA_ARGS__)
#define MPI_Dist_graph_create(...) COLLSIM_OUTSIDE(Dist_graph_create, __VA_ARGS__)
#define MPI_Dist_graph_create_adjacent(...) COLLSIM_OUTSIDE(Dist_graph_create_adjacent, __VA_ARGS__)
#define MPI_Dist_graph_neighbors(...) COLLSIM_OUTSIDE(Dist_graph_neighbors, __VA_ARGS__)
#define MPI_Dist_graph_neighbors_count(...) COLLSIM_OUTSIDE(Dist_graph_neighbors_count, __VA_ARGS__)
#define MPI_Fetch_and_op(...) COLLSIM_OUTSIDE(Fetch_and_op, __VA_ARGS__)
#define MPI_Get(...) COLLSIM_OUTSIDE(Get, __VA_ARGS__)
#define MPI_Get_accumulate(...) COLLSIM_OUTSIDE(Get_accumulate, __VA_ARGS__)
#define MPI_Ineighbor_alltoall(...) COLLSIM_OUTSIDE(Ineighbor_alltoall, __VA_ARGS__)
#define MPI_Ineighbor_alltoallv(...) COLLSIM_OUTSIDE(Ineighbor_alltoallv, __VA_ARGS__)
#define MPI_Init(...) COLLSIM_OUTSIDE(Init, __VA_ARGS__)
#define MPI_Init_thread(...) COLLSIM_OUTSIDE(Init_thread, __VA_ARGS__)
#define MPI_Intercomm_create(...) COLLSIM_OUTSIDE(Intercomm_create, __VA_ARGS__)
#define MPI_Intercomm_merge(...) COLLSIM_OUTSIDE(Intercomm_merge, __VA_ARGS__)
#define MPI_Neighbor_allgather(...) COLLSIM_OUTSIDE(Neighbor_allgather, __VA_ARGS__)
#define MPI_Neighbor_allgatherv(...) COLLSIM_OUTSIDE(Neighbor_allgatherv, __VA_ARGS__)
#define MPI_Neighbor_alltoall(...) COLLSIM_OUTSIDE(Neighbor_alltoall, __VA_ARGS__)
#define MPI_Neighbor_alltoallv(...) COLLSIM_OUTSIDE(Neighbor_alltoallv, __VA_ARGS__)
#define MPI_Neighbor_alltoallw(...) COLLSIM_OUTSIDE(Neighbor_alltoallw, __VA_ARGS__)
#define MPI_Put(...) COLLSIM_OUTSIDE(Put, __VA_ARGS__)
#define MPI_Rget(...) COLLSIM_OUTSIDE(Rget, __VA_ARGS__)
#define MPI_Rput(...) COLLSIM_OUTSIDE(Rput, __VA_ARGS__)
#define MPI_Win_allocate(...) COLLSIM_OUTSIDE(Win_allocate, __VA_ARGS__)
#define MPI_Win_allocate_shared(...) COLLSIM_OUTSIDE(Win_allocate_shared, __VA_ARGS__)
#define MPI_Win_attach(...) COLLSIM_OUTSIDE(Win_attach, __VA_ARGS__)
#define MPI_Win_complete(...) COLLSIM_OUTSIDE(Win_complete, __VA_ARGS__)
#define MPI_Win_create(...) COLLSIM_OUTSIDE(Win_create, __VA_ARGS__)
#define MPI_Win_create_dynamic(...) COLLSIM_OUTSIDE(Win_create_dynamic, __VA_ARGS__)
#define MPI_Win_detach(...) COLLSIM_OUTSIDE(Win_detach, __VA_ARGS__)
#define MPI_Win_fence(...) COLLSIM_OUTSIDE(Win_fence, __VA_ARGS__)
#define MPI_Win_flush(...) COLLSIM_OUTSIDE(Win_flush, __VA_ARGS__)
#define MPI_Win_flush_all(...) COLLSIM_OUTSIDE(Win_flush_all, __VA_ARGS__)
#define MPI_Win_flush_local(...) COLLSIM_OUTSIDE(Win_flush_local, __VA_ARGS__)
#define MPI_Win_free(...) COLLSIM_OUTSIDE(Win_free, __VA_ARGS__)
#define MPI_Win_lock(...) COLLSIM_OUTSIDE(Win_lock, __VA_ARGS__)
#define MPI_Win_lock_all(...) COLLSIM_OUTSIDE(Win_lock_all, __VA_ARGS__)
#define MPI_Win_post(...) COLLSIM_OUTSIDE(Win_post, __VA_ARGS__)
#define MPI_Win_shared_query(...) COLLSIM_OUTSIDE(Win_shared_query, __VA_ARGS__)
#define MPI_Win_start(...) COLLSIM_OUTSIDE(Win_start, __VA_ARGS__)
#define MPI_Win_sync(...) COLLSIM_OUTSIDE(Win_sync, __VA_ARGS__)
#define MPI_Win_unlock(...) COLLSIM_OUTSIDE(Win_unlock, __VA_ARGS__)
#define MPI_Win_unlock_all(...) COLLSIM_OUTSIDE(Win_unlock_all, __VA_ARGS__)
#define MPI_Win_wait(...) COLLSIM_OUTSIDE(Win_wait, __VA_ARGS__)

enum { MPI_LOCK_EXCLUSIVE = 1, MPI_LOCK_SHARED };
enum {
    MPI_MODE_NOCHECK = 1,
    MPI_MODE_NOPRECEDE = 2,
    MPI_MODE_NOPUT = 4,
    MPI_MODE_NOSTORE = 8,
    MPI_MODE_NOSUCCEED = 16
};
#define MPI_ROOT (-0x40000005)
#define MPI_UNWEIGHTED ((int *)2)
#define MPI_WEIGHTS_EMPTY ((int *)3)
