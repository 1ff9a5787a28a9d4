/* collsim-bench: every rank follows the same plan, and rank 0 reports. */
#include <math.h>
#include <stdio.h>

#include "models/support/error.h"
#include "sim/cli/common/output.h"
#include "sim/native/bench/measure.h"
#include "sim/native/lib/session.h"
#include "sim/support/note.h"

typedef struct {
    const BenchOptions *options;
    const CollSession *world;
    const BenchPairing *pairing;
    JsonArray *rows;
    GError *failure; /* the first */
} BenchJob;

static void set_microseconds(JsonObject *row, const char *key, double seconds)
{
    json_object_set_double_member(row, key, round(seconds * 1e9) / 1e3);
}

static void describe_outcome(JsonObject *row, const BenchOutcome *outcome)
{
    static const char *const statuses[] = {"ok", "not-applicable", "failed", "failed"};
    json_object_set_string_member(row, "status", statuses[outcome->status]);
    for (const char **key = (const char *[]){"time_us", "messages", "bytes_sent", "min_us",
                                             "max_us", "repetitions", "note", NULL};
         *key; key++)
        json_object_set_null_member(row, *key);
    if (*outcome->note)
        json_object_set_string_member(row, "note", outcome->note);
    if (outcome->status != BENCH_OK)
        return;
    set_microseconds(row, "time_us", outcome->times.median);
    set_microseconds(row, "min_us", outcome->times.min);
    set_microseconds(row, "max_us", outcome->times.max);
    json_object_set_int_member(row, "repetitions", outcome->times.repetitions);
    if (outcome->has_traffic) {
        json_object_set_int_member(row, "messages", outcome->traffic.messages);
        json_object_set_int_member(row, "bytes_sent", outcome->traffic.bytes);
    }
}

/* How the first `ranks` ranks of the job lie on their nodes. */
static void describe_nodes(JsonObject *row, const CollNodeMap *map, int ranks)
{
    int ppn = 1;
    for (int rank = 0; rank < ranks; rank++)
        ppn = MAX(ppn, map->local_index[rank] + 1);
    gboolean block = TRUE, cyclic = TRUE;
    for (int rank = 0; rank < ranks; rank++) {
        block &= map->node_of[rank] == rank / ppn;
        cyclic &= map->node_of[rank] == rank % ((ranks - 1) / ppn + 1);
    }
    json_object_set_int_member(row, "ppn", ppn);
    json_object_set_string_member(row, "placement",
                                  block ? "block" : (cyclic ? "cyclic" : "irregular"));
}

static void describe_probe(JsonObject *row, const BenchItem *measurement)
{
    if (measurement->probe >= PROBE_COPY) {
        json_object_set_int_member(row, "cores", measurement->call.ranks);
        return;
    }
    json_object_set_string_member(row, "level", pair_level_names[measurement->level]);
    json_object_set_int_member(row, "pairs", measurement->call.ranks / 2);
    json_object_set_int_member(row, "window", measurement->window);
}

static void record(BenchJob *job, const BenchItem *measurement, BenchOutcome *outcome)
{
    const Case *call = &measurement->call;
    const char *subject = measurement->probe == PROBE_NONE ? coll_collectives[call->collective].name
                                                           : probe_names[measurement->probe];
    if (outcome->status == BENCH_NO_MEMORY)
        g_strlcpy(outcome->note, "the buffers do not fit in memory", sizeof(outcome->note));
    if (outcome->times.late > 0)
        g_snprintf(outcome->note, sizeof(outcome->note), "a rank started late in %d repetitions",
                   outcome->times.late);
    if (outcome->status >= BENCH_WRONG && !job->failure)
        g_set_error(&job->failure, COLLSIM_ERROR,
                    outcome->status == BENCH_WRONG ? COLLSIM_ERROR_FOUND : COLLSIM_ERROR_SIMULATION,
                    "%s %s on %d ranks with count %" G_GINT64_FORMAT ": %s", subject,
                    call->algorithm, call->ranks, call->count, outcome->note);

    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective", subject);
    json_object_set_string_member(row, "algorithm", call->algorithm);
    json_object_set_string_member(row, "engine", "native");
    json_object_set_int_member(row, "ranks", call->ranks);
    json_object_set_int_member(row, "count", call->count);
    json_object_set_int_member(row, "bytes", case_bytes(call));
    json_object_set_string_member(row, "type", case_types[call->type].name);
    json_object_set_int_member(row, "root", call->root);
    describe_outcome(row, outcome);
    if (call->in_place)
        json_object_set_boolean_member(row, "in_place", TRUE);
    if (measurement->probe == PROBE_NONE)
        describe_nodes(row, job->world->node_map, call->ranks);
    else
        describe_probe(row, measurement);
    json_array_add_object_element(job->rows, row);
}

