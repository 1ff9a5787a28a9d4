/* Prints what each rank sends in a library's own collectives, by standing in for UCX's tagged send.
 *
 * usage: sends CASES, a file of lines "collective ranks count root in_place choice". A v collective
 * goes on with the count of each rank, or in an alltoallv of each pair. Rank 0 prints a JSON line
 * for each: by rank, its sends in order as [destination, bytes]. Elements are chars in a bcast and
 * doubles elsewhere. Built with -DCOLLSIM, it runs collsim's choice instead. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>
#include <unistd.h>

#ifdef COLLSIM
#include <collsim.h>
#define EITHER(theirs, ours, ...) ours(c->choice, __VA_ARGS__)
#else
#define EITHER(theirs, ours, ...) theirs(__VA_ARGS__)
#endif

enum { MAX_RANKS = 32, MAX_COUNT = 1 << 15, PROBE_BYTES = 8192, LOG_BYTES = 8192 };
enum { MAX_LAYOUTS = 1 << 14 };

typedef struct {
    char collective[32], choice[128];
    int ranks, count, root, in_place;
    int blocks[MAX_RANKS * MAX_RANKS];
} Case;

static char probes[MAX_RANKS][PROBE_BYTES];
static struct {
    void *endpoint;
    int rank;
} peers[4 * MAX_RANKS];
static struct {
    ucp_datatype_t datatype;
    ucp_generic_dt_ops_t operations;
    void *context;
} layouts[MAX_LAYOUTS];
static int n_peers, n_layouts, own_rank;
static FILE *sends;

static void *real(const char *name)
{
    return dlsym(dlopen("libucp.so.0", RTLD_LAZY), name);
}

ucs_status_t ucp_dt_create_generic(const ucp_generic_dt_ops_t *ops, void *context,
                                   ucp_datatype_t *datatype_p)
{
    __typeof__(ucp_dt_create_generic) *create = real("ucp_dt_create_generic");
    ucs_status_t status = create(ops, context, datatype_p);
    int slot = n_layouts++ % MAX_LAYOUTS;
    layouts[slot].datatype = *datatype_p;
    layouts[slot].operations = *ops;
    layouts[slot].context = context;
    return status;
}

/* The packing that is started here is never finished, as that would release the library's type. */
static size_t bytes_of(const void *buffer, size_t count, const ucp_request_param_t *param)
{
    if (!(param->op_attr_mask & UCP_OP_ATTR_FIELD_DATATYPE))
        return count;
    if ((param->datatype & UCP_DATATYPE_CLASS_MASK) == UCP_DATATYPE_CONTIG)
        return count * (param->datatype >> UCP_DATATYPE_SHIFT);
    int slot = (n_layouts - 1) % MAX_LAYOUTS;
    while (layouts[slot].datatype != param->datatype)
        slot = (slot + MAX_LAYOUTS - 1) % MAX_LAYOUTS;
    const ucp_generic_dt_ops_t *operations = &layouts[slot].operations;
    return operations->packed_size(operations->start_pack(layouts[slot].context, buffer, count));
}

ucs_status_ptr_t ucp_tag_send_nbx(ucp_ep_h ep, const void *buffer, size_t count, ucp_tag_t tag,
                                  const ucp_request_param_t *param)
{
    static __typeof__(ucp_tag_send_nbx) *send;
    if (!send)
        send = real("ucp_tag_send_nbx");
    size_t probe = ((uintptr_t)buffer - (uintptr_t)probes) / PROBE_BYTES;
    if (probe < MAX_RANKS) {
        peers[n_peers].endpoint = ep;
        peers[n_peers++].rank = (int)probe;
    }
    int to = -1;
    for (int i = 0; i < n_peers; i++)
        to = peers[i].endpoint == ep ? peers[i].rank : to;
    if (sends && to != own_rank)
        fprintf(sends, "%s[%d,%zu]", ftell(sends) ? "," : "", to, bytes_of(buffer, count, param));
    return send(ep, buffer, count, tag, param);
}

/* There are more ranks than cores. */
unsigned ucp_worker_progress(ucp_worker_h worker)
{
    static __typeof__(ucp_worker_progress) *progress;
    if (!progress)
        progress = real("ucp_worker_progress");
    unsigned events = progress(worker);
    if (events == 0)
        usleep(200);
    return events;
}

