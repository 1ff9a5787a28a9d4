/* Collectives that move data, with types that differ within a call and between ranks, and with
 * nonsense in what MPI ignores. Each argument is COLLECTIVE=ALGORITHM, or only COLLECTIVE where the
 * calls are MPI's own. Rank 0 prints how many ints came out wrong. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef THROUGH_THE_LIBRARY
#include <collsim.h>
#define CALL(own, of_mpi, ...) collsim_##own(strchr(t->name, '=') + 1, __VA_ARGS__, MPI_COMM_WORLD)
#else
#define CALL(own, of_mpi, ...) MPI_##of_mpi(__VA_ARGS__, MPI_COMM_WORLD)
#endif

enum { INTS, TRIPLES, SPACED, REVERSED, ABSOLUTE, DOWNWARDS, N_LAYOUTS };
enum { MOST_RANKS = 8, LONGEST = 42, ROOM = 2 * MOST_RANKS * LONGEST, UNTOUCHED = -1 };

typedef struct {
    int layout, memory[ROOM], expected[ROOM];
    void *start;
    int ints_per_element, count, counts[MOST_RANKS], displs[MOST_RANKS];
    MPI_Datatype type;
} Buffer;

static int rank, ranks;

static int place_of(const Buffer *buffer, int index)
{
    switch (buffer->layout) {
    case SPACED:
        return 2 * index;
    case REVERSED:
        return index - index % 3 + 2 - index % 3;
    case DOWNWARDS:
        return ROOM - 1 - index;
    default:
        return index;
    }
}

static void lay_out(Buffer *buffer, int layout)
{
    MPI_Aint address;
    buffer->layout = layout;
    buffer->start =
        layout == ABSOLUTE ? MPI_BOTTOM : buffer->memory + (layout == DOWNWARDS ? ROOM - 1 : 0);
    MPI_Get_address(buffer->memory, &address);
    if (layout == INTS)
        MPI_Type_dup(MPI_INT, &buffer->type);
    else if (layout == SPACED || layout == DOWNWARDS)
        MPI_Type_create_resized(MPI_INT, 0, layout == SPACED ? 8 : -4, &buffer->type);
    else if (layout == TRIPLES)
        MPI_Type_contiguous(3, MPI_INT, &buffer->type);
    else if (layout == REVERSED)
        MPI_Type_create_indexed_block(3, 1, (int[]){2, 1, 0}, MPI_INT, &buffer->type);
    else
        MPI_Type_create_hindexed_block(1, 3, &address, MPI_INT, &buffer->type);
    buffer->ints_per_element =
        layout == TRIPLES || layout == REVERSED || layout == ABSOLUTE ? 3 : 1;
    MPI_Type_commit(&buffer->type);
    for (int i = 0; i < ROOM; i++)
        buffer->memory[i] = buffer->expected[i] = UNTOUCHED;
}

static void ignore(Buffer *buffer, void *start)
{
    MPI_Type_free(&buffer->type);
    buffer->start = start;
    buffer->count = buffer->counts[0] = -7;
}

typedef struct {
    const char *name;
    Buffer *send, *recv;
    int length, root;
    bool in_place;
    bool varied; /* the v form: blocks differ, some are empty, and they lie backwards with gaps */
} Trial;

enum { ONLY_BLOCK = -1 };

/* After the call, block `block` holds what `from` has for `to`. If `given`, it does so before. */
static void put(const Trial *t, Buffer *buffer, int block, int from, int to, bool given)
{
    int length = t->varied ? t->length / 21 * (int[]){21, 0, 6, 12}[(from + to) % 4] : t->length;
    int start = block == ONLY_BLOCK ? 0
                : t->varied         ? (ranks - 1 - block) * LONGEST
                                    : block * length;
    for (int i = 0; i < length; i++) {
        int place = place_of(buffer, start + i);
        buffer->expected[place] = 10000 * from + 100 * to + i;
        if (given)
            buffer->memory[place] = buffer->expected[place];
    }
    buffer->count = length / buffer->ints_per_element;
    if (block != ONLY_BLOCK) {
        buffer->counts[block] = buffer->count;
        buffer->displs[block] = start / buffer->ints_per_element;
    }
}

#define BLOCK(buffer) (buffer)->start, (buffer)->count, (buffer)->type
#define BLOCKS(buffer) (buffer)->start, (buffer)->counts, (buffer)->displs, (buffer)->type

