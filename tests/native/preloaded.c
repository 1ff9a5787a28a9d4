/* A program that knows nothing of collsim. Each argument names a scene, which checks its own
 * results; a number is an allreduce of so many doubles. Rank 0 prints what each scene found. */
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_RANKS = 8, LENGTH = 50 };

static int rank, ranks;
static atomic_int n_sent;

/* The libraries' own collectives never come by here. */
int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status)
{
    n_sent++;
    return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                         comm, status);
}

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
    n_sent++;
    return PMPI_Send(buffer, count, type, to, tag, comm);
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    n_sent++;
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

static int sum_in(double *values, int count, int seed, MPI_Comm comm)
{
    int own, size, wrong = 0;
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &size);
    for (int i = 0; i < count; i++)
        values[i] = seed + i + own;
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, comm);
    for (int i = 0; i < count; i++)
        wrong += 2 * values[i] != size * (2.0 * (seed + i) + size - 1);
    return wrong;
}

static int sum(int count, int seed, MPI_Comm comm)
{
    double *values = calloc((size_t)count + 1, sizeof(double));
    int wrong = sum_in(values, count, seed, comm);
    free(values);
    return wrong;
}

/* Writes the digits of the left operand before those of the right. */
static void concatenate(void *left, void *right, int *count, MPI_Datatype *type) // NOLINT
{
    MPI_Aint first, extent;
    MPI_Type_get_true_extent(*type, &first, &extent);
    for (int i = 0; i < *count; i++) {
        int *result = (int *)((char *)right + first) + i, shift = 10;
        while (shift <= *result)
            shift *= 10;
        *result += ((int *)((char *)left + first))[i] * shift;
    }
}

static int digits_up_to(int last)
{
    return last == 0 ? 0 : 10 * digits_up_to(last - 1) + last;
}

