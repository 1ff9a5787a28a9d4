/* Correct alltoalls, most of which also check what MPI tells them. WITH_MAIN runs them on a real
 * library, which vouches for those expectations. */
#include "everyday_mpi.h"

enum { MOST_RANKS = 8 };

ALLTOALL(inner)
{
    MPI_Alltoall(IN(0), OUT(0), x->comm);
}

/* Each peer's block is one element of a type that strides over the others. */
ALLTOALL(transposes)
{
    MPI_Datatype column, narrow;
    MPI_Aint lower_bound, extent, first, span;
    MPI_Type_get_extent(x->type, &lower_bound, &extent);
    MPI_Type_get_true_extent(x->type, &first, &span);
    MPI_Type_vector(x->count, 1, x->size, x->type, &column);
    MPI_Type_create_resized(column, 0, extent, &narrow);
    MPI_Type_commit(&narrow);
    char *matrix = malloc(x->size * x->block + first + 1);
    MPI_Request requests[2 * MOST_RANKS];
    for (int peer = 0; peer < x->size; peer++) {
        MPI_Irecv(matrix + peer * extent, 1, narrow, peer, 0, x->comm, &requests[peer]);
        MPI_Isend(IN(peer), peer, 0, x->comm, &requests[x->size + peer]);
    }
    MPI_Waitall(2 * x->size, requests, MPI_STATUSES_IGNORE);
    MPI_Scatter(matrix, x->size, narrow, x->out, x->size * x->count, x->type, 0, MPI_COMM_SELF);
    MPI_Type_free(&column);
    MPI_Type_free(&narrow);
    free(matrix);
}

/* A header travels with the payload: packed one way, and by absolute addresses the other. */
ALLTOALL(packs)
{
    int bytes;
    MPI_Pack_size(x->count, x->type, x->comm, &bytes);
    char *packed = malloc(bytes += sizeof(int));
    for (int step = 0; step < x->size; step++) {
        int to = (x->rank + step) % x->size, from = (x->rank - step + x->size) % x->size;
        int position = 0, header = -1;
        MPI_Pack(&x->rank, 1, MPI_INT, packed, bytes, &position, x->comm);
        MPI_Pack(IN(to), packed, bytes, &position, x->comm);
        MPI_Aint places[2];
        MPI_Datatype both;
        MPI_Get_address(&header, &places[0]);
        MPI_Get_address(x->out + from * x->block, &places[1]);
        MPI_Type_create_struct(2, (int[]){1, x->count}, places, (MPI_Datatype[]){MPI_INT, x->type},
                               &both);
        MPI_Type_commit(&both);
        MPI_Sendrecv(packed, position, MPI_PACKED, to, 0, MPI_BOTTOM, 1, both, from, 0, x->comm,
                     IGNORE);
        MPI_Type_free(&both);
        EXPECT(header == from);
    }
    free(packed);
}

/* Nonblocking consensus: no rank knows how many messages to expect. */
ALLTOALL(consensus)
{
    MPI_Request sends[MOST_RANKS], barrier = MPI_REQUEST_NULL;
    MPI_Comm comm;
    MPI_Comm_dup(x->comm, &comm);
    for (int peer = 0; peer < x->size; peer++)
        MPI_Issend(IN(peer), peer, 0, comm, &sends[peer]);
    for (int done = 0, sent = 0, found; !done;) {
        MPI_Status status;
        MPI_Message message;
        MPI_Improbe(MPI_ANY_SOURCE, 0, comm, &found, &message, &status);
        if (found)
            MPI_Mrecv(OUT(status.MPI_SOURCE), &message, IGNORE);
        if (sent)
            MPI_Test(&barrier, &done, IGNORE);
        else if (MPI_Testall(x->size, sends, &sent, MPI_STATUSES_IGNORE), sent)
            MPI_Ibarrier(comm, &barrier);
    }
    MPI_Comm_free(&comm);
}

/* The barrier comes after every receive is posted, and before any ready send. */
ALLTOALL(ready)
{
    MPI_Request receives[MOST_RANKS], send;
    for (int peer = 0; peer < x->size; peer++)
        MPI_Irecv(OUT(peer), peer, 0, x->comm, &receives[peer]);
    MPI_Barrier(x->comm);
    for (int peer = 0; peer < x->size; peer++) {
        MPI_Irsend(IN(peer), peer, 0, x->comm, &send);
        MPI_Request_free(&send);
    }
    MPI_Waitall(x->size, receives, MPI_STATUSES_IGNORE);
    MPI_Barrier(x->comm);
}

