/* Calls a real MPI library's collectives, checks the results and names the functions that ran.
 *
 *   probe SYMBOLS CALLS
 *
 * Each line of CALLS is "collective count element_bytes flags pretended_ranks". Flags: n for a
 * non-commutative operation, u for a user-defined sum, i for MPI_IN_PLACE, z for a count of 0 and
 * no type where MPI ignores them, - for none. With pretended ranks, the library only decides and
 * nothing is sent. Rank 0 prints a line for each call: "CALL function... => ok". */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tracer.h"

typedef unsigned char Byte;

typedef struct {
    char collective[32], flags[8];
    int count, element_bytes, pretended_ranks;
    int ranks;
    MPI_Datatype type;
    MPI_Op op;
    Byte *send, *recv;
    int *counts, *displs;
    int is_v; /* `collective` is then its name without the v, and the blocks are equal */
} Call;

static int me;

static int is(const Call *call, const char *collective)
{
    return strcmp(call->collective, collective) == 0;
}

static int has(const Call *call, char flag)
{
    return strchr(call->flags, flag) != NULL;
}

/* A byte is the map x -> a x + b modulo 16. Composing them is associative but not commutative. */
static Byte compose(Byte first, Byte second)
{
    return (first >> 4) * (second >> 4) << 4 | (((first & 15) * (second >> 4) + second) & 15);
}

static void op_compose(void *in, void *inout, int *count, MPI_Datatype *type)
{
    int size = 0;
    MPI_Type_size(*type, &size);
    for (long i = 0; i < (long)*count * size; i++)
        ((Byte *)inout)[i] = compose(((Byte *)in)[i], ((Byte *)inout)[i]);
}

static void op_add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    int size = 0;
    MPI_Type_size(*type, &size);
    for (long i = 0; i < (long)*count * size; i++)
        ((Byte *)inout)[i] += ((Byte *)in)[i];
}

/* Summands are so small that no sum carries into the next byte. */
static Byte input(const Call *call, int rank, long index)
{
    unsigned hash = ((unsigned)index * 40503U + (unsigned)rank * 7919U + 1) * 2654435761U;
    hash = (hash ^ hash >> 15) * 2246822519U >> 24;
    return has(call, 'n') ? hash | 16 : hash % (255 / call->ranks + 1);
}

static Byte fold(const Call *call, int ranks, long index)
{
    Byte value = input(call, 0, index);
    for (int rank = 1; rank < ranks; rank++) {
        Byte next = input(call, rank, index);
        value = has(call, 'n') ? compose(value, next) : value + next;
    }
    return value;
}

static Byte expected(const Call *call, long index)
{
    long block = (long)call->count * call->element_bytes;
    if (is(call, "bcast") || is(call, "scatter"))
        return input(call, 0, index + (is(call, "scatter") ? me * block : 0));
    if (strstr(call->collective, "gather") || is(call, "alltoall"))
        return input(call, (int)(index / block),
                     index % block + (is(call, "alltoall") ? me * block : 0));
    if (strstr(call->collective, "scan"))
        return fold(call, me + is(call, "scan"), index);
    return fold(call, call->ranks, index + (strstr(call->collective, "scatter") ? me * block : 0));
}

static long result_blocks(const Call *call)
{
    if (is(call, "barrier") || (me ? is(call, "gather") || is(call, "reduce") : is(call, "exscan")))
        return 0;
    return strstr(call->collective, "gather") || is(call, "alltoall") ? call->ranks : 1;
}

static void invoke(const Call *call)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Datatype type = call->type;
    int count = call->count, in_place = has(call, 'i') && !(me && is(call, "gather"));
    const void *send = in_place ? MPI_IN_PLACE : call->send;
    int send_count = in_place && has(call, 'z') ? 0 : count;
    int root_count = me && has(call, 'z') ? 0 : count;
    MPI_Datatype send_type = in_place && has(call, 'z') ? MPI_DATATYPE_NULL : type;
    if (call->is_v && is(call, "allgather"))
        MPI_Allgatherv(send, send_count, send_type, call->recv, call->counts, call->displs, type,
                       world);
    else if (call->is_v)
        MPI_Alltoallv(send, call->counts, call->displs, send_type, call->recv, call->counts,
                      call->displs, type, world);
    else if (is(call, "barrier"))
        MPI_Barrier(world);
    else if (is(call, "bcast"))
        MPI_Bcast(call->recv, count, type, 0, world);
    else if (is(call, "allreduce"))
        MPI_Allreduce(send, call->recv, count, type, call->op, world);
    else if (is(call, "reduce"))
        MPI_Reduce(call->send, call->recv, count, type, call->op, 0, world);
    else if (is(call, "scan"))
        MPI_Scan(send, call->recv, count, type, call->op, world);
    else if (is(call, "exscan"))
        MPI_Exscan(send, call->recv, count, type, call->op, world);
    else if (is(call, "reduce_scatter"))
        MPI_Reduce_scatter(send, call->recv, call->counts, type, call->op, world);
    else if (is(call, "reduce_scatter_block"))
        MPI_Reduce_scatter_block(send, call->recv, count, type, call->op, world);
    else if (is(call, "allgather"))
        MPI_Allgather(send, send_count, send_type, call->recv, count, type, world);
    else if (is(call, "alltoall"))
        MPI_Alltoall(send, send_count, send_type, call->recv, count, type, world);
    else if (is(call, "gather"))
        MPI_Gather(send, send_count, send_type, call->recv, root_count, type, 0, world);
    else if (is(call, "scatter"))
        MPI_Scatter(call->send, root_count, type, call->recv, count, type, 0, world);
    else
        MPI_Abort(world, 2);
}