static int ordered(void)
{
    MPI_Op op;
    MPI_Op_create(concatenate, 0, &op);
    int all = digits_up_to(ranks), in[MOST_RANKS], counts[MOST_RANKS], out[6] = {0};
    for (int i = 0; i < ranks; i++) {
        in[i] = rank + 1;
        counts[i] = i != 1;
    }
    MPI_Allreduce(in, &out[0], 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Reduce(in, rank == 1 ? &out[1] : NULL, 1, MPI_INT, op, 1, MPI_COMM_WORLD);
    MPI_Scan(in, &out[2], 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Exscan(in, &out[3], 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Reduce_scatter_block(in, &out[4], 1, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Reduce_scatter(in, &out[5], counts, MPI_INT, op, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    return (out[0] != all) + (rank == 1 && out[1] != all) + (out[2] != digits_up_to(rank + 1)) +
           (rank > 0 && out[3] != digits_up_to(rank)) + (out[4] != all) +
           (out[5] != (rank == 1 ? 0 : all));
}

static int bottom(void)
{
    MPI_Op op;
    MPI_Aint address;
    MPI_Datatype type;
    static int values[2];
    values[0] = values[1] = rank + 1;
    MPI_Op_create(concatenate, 0, &op);
    MPI_Get_address(values, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Allreduce(MPI_IN_PLACE, MPI_BOTTOM, 2, type, op, MPI_COMM_WORLD);
    MPI_Type_free(&type);
    MPI_Op_free(&op);
    return (values[0] != digits_up_to(ranks)) + (values[1] != digits_up_to(ranks));
}

static int count_copy(MPI_Comm comm, int key, void *copies, void *value, void *copy, int *flag)
{
    (void)comm, (void)key, (void)value, (void)copy;
    ++*(int *)copies;
    *flag = 0;
    return MPI_SUCCESS;
}

/* Neither a receive from anyone nor an attribute's callback notices the collective. */
static int eavesdrop(void)
{
    MPI_Comm comm;
    MPI_Request request;
    int stray[2 * LENGTH], overheard, key, copies = 0;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &key, &copies);
    MPI_Comm_set_attr(comm, key, NULL);
    MPI_Irecv(stray, 2 * LENGTH, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
    int wrong = sum(LENGTH, 0, comm);
    MPI_Test(&request, &overheard, MPI_STATUS_IGNORE);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
    return wrong + overheard + copies;
}

/* A freed communicator's handle comes back for other ranks. */
static int splits(void)
{
    int wrong = 0;
    for (int apart = 0; apart < ranks; apart++) {
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, rank == apart, -rank, &comm);
        wrong += sum(LENGTH, apart, comm);
        MPI_Comm_free(&comm);
    }
    return wrong;
}

static int many(void)
{
    enum { N = 772 };
    MPI_Comm comms[N];
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        MPI_Comm_dup(MPI_COMM_SELF, &comms[i]);
        wrong += rank == 0 ? sum(LENGTH, i, comms[i]) : 0;
    }
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    wrong += sum(LENGTH, 0, comm);
    MPI_Comm_free(&comm);
    for (int i = 0; i < N; i++)
        MPI_Comm_free(&comms[i]);
    return wrong;
}

/* Only rank 0 has begun to copy the world when another communicator has its first collective. */
static int duplicating(void)
{
    MPI_Comm comm, copy;
    MPI_Request request;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (rank == 0)
        MPI_Comm_idup(MPI_COMM_WORLD, &copy, &request);
    int wrong = sum(LENGTH, 0, comm);
    if (rank != 0)
        MPI_Comm_idup(MPI_COMM_WORLD, &copy, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&comm);
    return wrong;
}

static int inter(void)
{
    MPI_Comm own, both;
    int one = 1, others = 0;
    MPI_Comm_split(MPI_COMM_WORLD, rank == 0, 0, &own);
    MPI_Intercomm_create(own, 0, MPI_COMM_WORLD, rank == 0, 0, &both);
    MPI_Allreduce(&one, &others, 1, MPI_INT, MPI_SUM, both);
    MPI_Comm_free(&both);
    MPI_Comm_free(&own);
    return others != (rank == 0 ? ranks - 1 : 1);
}

typedef struct {
    pthread_t thread;
    MPI_Comm comm;
    int seed, wrong;
} Worker;

static void *work(void *data)
{
    Worker *worker = data;
    for (int i = 0; i < 10; i++)
        worker->wrong += sum(LENGTH, worker->seed + i, worker->comm);
    return NULL;
}

static int threads(void)
{
    Worker workers[3] = {{.seed = 0}, {.seed = 100}, {.seed = 200}};
    int wrong = 0;
    for (int i = 0; i < 3; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].comm);
    for (int i = 0; i < 3; i++)
        pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    for (int i = 0; i < 3; i++) {
        pthread_join(workers[i].thread, NULL);
        wrong += workers[i].wrong;
    }
    return wrong;
}

/* Stands in for a device's memory on one rank: the kernel will not read it, yet the library can. */
static int device(void)
{
    int access = rank == 1 ? PROT_WRITE : PROT_READ | PROT_WRITE;
    double *values =
        mmap(NULL, LENGTH * sizeof(double), access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return sum_in(values, LENGTH, 0, MPI_COMM_WORLD);
}

/* Each rank has sizes of its own: a million in all, from 8 bytes to 8 MB. */
static int sizes(void)
{
    enum { MOST = 1000000 };
    double *values = calloc(MOST, sizeof(double));
    for (int count = rank + 1; count <= MOST; count += ranks)
        MPI_Bcast(values, count, MPI_DOUBLE, 0, MPI_COMM_SELF);
    free(values);
    return 0;
}

/* The other ranks wait 0.3 s for rank 0. */
static int late(void)
{
    if (rank == 0)
        usleep(300000);
    return MPI_Barrier(MPI_COMM_WORLD);
}

/* Rank 0 alone uses the large-count forms, where the library has them. */
static int large(void)
{
    int value = rank == 1 ? 7 : 0, all[MOST_RANKS] = {0}, ones[MOST_RANKS], places[MOST_RANKS];
    for (int i = 0; i < ranks; i++) {
        ones[i] = 1;
        places[i] = ranks - 1 - i;
    }
#if MPI_VERSION >= 4
    if (rank == 0) {
        MPI_Bcast_c(&value, 1, MPI_INT, 1, MPI_COMM_WORLD);
        MPI_Allgatherv_c(&rank, 1, MPI_INT, all, (MPI_Count[MOST_RANKS]){1, 1, 1},
                         (MPI_Aint[MOST_RANKS]){2, 1, 0}, MPI_INT, MPI_COMM_WORLD);
        return (value != 7) + (all[0] != 2) + (all[1] != 1);
    }
#endif
    MPI_Bcast(&value, 1, MPI_INT, 1, MPI_COMM_WORLD);
    MPI_Allgatherv(&rank, 1, MPI_INT, all, ones, places, MPI_INT, MPI_COMM_WORLD);
    return (value != 7) + (all[0] != ranks - 1) + (all[1] != ranks - 2);
}

static int sum_on_deletion(MPI_Comm comm, int key, void *value, void *data)
{
    (void)comm, (void)key, (void)value, (void)data;
    if (sum(LENGTH, 0, MPI_COMM_WORLD) > 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    return MPI_SUCCESS;
}

static int farewell_key = MPI_KEYVAL_INVALID;

/* A library's last collective, which rank 0 calls before MPI_Finalize and the others within it. */
static int farewell(void)
{
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sum_on_deletion, &farewell_key, NULL);
    return MPI_Comm_set_attr(MPI_COMM_SELF, farewell_key, NULL);
}

/* Rank r gives 1 + 6 r chars. */
static int uneven(void)
{
    char all[6 * MOST_RANKS * MOST_RANKS];
    int counts[MOST_RANKS], places[MOST_RANKS], wrong = 0;
    for (int i = 0; i < ranks; i++) {
        counts[i] = 1 + 6 * i;
        places[i] = i ? places[i - 1] + counts[i - 1] : 0;
    }
    memset(all, rank, sizeof(all));
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_CHAR, all, counts, places, MPI_CHAR, MPI_COMM_WORLD);
    for (int i = 0; i < ranks; i++)
        wrong += all[places[i] + counts[i] - 1] != i;
    return wrong;
}

static int play(const char *name)
{
    static const struct {
        const char *name;
        int (*play)(void);
    } scenes[] = {{"ordered", ordered},     {"bottom", bottom},
                  {"eavesdrop", eavesdrop}, {"splits", splits},
                  {"many", many},           {"inter", inter},
                  {"device", device},       {"threads", threads},
                  {"sizes", sizes},         {"late", late},
                  {"large", large},         {"farewell", farewell},
                  {"uneven", uneven},       {"duplicating", duplicating}};
    for (size_t i = 0; i < sizeof(scenes) / sizeof(*scenes); i++)
        if (strcmp(name, scenes[i].name) == 0)
            return scenes[i].play();
    return sum((int)strtol(name, NULL, 10), 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 1; i < argc; i++) {
        n_sent = 0;
        int found[] = {play(argv[i]), 0};
        found[1] = n_sent;
        PMPI_Allreduce(MPI_IN_PLACE, found, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%s: %d wrong, %d sent\n", argv[i], found[0], found[1]);
    }
    if (rank == 0 && farewell_key != MPI_KEYVAL_INVALID)
        MPI_Comm_delete_attr(MPI_COMM_SELF, farewell_key);
    return MPI_Finalize();
}