/* The collectives must go on while the rank waits for something else. */
ALLTOALL(overlaps)
{
    MPI_Request requests[2];
    int sum = 0;
    MPI_Ialltoall(IN(0), OUT(0), x->comm, &requests[0]);
    MPI_Iallreduce(&x->rank, &sum, 1, MPI_INT, MPI_SUM, x->comm, &requests[1]);
    if (x->rank > 0)
        MPI_Recv(NULL, 0, MPI_INT, PREVIOUS, 0, x->comm, IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    if (NEXT > 0)
        MPI_Send(NULL, 0, MPI_INT, NEXT, 0, x->comm);
    EXPECT(sum == x->size * (x->size - 1) / 2);
}

/* A number and its power of ten: the operation writes digits side by side. */
static void append_digits(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int *left = in, *right = inout, i = 0; i < *count; i++, left += 2, right += 2) {
        right[0] += left[0] * right[1];
        right[1] *= left[1];
    }
}

static int digits_up_to(int last)
{
    return last == 0 ? 0 : 10 * digits_up_to(last - 1) + last;
}

ALLTOALL(reduces)
{
    MPI_Op op;
    MPI_Op_create(append_digits, 0, &op);
    int own[2] = {x->rank + 1, 10}, got[2], many[2 * MOST_RANKS], ones[MOST_RANKS];
    MPI_Allreduce(own, got, 1, MPI_2INT, op, x->comm);
    EXPECT(got[0] == digits_up_to(x->size));
    MPI_Scan(own, got, 1, MPI_2INT, op, x->comm);
    EXPECT(got[0] == digits_up_to(x->rank + 1));
    MPI_Exscan(own, got, 1, MPI_2INT, op, x->comm);
    EXPECT(x->rank == 0 || got[0] == digits_up_to(x->rank));
    MPI_Reduce(own, x->rank == x->size / 2 ? got : NULL, 1, MPI_2INT, op, x->size / 2, x->comm);
    EXPECT(x->rank != x->size / 2 || got[0] == digits_up_to(x->size));
    for (int i = 0; i < 2 * x->size; i++) {
        many[i] = own[i % 2];
        ones[i / 2] = 1;
    }
    MPI_Reduce_scatter_block(many, got, 1, MPI_2INT, op, x->comm);
    EXPECT(got[0] == digits_up_to(x->size));
    MPI_Reduce_scatter(MPI_IN_PLACE, many, ones, MPI_2INT, op, x->comm);
    EXPECT(many[0] == digits_up_to(x->size));
    MPI_Op_free(&op);

    struct {
        double value;
        int rank;
    } best = {x->rank % 2, x->rank};
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, x->comm);
    EXPECT(best.value == (x->size > 1) && best.rank == (x->size > 1));
    inner_body(x);
}

/* Rank r has r % 3 numbers, and the blocks lie backwards with gaps. */
ALLTOALL(irregular)
{
    int counts[MOST_RANKS], places[MOST_RANKS], all[3 * MOST_RANKS], root = x->size - 1;
    int own[2] = {x->rank, x->rank}, back[2] = {-1, -1};
    for (int rank = 0; rank < x->size; rank++) {
        counts[rank] = rank % 3;
        places[rank] = 3 * (x->size - 1 - rank);
    }
    for (int everywhere = 0; everywhere < 2; everywhere++) {
        memset(all, 0xff, sizeof all);
        if (everywhere)
            MPI_Allgatherv(own, x->rank % 3, MPI_INT, all, counts, places, MPI_INT, x->comm);
        else
            MPI_Gatherv(own, x->rank % 3, MPI_INT, all, counts, places, MPI_INT, root, x->comm);
        for (int i = 0; i < 3 * x->size && (everywhere || x->rank == root); i++)
            EXPECT(all[places[i / 3] + i % 3] == (i % 3 < counts[i / 3] ? i / 3 : -1));
    }
    MPI_Scatterv(all, counts, places, MPI_INT, back, x->rank % 3, MPI_INT, root, x->comm);
    EXPECT(back[0] == (x->rank % 3 > 0 ? x->rank : -1));

    MPI_Datatype types[MOST_RANKS];
    for (int rank = 0; rank < x->size; rank++) {
        all[rank] = 10 * x->rank + rank;
        counts[rank] = 1;
        places[rank] = rank * (int)sizeof(int);
        types[rank] = MPI_INT;
    }
    MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, NULL, all, counts, places, types, x->comm);
    for (int rank = 0; rank < x->size; rank++) {
        EXPECT(all[rank] == 10 * rank + x->rank);
        counts[rank] = x->count;
        places[rank] = rank * x->count;
    }
    MPI_Alltoallv(x->in, counts, places, x->type, x->out, counts, places, x->type, x->comm);
}