static void gather(const Trial *t, bool to_all)
{
    bool receives = to_all || rank == t->root, in_place = t->in_place && receives;
    put(t, t->send, ONLY_BLOCK, rank, 0, true);
    for (int from = 0; receives && from < ranks; from++)
        put(t, t->recv, from, from, 0, in_place && from == rank);
    if (in_place)
        ignore(t->send, MPI_IN_PLACE);
    if (!receives)
        ignore(t->recv, (void *)8);
    if (to_all && t->varied)
        CALL(allgatherv, Allgatherv, BLOCK(t->send), BLOCKS(t->recv));
    else if (to_all)
        CALL(allgather, Allgather, BLOCK(t->send), BLOCK(t->recv));
    else if (t->varied)
        CALL(gatherv, Gatherv, BLOCK(t->send), BLOCKS(t->recv), t->root);
    else
        CALL(gather, Gather, BLOCK(t->send), BLOCK(t->recv), t->root);
}

static void scatter(const Trial *t)
{
    for (int to = 0; to < ranks; to++)
        put(t, t->send, to, t->root, to, true);
    if (rank != t->root)
        ignore(t->send, (void *)8);
    if (rank == t->root && t->in_place)
        ignore(t->recv, MPI_IN_PLACE);
    else
        put(t, t->recv, ONLY_BLOCK, t->root, rank, false);
    if (t->varied)
        CALL(scatterv, Scatterv, BLOCKS(t->send), BLOCK(t->recv), t->root);
    else
        CALL(scatter, Scatter, BLOCK(t->send), BLOCK(t->recv), t->root);
}

static void alltoall(const Trial *t)
{
    for (int peer = 0; peer < ranks; peer++) {
        put(t, t->in_place ? t->recv : t->send, peer, rank, peer, true);
        put(t, t->recv, peer, peer, rank, false);
    }
    if (t->in_place)
        ignore(t->send, MPI_IN_PLACE);
    if (t->varied)
        CALL(alltoallv, Alltoallv, BLOCKS(t->send), BLOCKS(t->recv));
    else
        CALL(alltoall, Alltoall, BLOCK(t->send), BLOCK(t->recv));
}

static void bcast(const Trial *t)
{
    put(t, t->recv, ONLY_BLOCK, t->root, 0, rank == t->root);
    CALL(bcast, Bcast, BLOCK(t->recv), t->root);
}

/* Or its v form. */
static bool is(const char *name, const char *collective)
{
    return strncmp(name, collective, strlen(collective)) == 0;
}

static int count_wrong(Buffer *buffer)
{
    int wrong = 0;
    for (int i = 0; i < ROOM; i++)
        wrong += buffer->memory[i] != buffer->expected[i];
    if (buffer->type != MPI_DATATYPE_NULL)
        MPI_Type_free(&buffer->type);
    return wrong;
}

static int try(const char *name, int variant)
{
    static Buffer send, recv;
    const int lengths[] = {21, LONGEST, 0};
    int round = variant / N_LAYOUTS;
    Trial trial = {name,
                   &send,
                   &recv,
                   lengths[round % 3],
                   (variant + round) % ranks,
                   round >= 3,
                   name[strcspn(name, "=") - 1] == 'v'};
    lay_out(&send, (variant + 2 * rank + 1 + round % 2) % N_LAYOUTS);
    lay_out(&recv, (variant + rank) % N_LAYOUTS);
    if (send.layout == ABSOLUTE && recv.layout == ABSOLUTE) { /* MPICH sees an alias */
        MPI_Type_free(&send.type);
        lay_out(&send, INTS);
    }
    if (is(name, "allgather") || is(name, "gather"))
        gather(&trial, is(name, "allgather"));
    else if (is(name, "scatter"))
        scatter(&trial);
    else if (is(name, "alltoall"))
        alltoall(&trial);
    else if (is(name, "bcast"))
        bcast(&trial);
    else
        return 1;
    recv.memory[1] += getenv("SPOIL") != NULL;
    return count_wrong(&send) + count_wrong(&recv);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int status = ranks > MOST_RANKS;
    for (int i = 1; i < argc && !status; i++) {
        int wrong = 0;
        for (int variant = 0; variant < 5 * N_LAYOUTS; variant++)
            wrong += try(argv[i], variant);
        PMPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%s: %d wrong\n", argv[i], wrong);
        status = wrong > 0;
    }
    MPI_Finalize();
    return status;
}
