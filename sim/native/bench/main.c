/* collsim-bench: every rank follows the same plan, and rank 0 reports. */
#include <math.h>
#include <stdio.h>

#include "models/support/error.h"
#include "sim/cli/common/output.h"
#include "sim/native/bench/check_rank.h"
#include "sim/native/bench/installed.h"
#include "sim/native/bench/measure.h"
#include "sim/native/bench/planned.h"
#include "sim/native/check/check.h"
#include "sim/native/check/launch.h"
#include "sim/native/lib/session.h"
#include "sim/support/note.h"

typedef struct {
    const BenchOptions *options;
    const CollSession *world;
    const BenchPairing *pairing;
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

/* How the ranks of `team` lie on their nodes. Without a team, as the call asked. */
static void describe_nodes(JsonObject *row, const CollNodeMap *map, const Case *call,
                           const GArray *team)
{
    json_object_set_null_member(row, "ppn");
    json_object_set_null_member(row, "placement");
    if (!team && call->mapping.ppn)
        json_object_set_int_member(row, "ppn", call->mapping.ppn);
    if (!team)
        return;
    g_autofree int *labels = g_new(int, call->ranks);
    for (int rank = 0; rank < call->ranks; rank++)
        labels[rank] = map->node_of[g_array_index(team, int, rank)];
    CollNodeMap *own = coll_node_map_new(call->ranks, labels);
    int ppn = own->most;
    gboolean block = TRUE, cyclic = TRUE;
    for (int rank = 0; rank < call->ranks; rank++) {
        block &= own->node_of[rank] == rank / ppn;
        cyclic &= own->node_of[rank] == rank % ((call->ranks - 1) / ppn + 1);
    }
    coll_node_map_free(own);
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

static const char *subject_of(const BenchItem *measurement)
{
    return measurement->probe == PROBE_NONE ? coll_collectives[measurement->call.collective].name
                                            : probe_names[measurement->probe];
}

static JsonObject *describe(const BenchJob *job, const BenchItem *measurement, const GArray *team,
                            const BenchOutcome *outcome)
{
    const Case *call = &measurement->call;
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective", subject_of(measurement));
    json_object_set_string_member(row, "algorithm", call->algorithm);
    json_object_set_string_member(row, "engine", "native");
    json_object_set_int_member(row, "ranks", call->ranks);
    json_object_set_int_member(row, "count", call->count);
    json_object_set_int_member(row, "bytes", case_bytes(call));
    json_object_set_string_member(row, "type", case_types[call->type].name);
    json_object_set_int_member(row, "root", call->root);
    describe_outcome(row, outcome);
    if (call->blocks != CASE_BLOCKS_EQUAL)
        json_object_set_string_member(row, "blocks",
                                      sweep_options_blocks_name(&job->options->sweep, call));
    if (call->in_place)
        json_object_set_boolean_member(row, "in_place", TRUE);
    if (measurement->probe == PROBE_NONE)
        describe_nodes(row, job->world->node_map, call, team);
    else
        describe_probe(row, measurement);
    if (measurement->forced.library)
        json_object_set_string_member(row, "library", measurement->forced.library->name);
    return row;
}

static void record(BenchJob *job, const BenchItem *measurement, const GArray *team,
                   BenchOutcome *outcome)
{
    const Case *call = &measurement->call;
    if (outcome->status == BENCH_NO_MEMORY)
        g_strlcpy(outcome->note, "the buffers do not fit in memory", sizeof(outcome->note));
    if (outcome->times.late > 0)
        g_snprintf(outcome->note, sizeof(outcome->note), "a rank started late in %d repetitions",
                   outcome->times.late);
    if (outcome->status >= BENCH_WRONG && !job->failure)
        g_set_error(&job->failure, COLLSIM_ERROR,
                    outcome->status == BENCH_WRONG ? COLLSIM_ERROR_FOUND : COLLSIM_ERROR_SIMULATION,
                    "%s %s on %d ranks with count %" G_GINT64_FORMAT ": %s",
                    subject_of(measurement), call->algorithm, call->ranks, call->count,
                    outcome->note);
    if (job->world->rank == 0)
        output_stream_row(describe(job, measurement, team, outcome));
}

static BenchOutcome measure_collective(BenchTeam *team, const BenchItem *measurement)
{
    Case call = measurement->call;
    if (measurement->forced.library)
        call.algorithm = BENCH_LIBRARY_DEFAULT;
    if (!measurement->forced.algorithm)
        return bench_collective(team, &call);
    GArray *earlier = installed_force(&measurement->forced, &team->comm);
    BenchOutcome outcome = bench_collective(team, &call);
    installed_release(earlier);
    return outcome;
}

/* The first of `members` take part, in that order. */
static void measure(BenchJob *job, const BenchItem *measurement, const GArray *members)
{
    const CollSession *world = job->world;
    const CollNodeMap *map = world->node_map;
    int node = map->node_of[world->rank], place = measurement->call.ranks - 1;
    while (place >= 0 && g_array_index(members, int, place) != world->rank)
        place--;
    BenchTeam team = {.sharers = map->first[node + 1] - map->first[node],
                      .repetitions = job->options->repetitions};
    BenchOutcome outcome = {0};
    MPI_Comm_split(MPI_COMM_WORLD, place >= 0 ? 0 : MPI_UNDEFINED, place, &team.comm);
    if (place >= 0) {
        outcome = measurement->probe == PROBE_NONE ? measure_collective(&team, measurement)
                                                   : bench_probe(&team, measurement);
        MPI_Comm_free(&team.comm);
    }
    if (measurement->call.ranks < world->ranks)
        bench_rest(MPI_COMM_WORLD);
    MPI_Bcast(&outcome, sizeof(outcome), MPI_BYTE, g_array_index(members, int, 0), MPI_COMM_WORLD);
    record(job, measurement, members, &outcome);
}

static void measure_call(BenchJob *job, const BenchItem *measurement)
{
    g_autoptr(GArray) team = planned_team(&measurement->call, job->world);
    if (!measurement->obstacle) {
        measure(job, measurement, team);
        return;
    }
    BenchOutcome outcome = {.status = BENCH_NOT_APPLICABLE};
    g_strlcpy(outcome.note, measurement->obstacle, sizeof(outcome.note));
    record(job, measurement, team, &outcome);
}

static void measure_probe(BenchJob *job, BenchItem measurement)
{
    static const char *const level_algorithms[N_LEVELS] = {[LEVEL_SOCKET] = "within-node",
                                                           [LEVEL_NODE] = "across-sockets",
                                                           [LEVEL_NETWORK] = "between-nodes"};
    gboolean paired = measurement.probe < PROBE_COPY;
    const GArray *members =
        paired ? job->pairing->members[measurement.level] : job->pairing->fullest_node;
    measurement.call.algorithm =
        paired ? level_algorithms[measurement.level] : BENCH_LIBRARY_DEFAULT;
    measure(job, &measurement, members);
}

/* Only rank 0 writes, and the others may not even see its folder. */
static gboolean open_output(const BenchJob *job, const GArray *plan, GError **error)
{
    static const char *const last[] = {"ppn",    "placement", "level",   "pairs",
                                       "window", "cores",     "library", NULL};
    output_put_last(last);
    for (guint i = 0; job->world->rank == 0 && i < plan->len; i++)
        output_stream_expect(describe(job, &g_array_index(plan, BenchItem, i), NULL,
                                      &(BenchOutcome){.status = BENCH_NOT_APPLICABLE}));
    int opened = job->world->rank != 0 || output_stream_open(error);
    MPI_Bcast(&opened, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return opened;
}

static gboolean bench(const BenchOptions *options, const CollSession *world, GError **error)
{
    static const char *const columns[] = {"collective",  "algorithm", "library", "ranks",
                                          "bytes",       "time_us",   "min_us",  "max_us",
                                          "repetitions", "note",      NULL};
    g_auto(BenchPairing) pairing;
    bench_pairing_init(&pairing, world);
    g_autoptr(GArray) plan = options->plan ? planned_items(options, world, error)
                                           : bench_plan(options, world->ranks, &pairing, error);
    note_release(world->rank == 0);
    BenchJob job = {options, world, &pairing, NULL};
    if (!plan || !open_output(&job, plan, error))
        return FALSE;
    for (guint i = 0; i < plan->len; i++) {
        BenchItem *measurement = &g_array_index(plan, BenchItem, i);
        if (measurement->probe != PROBE_NONE)
            measure_probe(&job, *measurement);
        else
            measure_call(&job, measurement);
    }
    g_autoptr(GError) failure = job.failure;
    if (world->rank == 0 && !output_stream_close(columns, error))
        return FALSE;
    if (failure)
        *error = g_steal_pointer(&failure);
    return !*error;
}

static int complain(const GError *error)
{
    fprintf(stderr, "collsim-bench: %s\n", error->message);
    return error->domain == COLLSIM_ERROR ? error->code : COLLSIM_ERROR_INPUT;
}

int main(int argc, char **argv)
{
    g_set_prgname("collsim-bench");
    g_autoptr(GError) error = NULL;
    if (g_strcmp0(argv[1], LAUNCH_COMMAND) == 0)
        return check_rank_main(argc, argv);
    if (g_strcmp0(argv[1], "check") == 0)
        return check_library(argv, installed_title(), installed_library(), &error)
                   ? 0
                   : complain(error);
    g_auto(BenchOptions) options = {0};
    note_hold(); /* until it is known which rank speaks for all */
    gboolean understood = bench_options_parse(&options, argv, &error);

    if (understood && options.plan)
        installed_prepare();
    CollSession *world;
    MPI_Init(&argc, &argv);
    if (coll_session_of(MPI_COMM_WORLD, &world) != MPI_SUCCESS)
        MPI_Abort(MPI_COMM_WORLD, COLLSIM_ERROR_SIMULATION);
    int status = 0;
    /* Only rank 0 fails, or the launcher might end it before it has said why. */
    if (!(understood && bench(&options, world, &error)) && world->rank == 0)
        status = complain(error);
    MPI_Finalize();
    return status;
}