static int forget_private(MPI_Comm comm, int keyval, void *value, void *deleted)
{
    (void)comm;
    (void)keyval;
    MPI_Comm_free(value);
    free(value);
    return deleted ? (++*(int *)deleted, MPI_SUCCESS) : MPI_SUCCESS;
}

static MPI_Comm private_comm(MPI_Comm comm, int keyval)
{
    MPI_Comm *cached;
    int found;
    MPI_Comm_get_attr(comm, keyval, &cached, &found);
    if (!found) {
        MPI_Comm_dup(comm, cached = malloc(sizeof(MPI_Comm)));
        MPI_Comm_set_attr(comm, keyval, cached);
    }
    return *cached;
}

/* The first attribute stays on the caller's communicator, which is no leak. */
ALLTOALL(caches)
{
    int lasting, counted, deleted = 0, relation, found, *bound;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_private, &lasting, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_private, &counted, &deleted);
    MPI_Comm own = private_comm(x->comm, lasting), copy;
    EXPECT(private_comm(x->comm, lasting) == own);
    MPI_Comm_compare(own, x->comm, &relation);
    EXPECT(relation == MPI_CONGRUENT);
    MPI_Comm_dup(x->comm, &copy);
    EXPECT(private_comm(copy, lasting) != own);
    private_comm(copy, counted);
    MPI_Comm_free(&copy);
    EXPECT(deleted == 1 && copy == MPI_COMM_NULL);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    EXPECT(found && *bound >= 32767);
    MPI_Alltoall(IN(0), OUT(0), own);
}

ALLTOALL(groups)
{
    MPI_Group all, even, odd, both, none;
    MPI_Comm half, shuffled;
    int rank, size, relation, evens = (x->size + 1) / 2;
    MPI_Comm_group(x->comm, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{0, x->size - 1, 2}}, &even);
    MPI_Group_difference(all, even, &odd);
    MPI_Group_union(even, odd, &both);
    MPI_Group_intersection(even, odd, &none);
    MPI_Group_compare(none, MPI_GROUP_EMPTY, &relation);
    EXPECT(relation == MPI_IDENT);
    MPI_Comm_create_group(x->comm, x->rank % 2 ? odd : even, 0, &half);
    MPI_Comm_size(half, &size);
    EXPECT(size == (x->rank % 2 ? x->size / 2 : evens));
    MPI_Comm_create(x->comm, both, &shuffled);
    MPI_Comm_rank(shuffled, &rank);
    EXPECT(rank == x->rank / 2 + x->rank % 2 * evens);
    MPI_Comm_compare(shuffled, x->comm, &relation);
    EXPECT(relation == (x->size > 2 ? MPI_SIMILAR : MPI_CONGRUENT));
    MPI_Comm_free(&half);
    MPI_Comm_free(&shuffled);
    inner_body(x);
}

/* The ranks that share a processor name are those of a node. */
ALLTOALL(nodes)
{
    char names[MOST_RANKS][MPI_MAX_PROCESSOR_NAME] = {0};
    int length, size, sharing = 0;
    MPI_Comm node;
    MPI_Get_processor_name(names[x->rank], &length);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, names, sizeof *names, MPI_CHAR, x->comm);
    for (int rank = 0; rank < x->size; rank++)
        sharing += strcmp(names[rank], names[x->rank]) == 0;
    MPI_Comm_split_type(x->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &size);
    EXPECT(size == sharing);
#ifdef NODE_SIZES
    EXPECT(size == ((int[])NODE_SIZES)[x->rank]);
#endif
    MPI_Comm_free(&node);
    inner_body(x);
}

#ifdef WITH_MAIN
#include <stdio.h>

int main(void)
{
    int (*const functions[])(const void *, int, MPI_Datatype, void *, int, MPI_Datatype,
                             MPI_Comm) = {FUNCTIONS};
    int rank, size, in[2 * MOST_RANKS], out[2 * MOST_RANKS];
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (size_t f = 0; f < sizeof functions / sizeof *functions; f++) {
        for (int i = 0; i < 2 * size; i++)
            in[i] = 100 * rank + i, out[i] = -1;
        int fault = functions[f](in, 2, MPI_INT, out, 2, MPI_INT, MPI_COMM_WORLD);
        for (int i = 0; i < 2 * size && !fault; i++)
            fault = out[i] != 100 * (i / 2) + 2 * rank + i % 2;
        printf("%d\n", fault);
    }
    return MPI_Finalize();
}
#endif