/* The buffer of a probe tells whose endpoint it goes to. UCC has its own, for collectives only. */
static void learn_endpoints(int ranks, int through_collective)
{
    static char inbox[MAX_RANKS][PROBE_BYTES];
    if (through_collective)
        MPI_Alltoall(probes, PROBE_BYTES, MPI_CHAR, inbox, PROBE_BYTES, MPI_CHAR, MPI_COMM_WORLD);
    for (int step = 0; !through_collective && step < ranks; step++) {
        int to = (own_rank + step) % ranks, from = (own_rank + ranks - step) % ranks;
        MPI_Sendrecv(probes[to], 1, MPI_CHAR, to, 0, inbox, 1, MPI_CHAR, from, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

static int n_blocks(const Case *c)
{
    if (!strcmp(c->collective, "alltoallv"))
        return c->ranks * c->ranks;
    return c->collective[strlen(c->collective) - 1] == 'v' ? c->ranks : 0;
}

/* The blocks lie backwards, with gaps. */
static void call_v(const Case *c, const void *in, void *out, MPI_Comm comm)
{
    const char *name = c->collective;
    int own = c->blocks[own_rank], places[MAX_RANKS], sent[MAX_RANKS], received[MAX_RANKS];
    for (int rank = 0; rank < c->ranks; rank++) {
        places[rank] = (c->ranks - 1 - rank) * MAX_COUNT;
        sent[rank] = c->blocks[own_rank * c->ranks + rank];
        received[rank] = c->blocks[rank * c->ranks + own_rank];
    }
    if (!strcmp(name, "allgatherv"))
        EITHER(MPI_Allgatherv, collsim_allgatherv, in, own, MPI_DOUBLE, out, c->blocks, places,
               MPI_DOUBLE, comm);
    else if (!strcmp(name, "alltoallv"))
        EITHER(MPI_Alltoallv, collsim_alltoallv, in, sent, places, MPI_DOUBLE, out, received,
               places, MPI_DOUBLE, comm);
    else if (!strcmp(name, "gatherv"))
        EITHER(MPI_Gatherv, collsim_gatherv, in, own, MPI_DOUBLE, out, c->blocks, places,
               MPI_DOUBLE, c->root, comm);
    else
        EITHER(MPI_Scatterv, collsim_scatterv, in, c->blocks, places, MPI_DOUBLE, out, own,
               MPI_DOUBLE, c->root, comm);
}

static void call(const Case *c, MPI_Comm comm)
{
    static double input[MAX_RANKS * MAX_COUNT], out[MAX_RANKS * MAX_COUNT];
    const void *in = c->in_place ? MPI_IN_PLACE : input;
    const char *name = c->collective;
    int n = c->count, root = c->root, counts[MAX_RANKS];
    for (int rank = 0; rank < c->ranks; rank++)
        counts[rank] = n;
    if (n_blocks(c) > 0)
        call_v(c, in, out, comm);
    else if (!strcmp(name, "allgather"))
        EITHER(MPI_Allgather, collsim_allgather, in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, comm);
    else if (!strcmp(name, "allreduce"))
        EITHER(MPI_Allreduce, collsim_allreduce, in, out, n, MPI_DOUBLE, MPI_SUM, comm);
    else if (!strcmp(name, "alltoall"))
        EITHER(MPI_Alltoall, collsim_alltoall, in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, comm);
    else if (!strcmp(name, "barrier"))
        EITHER(MPI_Barrier, collsim_barrier, comm);
    else if (!strcmp(name, "bcast"))
        EITHER(MPI_Bcast, collsim_bcast, out, n, MPI_CHAR, root, comm);
    else if (!strcmp(name, "exscan"))
        EITHER(MPI_Exscan, collsim_exscan, in, out, n, MPI_DOUBLE, MPI_SUM, comm);
    else if (!strcmp(name, "gather"))
        EITHER(MPI_Gather, collsim_gather, in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, root, comm);
    else if (!strcmp(name, "reduce"))
        EITHER(MPI_Reduce, collsim_reduce, in, out, n, MPI_DOUBLE, MPI_SUM, root, comm);
    else if (!strcmp(name, "reduce_scatter"))
        EITHER(MPI_Reduce_scatter, collsim_reduce_scatter, in, out, counts, MPI_DOUBLE, MPI_SUM,
               comm);
    else if (!strcmp(name, "reduce_scatter_block"))
        EITHER(MPI_Reduce_scatter_block, collsim_reduce_scatter_block, in, out, n, MPI_DOUBLE,
               MPI_SUM, comm);
    else if (!strcmp(name, "scan"))
        EITHER(MPI_Scan, collsim_scan, in, out, n, MPI_DOUBLE, MPI_SUM, comm);
    else if (!strcmp(name, "scatter"))
        EITHER(MPI_Scatter, collsim_scatter, in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, root, comm);
}

static void record(const Case *c, MPI_Comm comm)
{
    char own[LOG_BYTES] = "";
    /* A communicator's first call may set it up. */
    call(c, comm);
    sends = fmemopen(own, sizeof(own), "w");
    call(c, comm);
    fclose(sends);
    sends = NULL;

    if (own_rank > 0) {
        MPI_Send(own, (int)strlen(own) + 1, MPI_CHAR, 0, 0, comm);
        return;
    }
    printf("[[%s]", own);
    for (int rank = 1; rank < c->ranks; rank++) {
        MPI_Recv(own, LOG_BYTES, MPI_CHAR, rank, 0, comm, MPI_STATUS_IGNORE);
        printf(",[%s]", own);
    }
    puts("]");
    fflush(stdout);
}

/* NOLINTBEGIN(cert-err34-c): the recorder writes this file. */
static int read_case(FILE *cases, Case *c)
{
    int read = fscanf(cases, "%31s %d %d %d %d %127s", c->collective, &c->ranks, &c->count,
                      &c->root, &c->in_place, c->choice) == 6;
    for (int i = 0; read && i < n_blocks(c); i++)
        read = fscanf(cases, "%d", &c->blocks[i]) == 1;
    return read;
}
/* NOLINTEND(cert-err34-c) */

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int size;
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    learn_endpoints(size, getenv("UCC_TL_UCP_TUNE") != NULL);

    MPI_Comm first[MAX_RANKS + 1];
    for (int ranks = 2; ranks <= size; ranks++)
        MPI_Comm_split(MPI_COMM_WORLD, own_rank < ranks ? 0 : MPI_UNDEFINED, 0, &first[ranks]);
    FILE *cases = fopen(argv[1], "r");
    Case c = {0};
    while (read_case(cases, &c))
        if (own_rank < c.ranks)
            record(&c, first[c.ranks]);
    fclose(cases);
    return MPI_Finalize();
}
