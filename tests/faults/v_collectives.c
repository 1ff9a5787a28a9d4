/* The four v collectives, with every block sent straight to its rank. See common.h. */
#include "common.h"

enum {
    NONE,
    IGNORES_DISPLS,
    EQUAL_COUNTS_TAKEN_AS_PLAIN,
    TRUSTS_ROOTS_DISPLS,
    COPIES_THE_SPAN,
    READS_COUNTS_ANYWHERE,
    ROOT_SKIPS_EMPTY,
    LEAVES_IF_OWN_IS_EMPTY,
    SCRATCH_BY_OWN_COUNT,
    ASSUMES_SYMMETRY,
    SWAPS_DISPLS
};

static long span_of(const Call *c, const int *counts, const int *displs)
{
    long end = 0;
    for (int rank = 0; rank < c->ranks; rank++)
        end = counts[rank] > 0 && displs[rank] + counts[rank] > end ? displs[rank] + counts[rank]
                                                                    : end;
    return end;
}

static long place_of(const Call *c, const int *counts, const int *displs, int rank)
{
    long packed = 0;
    int equal = 1;
    for (int other = 0; other < c->ranks; other++) {
        packed += other < rank ? counts[other] : 0;
        equal &= counts[other] == counts[0];
    }
    return c->fault == IGNORES_DISPLS || (c->fault == EQUAL_COUNTS_TAKEN_AS_PLAIN && equal)
               ? packed
               : displs[rank];
}

static int gatherv(const void *send, int count, MPI_Datatype send_type, void *recv,
                   const int *counts, const int *displs, int root, const Call *c)
{
    if (c->rank != root)
        return MPI_Send(send, c->fault == READS_COUNTS_ANYWHERE ? counts[c->rank] : count,
                        send_type, root, 0, c->comm);
    int staged = c->fault == COPIES_THE_SPAN && send != MPI_IN_PLACE;
    char *all = staged ? malloc(span_of(c, counts, displs) * c->extent + 1) : recv;
    for (int rank = 0; rank < c->ranks; rank++) {
        char *block = at(c, all, place_of(c, counts, displs, rank));
        if (rank != root && (counts[rank] > 0 || c->fault != ROOT_SKIPS_EMPTY))
            get(c, block, counts[rank], rank);
        else if (rank == root && send != MPI_IN_PLACE)
            MPI_Sendrecv(send, count, send_type, root, 0, block, counts[root], c->type, root, 0,
                         c->comm, MPI_STATUS_IGNORE);
    }
    if (staged) {
        copy(c, all, recv, (int)span_of(c, counts, displs));
        free(all);
    }
    return MPI_SUCCESS;
}

