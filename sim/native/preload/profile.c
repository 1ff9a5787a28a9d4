#include "sim/native/preload/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "algorithms/any_call.h"
#include "sim/native/preload/buffers.h"
#include "sim/native/preload/notice.h"
#include "sim/native/preload/tally.h"

static Tally tally;
static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *file; /* at the writer */

/* An earlier profile stays whole until the new one is ready. */
bool preload_profile_start(const char *path, int writer)
{
    if (preload_job.rank == writer && !(file = fopen(path, "ae")))
        preload_notice("COLLSIM_PROFILE: cannot write %s: %s; no profile is taken", path,
                       strerror(errno));
    int opened = file != NULL;
    PMPI_Bcast(&opened, 1, MPI_INT, writer, MPI_COMM_WORLD);
    return opened;
}

/* The size that a table goes by, and otherwise the largest block. The same on all ranks. */
static int64_t bytes_of(const PreloadCall *call)
{
    CollShape shape;
    if (call->collective == COLL_ALLGATHERV &&
        coll_shape_of(call->collective, &call->given, call->team->rank, call->team->ranks,
                      &shape) == MPI_SUCCESS)
        return shape.count * shape.element_bytes;
    int64_t bytes = preload_largest_block_bytes(call);
    if (coll_collectives[call->collective].rooted && !preload_all_know_size(call->collective))
        PMPI_Bcast(&bytes, 1, MPI_INT64_T, call->given.root, call->given.comm);
    else if (!preload_all_know_size(call->collective))
        PMPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_MAX, call->given.comm);
    return bytes;
}

/* Every rank adds its share of the time, and one of them the call. */
void preload_profile_count(const PreloadCall *call, double seconds)
{
    const PreloadTeam *team = call->team;
    int commutative = 0;
    if (coll_collectives[call->collective].reduces)
        PMPI_Op_commutative(call->given.op, &commutative);
    int64_t bytes = bytes_of(call);
    TallyKey key = {call->collective,     team->ranks,      team->node_map->nodes,
                    team->node_map->most, commutative != 0, bytes};
    pthread_mutex_lock(&tally_lock);
    tally_add(&tally, (TallyCell){key, team->rank == 0, seconds / team->ranks, 0, bytes});
    pthread_mutex_unlock(&tally_lock);
}

static void send_tally(int to, MPI_Comm comm)
{
    tally_sort(&tally);
    int head[] = {tally.dropped_bits, (int)tally.n_cells};
    PMPI_Send(head, 2, MPI_INT, to, 0, comm);
    PMPI_Send(tally.slots, head[1] * (int)sizeof(TallyCell), MPI_BYTE, to, 0, comm);
}

static void receive_tally(int from, MPI_Comm comm)
{
    int head[2];
    PMPI_Recv(head, 2, MPI_INT, from, 0, comm, MPI_STATUS_IGNORE);
    TallyCell *cells = preload_need(calloc((size_t)head[1] + 1, sizeof(*cells)));
    PMPI_Recv(cells, head[1] * (int)sizeof(*cells), MPI_BYTE, from, 0, comm, MPI_STATUS_IGNORE);
    tally_coarsen(&tally, head[0]);
    for (int i = 0; i < head[1]; i++)
        tally_add(&tally, cells[i]);
    free(cells);
}

/* Up a binomial tree, so that no rank holds more than two tallies. */
static void merge_at_writer(void)
{
    MPI_Comm comm;
    int rank = 0, ranks = 0;
    PMPI_Comm_split(MPI_COMM_WORLD, 0, file == NULL, &comm);
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &ranks);
    int64_t step = 1;
    for (; step < ranks && !(rank & step); step *= 2)
        if (rank + step < ranks)
            receive_tally((int)(rank + step), comm);
    if (rank > 0)
        send_tally((int)(rank - step), comm);
    PMPI_Comm_free(&comm);
}

/* The time is printed as two integers, since the program's locale may have a decimal comma. */
static void write_row(const TallyCell *cell)
{
    const CollCollectiveInfo *info = &coll_collectives[cell->key.collective];
    const char *commutative = cell->key.commutative ? "yes" : "no";
    int64_t nanoseconds = cell->seconds > 0 ? (int64_t)(cell->seconds * 1e9) : 0;
    fprintf(file, "%s,%d,%d,%d,%" PRId64 ",%s,%" PRId64 ",%" PRId64 ".%03d\n", info->name,
            cell->key.ranks, cell->key.nodes, cell->key.ppn, tally_mean_bytes(cell),
            info->reduces ? commutative : "", cell->calls, nanoseconds / 1000,
            (int)(nanoseconds % 1000));
}

static bool write_file(void)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 ||
        (S_ISREG(status.st_mode) && ftruncate(fileno(file), 0) != 0))
        return false;
    tally_sort(&tally);
    fputs("collective,ranks,nodes,ppn,bytes,commutative,calls,time_us\n", file);
    for (size_t i = 0; i < tally.n_cells; i++)
        write_row(&tally.slots[i]);
    bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

void preload_profile_finish(void)
{
    merge_at_writer();
    if (file && !write_file())
        preload_notice("COLLSIM_PROFILE: the profile could not be written: %s", strerror(errno));
    free(tally.slots);
}
