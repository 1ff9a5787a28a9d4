/* What the files of tests/cli/test_everyday_mpi.py share. Their functions are alltoalls. */
#pragma once

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IGNORE MPI_STATUS_IGNORE

typedef struct {
    const char *in;
    char *out;
    int count, rank, size, fault;
    MPI_Datatype type;
    MPI_Aint block; /* from one rank's data to the next */
    MPI_Comm comm;
} Exchange;

/* A function returns the line of the first expectation that fails. */
#define EXPECT(condition) (x->fault = x->fault || (condition) ? x->fault : __LINE__)

#define ALLTOALL(name)                                                                             \
    static void name##_body(Exchange *x);                                                          \
    int name(const void *in, int count, MPI_Datatype type, void *out, int out_count,               \
             MPI_Datatype out_type, MPI_Comm comm)                                                 \
    {                                                                                              \
        Exchange x = {in, out, count, .type = type, .comm = comm};                                 \
        MPI_Aint lower_bound, extent;                                                              \
        (void)out_count;                                                                           \
        (void)out_type;                                                                            \
        MPI_Comm_rank(comm, &x.rank);                                                              \
        MPI_Comm_size(comm, &x.size);                                                              \
        MPI_Type_get_extent(type, &lower_bound, &extent);                                          \
        x.block = extent * count;                                                                  \
        name##_body(&x);                                                                           \
        return x.fault;                                                                            \
    }                                                                                              \
    static void name##_body(Exchange *x)

#define IN(peer) x->in + (peer)*x->block, x->count, x->type
#define OUT(peer) x->out + (peer)*x->block, x->count, x->type
#define NEXT ((x->rank + 1) % x->size)
#define PREVIOUS ((x->rank + x->size - 1) % x->size)