static int scatterv(const void *send, const int *counts, const int *displs, void *recv, int count,
                    MPI_Datatype type, int root, const Call *c)
{
    if (c->rank != root)
        return MPI_Recv(recv, count, type, root, 0, c->comm, MPI_STATUS_IGNORE);
    for (int rank = 0; rank < c->ranks; rank++) {
        const char *block = at(c, send, place_of(c, counts, displs, rank));
        if (rank != root && (counts[rank] > 0 || c->fault != ROOT_SKIPS_EMPTY))
            put(c, block, counts[rank], rank);
        else if (rank == root && recv != MPI_IN_PLACE)
            MPI_Sendrecv(block, counts[root], c->type, root, 0, recv, count, type, root, 0, c->comm,
                         MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}

static int allgatherv(const void *send, int count, MPI_Datatype send_type, void *recv,
                      const int *counts, const int *displs, const Call *c)
{
    if (c->fault == LEAVES_IF_OWN_IS_EMPTY && counts[c->rank] == 0)
        return MPI_SUCCESS;
    int *roots = malloc(c->ranks * sizeof *roots);
    for (int rank = 0; rank < c->ranks; rank++)
        roots[rank] = displs[rank];
    if (c->fault == TRUSTS_ROOTS_DISPLS)
        MPI_Bcast(roots, c->ranks, MPI_INT, 0, c->comm);
    char *own = at(c, recv, place_of(c, counts, roots, c->rank));
    if (send != MPI_IN_PLACE)
        MPI_Sendrecv(send, count, send_type, c->rank, 0, own, counts[c->rank], c->type, c->rank, 0,
                     c->comm, MPI_STATUS_IGNORE);
    for (int step = 1; step < c->ranks; step++) {
        int from = (c->rank - step + c->ranks) % c->ranks;
        swap(c, own, counts[c->rank], (c->rank + step) % c->ranks,
             at(c, recv, place_of(c, counts, roots, from)), counts[from], from);
    }
    free(roots);
    return MPI_SUCCESS;
}

static int alltoallv(const void *send, const int *send_counts, const int *send_displs,
                     MPI_Datatype send_type, void *recv, const int *counts, const int *displs,
                     const Call *c)
{
    int in_place = send == MPI_IN_PLACE, longest = counts[c->rank];
    for (int rank = 0; rank < c->ranks && c->fault != SCRATCH_BY_OWN_COUNT; rank++)
        longest = counts[rank] > longest ? counts[rank] : longest;
    char *spare = malloc(longest * c->extent + 1);
    for (int peer = 0; peer < c->ranks; peer++) {
        char *block = at(c, recv, displs[peer]);
        if (in_place) {
            copy(c, block, spare, counts[peer]);
            swap(c, spare, counts[peer], peer, block, counts[peer], peer);
            continue;
        }
        Call out = call_of(NONE, send_type, MPI_SUM, c->comm);
        int same = c->fault == SWAPS_DISPLS && send_counts[peer] == counts[peer];
        MPI_Sendrecv(at(&out, send, (same ? displs : send_displs)[peer]),
                     (c->fault == ASSUMES_SYMMETRY ? counts : send_counts)[peer], send_type, peer,
                     0, block, counts[peer], c->type, peer, 0, c->comm, MPI_STATUS_IGNORE);
    }
    free(spare);
    return MPI_SUCCESS;
}

static Call call_at(int root, int fault, MPI_Datatype roots_type, MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    return call_of(fault, rank == root ? roots_type : MPI_BYTE, MPI_SUM, comm);
}

#define GATHERV(name, fault)                                                                       \
    int gatherv_##name(const void *send, int count, MPI_Datatype send_type, void *recv,            \
                       const int counts[], const int displs[], MPI_Datatype type, int root,        \
                       MPI_Comm comm)                                                              \
    {                                                                                              \
        Call call = call_at(root, fault, type, comm);                                              \
        return gatherv(send, count, send_type, recv, counts, displs, root, &call);                 \
    }
#define SCATTERV(name, fault)                                                                      \
    int scatterv_##name(const void *send, const int counts[], const int displs[],                  \
                        MPI_Datatype send_type, void *recv, int count, MPI_Datatype type,          \
                        int root, MPI_Comm comm)                                                   \
    {                                                                                              \
        Call call = call_at(root, fault, send_type, comm);                                         \
        return scatterv(send, counts, displs, recv, count, type, root, &call);                     \
    }
#define ALLGATHERV(name, fault)                                                                    \
    int allgatherv_##name(const void *send, int count, MPI_Datatype send_type, void *recv,         \
                          const int counts[], const int displs[], MPI_Datatype type,               \
                          MPI_Comm comm)                                                           \
    {                                                                                              \
        Call call = call_of(fault, type, MPI_SUM, comm);                                           \
        return allgatherv(send, count, send_type, recv, counts, displs, &call);                    \
    }
#define ALLTOALLV(name, fault)                                                                     \
    int alltoallv_##name(const void *send, const int send_counts[], const int send_displs[],       \
                         MPI_Datatype send_type, void *recv, const int counts[],                   \
                         const int displs[], MPI_Datatype type, MPI_Comm comm)                     \
    {                                                                                              \
        Call call = call_of(fault, type, MPI_SUM, comm);                                           \
        return alltoallv(send, send_counts, send_displs, send_type, recv, counts, displs, &call);  \
    }

GATHERV(repaired, NONE)
GATHERV(ignores_displs, IGNORES_DISPLS)
GATHERV(copies_the_span, COPIES_THE_SPAN)
GATHERV(reads_counts_anywhere, READS_COUNTS_ANYWHERE)
GATHERV(root_skips_empty, ROOT_SKIPS_EMPTY)
SCATTERV(repaired, NONE)
SCATTERV(equal_counts_taken_as_plain, EQUAL_COUNTS_TAKEN_AS_PLAIN)
SCATTERV(root_skips_empty, ROOT_SKIPS_EMPTY)
ALLGATHERV(repaired, NONE)
ALLGATHERV(equal_counts_taken_as_plain, EQUAL_COUNTS_TAKEN_AS_PLAIN)
ALLGATHERV(trusts_roots_displs, TRUSTS_ROOTS_DISPLS)
ALLGATHERV(leaves_if_own_is_empty, LEAVES_IF_OWN_IS_EMPTY)
ALLTOALLV(repaired, NONE)
ALLTOALLV(scratch_by_own_count, SCRATCH_BY_OWN_COUNT) /* as Open MPI's commit a488936c0e mended */
ALLTOALLV(assumes_symmetry, ASSUMES_SYMMETRY)
ALLTOALLV(swaps_displs, SWAPS_DISPLS)
