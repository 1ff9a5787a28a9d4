/* Prints who sends what to whom in an Open MPI 5 collective on several hosts, from the counters of
 * its monitoring pml.
 *
 * usage: traffic CASES PPN, where the job has PPN consecutive ranks on each host. CASES has lines
 * "collective ranks ppn cyclic count root". Rank 0 prints a JSON line for each, with a
 * [source, destination, messages, bytes] for every pair that talked. Elements are doubles. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANKS = 32, MAX_ELEMENTS = 1 << 20 };

typedef struct {
    char collective[32];
    int ranks, ppn, cyclic, count, root;
} Case;

typedef struct {
    unsigned long messages[MAX_RANKS], bytes[MAX_RANKS];
} Counters;

static MPI_T_pvar_session session;
static MPI_T_pvar_handle messages, bytes;

static MPI_T_pvar_handle open_counter(const char *name)
{
    static MPI_Comm world = MPI_COMM_WORLD;
    MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
    int index, count;
    if (MPI_T_pvar_get_index(name, MPI_T_PVAR_CLASS_SIZE, &index) != MPI_SUCCESS ||
        MPI_T_pvar_handle_alloc(session, index, &world, &handle, &count) != MPI_SUCCESS ||
        MPI_T_pvar_start(session, handle) != MPI_SUCCESS) {
        fprintf(stderr, "traffic: no counter %s\n", name);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    return handle;
}

static Counters read_counters(void)
{
    Counters now = {0};
    MPI_T_pvar_read(session, messages, now.messages);
    MPI_T_pvar_read(session, bytes, now.bytes);
    return now;
}

static void call(const Case *c, MPI_Comm comm)
{
    static double in[MAX_ELEMENTS], out[MAX_ELEMENTS];
    int n = c->count;
    if (!strcmp(c->collective, "allgather"))
        MPI_Allgather(in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, comm);
    else if (!strcmp(c->collective, "allreduce"))
        MPI_Allreduce(in, out, n, MPI_DOUBLE, MPI_SUM, comm);
    else if (!strcmp(c->collective, "barrier"))
        MPI_Barrier(comm);
    else if (!strcmp(c->collective, "bcast"))
        MPI_Bcast(out, n, MPI_DOUBLE, c->root, comm);
    else if (!strcmp(c->collective, "gather"))
        MPI_Gather(in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, c->root, comm);
    else if (!strcmp(c->collective, "reduce"))
        MPI_Reduce(in, out, n, MPI_DOUBLE, MPI_SUM, c->root, comm);
    else if (!strcmp(c->collective, "reduce_scatter_block"))
        MPI_Reduce_scatter_block(in, out, n, MPI_DOUBLE, MPI_SUM, comm);
    else if (!strcmp(c->collective, "scatter"))
        MPI_Scatter(in, n, MPI_DOUBLE, out, n, MPI_DOUBLE, c->root, comm);
}

/* The process that plays a rank of the case. */
static int process_of(const Case *c, int rank, int host_ppn)
{
    int nodes = (c->ranks - 1) / c->ppn + 1;
    return c->cyclic ? rank % nodes * host_ppn + rank / nodes
                     : rank / c->ppn * host_ppn + rank % c->ppn;
}

static void print(const Case *c, const Counters *sent, const int *processes)
{
    const char *comma = "";
    printf("[");
    for (int from = 0; from < c->ranks; from++) {
        const Counters *own = &sent[processes[from]];
        for (int to = 0; to < c->ranks; to++) {
            if (own->messages[processes[to]] == 0)
                continue;
            printf("%s[%d,%d,%lu,%lu]", comma, from, to, own->messages[processes[to]],
                   own->bytes[processes[to]]);
            comma = ",";
        }
    }
    puts("]");
}

static void record(const Case *c, int host_ppn)
{
    static Counters all[MAX_RANKS];
    int self, rank = -1, processes[MAX_RANKS];
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    for (int each = 0; each < c->ranks; each++) {
        processes[each] = process_of(c, each, host_ppn);
        rank = processes[each] == self ? each : rank;
    }
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, rank < 0 ? MPI_UNDEFINED : 0, rank, &comm);
    Counters sent = {0};
    if (rank >= 0) {
        /* The first call makes han's communicators. */
        call(c, comm);
        Counters before = read_counters();
        call(c, comm);
        sent = read_counters();
        for (int to = 0; to < MAX_RANKS; to++) {
            sent.messages[to] -= before.messages[to];
            sent.bytes[to] -= before.bytes[to];
        }
    }
    MPI_Gather(&sent, sizeof sent, MPI_BYTE, all, sizeof sent, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (self == 0)
        print(c, all, processes);
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init(&argc, &argv);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_pvar_session_create(&session);
    messages = open_counter("pml_monitoring_messages_count");
    bytes = open_counter("pml_monitoring_messages_size");
    FILE *cases = fopen(argv[1], "r");
    Case c;
    // NOLINTNEXTLINE(cert-err34-c): the recorder writes this file.
    while (fscanf(cases, "%31s %d %d %d %d %d", c.collective, &c.ranks, &c.ppn, &c.cyclic, &c.count,
                  &c.root) == 6)
        record(&c, (int)strtol(argv[2], NULL, 10));
    fclose(cases);
    fflush(stdout);
    MPI_T_pvar_session_free(&session);
    MPI_T_finalize();
    return MPI_Finalize();
}