/* The verdict travels point to point, so that it adds no collective to the trace. */
static int run_and_check(Call *call)
{
    long block = (long)call->count * call->element_bytes, all = block * call->ranks;
    int whole = strstr(call->collective, "scatter") || is(call, "alltoall"), wrong = 0;
    call->send = calloc(all + 1, 1);
    call->recv = calloc(all + 1, 1);
    for (long i = 0; i < (whole ? all : block); i++)
        call->send[i] = input(call, me, i);
    if (has(call, 'i') || (is(call, "bcast") && me == 0))
        memcpy(call->recv + (is(call, "allgather") ? me * block : 0), call->send,
               whole ? all : block);
    tracer_set_mode(TRACER_NAMES);
    invoke(call);
    tracer_set_mode(TRACER_SILENT);
    for (long i = 0, length = result_blocks(call) * block; i < length; i++)
        wrong |= call->recv[i] != expected(call, i);
    free(call->send);
    free(call->recv);
    if (me)
        MPI_Send(&wrong, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int rank = 1, other = 0; !me && rank < call->ranks; rank++) {
        MPI_Recv(&other, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        wrong |= other;
    }
    return wrong;
}

/* Where Open MPI keeps the size of the world: the word of its group that MPI_Group_size() reads. */
static int *world_size_word(int ranks)
{
    MPI_Group group;
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    for (int *word = (int *)(size_t)group;; word++) { /* NOLINT(performance-no-int-to-ptr) */
        if (*word != ranks)
            continue;
        int size = 0;
        *word = ranks + 1;
        MPI_Group_size(group, &size);
        *word = ranks;
        if (size == ranks + 1)
            return word;
    }
}

static void decide_only(Call *call)
{
    static Byte unused[2];
    static int *size;
    size = size ? size : world_size_word(call->ranks);
    call->send = &unused[0];
    call->recv = &unused[1];
    *size = call->pretended_ranks;
    tracer_set_mode(TRACER_SKIPS);
    invoke(call);
    tracer_set_mode(TRACER_SILENT);
    *size = call->ranks;
}

static void serve(Call *call, MPI_Op composition, MPI_Op sum)
{
    MPI_Comm_size(MPI_COMM_WORLD, &call->ranks);
    call->type = call->element_bytes == 1   ? MPI_UINT8_T
                 : call->element_bytes == 4 ? MPI_UINT32_T
                                            : MPI_UINT64_T;
    call->op = has(call, 'n') ? composition : has(call, 'u') ? sum : MPI_SUM;
    int n_counts = call->ranks + call->pretended_ranks, wrong = 0;
    call->counts = malloc(n_counts * sizeof(int));
    call->displs = malloc(n_counts * sizeof(int));
    for (int i = 0; i < n_counts; i++) {
        call->counts[i] = call->count;
        call->displs[i] = (int)((long)i * call->count);
    }
    call->is_v = is(call, "allgatherv") || is(call, "alltoallv");
    call->collective[strlen(call->collective) - call->is_v] = '\0';
    if (me == 0)
        printf("CALL");
    if (!call->pretended_ranks)
        wrong = run_and_check(call);
    else if (me == 0)
        decide_only(call);
    if (me == 0)
        printf(" => %s\n", wrong ? "WRONG" : "ok");
    (void)fflush(stdout);
    free(call->counts);
    free(call->displs);
}

int main(int argc, char **argv)
{
    MPI_Op composition, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Op_create(op_compose, 0, &composition);
    MPI_Op_create(op_add, 1, &sum);
    FILE *calls = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!calls || (me == 0 && !tracer_start(argv[1])))
        return MPI_Abort(MPI_COMM_WORLD, 2);
    Call call;
    while (fscanf(calls, "%31s %d %d %7s %d", call.collective, &call.count, &call.element_bytes,
                  call.flags, &call.pretended_ranks) == 5)
        serve(&call, composition, sum);
    (void)fclose(calls);
    MPI_Op_free(&composition);
    MPI_Op_free(&sum);
    return MPI_Finalize();
}