/* `place` is this rank's among those that take part, or -1. `leader` has the first. */
static void measure(BenchJob *job, const BenchItem *measurement, int place, int leader)
{
    const CollSession *world = job->world;
    const CollNodeMap *map = world->node_map;
    int node = map->node_of[world->rank];
    BenchTeam team = {.sharers = map->first[node + 1] - map->first[node],
                      .repetitions = job->options->repetitions};
    BenchOutcome outcome = {0};
    MPI_Comm_split(MPI_COMM_WORLD, place >= 0 ? 0 : MPI_UNDEFINED, place, &team.comm);
    if (place >= 0) {
        outcome = measurement->probe == PROBE_NONE ? bench_collective(&team, &measurement->call)
                                                   : bench_probe(&team, measurement);
        MPI_Comm_free(&team.comm);
    }
    if (measurement->call.ranks < world->ranks)
        bench_rest(MPI_COMM_WORLD);
    MPI_Bcast(&outcome, sizeof(outcome), MPI_BYTE, leader, MPI_COMM_WORLD);
    record(job, measurement, &outcome);
}

static void measure_probe(BenchJob *job, BenchItem measurement)
{
    static const char *const level_algorithms[N_LEVELS] = {[LEVEL_SOCKET] = "within-node",
                                                           [LEVEL_NODE] = "across-sockets",
                                                           [LEVEL_NETWORK] = "between-nodes"};
    gboolean paired = measurement.probe < PROBE_COPY;
    const GArray *members =
        paired ? job->pairing->members[measurement.level] : job->pairing->fullest_node;
    int place = measurement.call.ranks - 1;
    while (place >= 0 && g_array_index(members, int, place) != job->world->rank)
        place--;
    measurement.call.algorithm =
        paired ? level_algorithms[measurement.level] : BENCH_LIBRARY_DEFAULT;
    measure(job, &measurement, place, g_array_index(members, int, 0));
}

/* Only rank 0 writes, and the others may not even see its folder. */
static gboolean open_output(const CollSession *world, GError **error)
{
    int opened = world->rank != 0 || output_open(NULL, error);
    MPI_Bcast(&opened, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return opened;
}

static gboolean bench(const BenchOptions *options, const CollSession *world, GError **error)
{
    static const char *const columns[] = {"collective", "algorithm", "ranks",  "bytes",
                                          "time_us",    "min_us",    "max_us", "repetitions",
                                          "note",       NULL};
    g_auto(BenchPairing) pairing;
    bench_pairing_init(&pairing, world);
    g_autoptr(GArray) plan = bench_plan(options, world->ranks, &pairing, error);
    note_release(world->rank == 0);
    if (!plan || !open_output(world, error))
        return FALSE;
    g_autoptr(JsonArray) rows = json_array_new();
    BenchJob job = {options, world, &pairing, rows, NULL};
    for (guint i = 0; i < plan->len; i++) {
        BenchItem *measurement = &g_array_index(plan, BenchItem, i);
        if (measurement->probe != PROBE_NONE)
            measure_probe(&job, *measurement);
        else
            measure(&job, measurement, world->rank < measurement->call.ranks ? world->rank : -1, 0);
    }
    g_autoptr(GError) failure = job.failure;
    static const char *const last[] = {"ppn",    "placement", "level", "pairs",
                                       "window", "cores",     NULL};
    output_put_last(last);
    if (world->rank == 0 && !(output_rows(rows, columns, error) && output_close(TRUE, error)))
        return FALSE;
    if (failure)
        *error = g_steal_pointer(&failure);
    return !*error;
}

int main(int argc, char **argv)
{
    g_set_prgname("collsim-bench");
    g_autoptr(GError) error = NULL;
    g_auto(BenchOptions) options = {0};
    note_hold(); /* until it is known which rank speaks for all */
    gboolean understood = bench_options_parse(&options, argv, &error);

    CollSession *world;
    MPI_Init(&argc, &argv);
    if (coll_session_of(MPI_COMM_WORLD, &world) != MPI_SUCCESS)
        MPI_Abort(MPI_COMM_WORLD, COLLSIM_ERROR_SIMULATION);
    int status = 0;
    /* Only rank 0 fails, or the launcher might end it before it has said why. */
    if (!(understood && bench(&options, world, &error)) && world->rank == 0) {
        fprintf(stderr, "collsim-bench: %s\n", error->message);
        status = error->domain == COLLSIM_ERROR ? error->code : COLLSIM_ERROR_INPUT;
    }
    MPI_Finalize();
    return status;
}
