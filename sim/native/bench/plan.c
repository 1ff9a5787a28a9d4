#include "sim/native/bench/plan.h"

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/support/names.h"
#include "sim/support/note.h"

enum { MAX_REPETITIONS = 1000000 };

/* A stream's window is OSU's, unless that would hold more than so many bytes. */
enum { LONGEST_WINDOW = 64, WINDOW_BYTES = 4 << 20 };

#define EVERY_PROBE "machine"

const char *const probe_names[PROBE_NONE] = {"pingpong", "exchange", "stream", "copy",
                                             "reduce_local"};

static const struct {
    char *type;
    char *sizes;
    char *crowd_sizes; /* for `machine`, with several pairs or cores at once */
} probe_presets[PROBE_NONE] = {
    [PROBE_PINGPONG] = {"char", "0,1..4M", "8,1K,16K,256K,1M"},
    [PROBE_EXCHANGE] = {"char", "0,1..4M", "16K,256K,1M"},
    [PROBE_STREAM] = {"char", "8,64,1K,16K,256K,1M", "8,1K,16K,256K"},
    [PROBE_COPY] = {"char", "1K..64M", "64K,1M,8M,64M"},
    [PROBE_REDUCE_LOCAL] = {"double", "1K..64M", "64K,1M,8M,64M"},
};

static gboolean check_subjects(const BenchOptions *options, GError **error)
{
    const SweepOptions *sweep = &options->sweep;
    if (!options->plan)
        return *options->subjects ||
               fail_input(error, "an argument is missing; see `%s --help`", g_get_prgname());
    return !(*options->subjects || options->algorithms || sweep->ranks || sweep->size ||
             sweep->count || sweep->blocks) ||
           fail_input(error, "--plan names the collectives, algorithms, ranks and sizes itself");
}

gboolean bench_options_parse(BenchOptions *options, char **argv, GError **error)
{
    char *root = NULL, *repetitions = NULL, *pairs = NULL, *cores = NULL;
    const GOptionEntry entries[] = {
        {"algorithm", 0, 0, G_OPTION_ARG_FILENAME, &options->algorithms,
         "Such as ring,sra_knomial:radix=4; default, the library's own; all (default,all)", "LIST"},
        {"plan", 0, 0, G_OPTION_ARG_FILENAME, &options->plan,
         "Measure the rows of this CSV: collective,algorithm,ranks,ppn,bytes", "FILE"},
        {"root", 0, 0, G_OPTION_ARG_FILENAME, &root, "The root's rank (0)", "R"},
        {"in-place", 0, 0, G_OPTION_ARG_NONE, &options->in_place, "Pass MPI_IN_PLACE", NULL},
        {"repetitions", 0, 0, G_OPTION_ARG_FILENAME, &repetitions,
         "Timed calls of each case (5 to 100, as fit in half a second)", "N"},
        {"pairs", 0, 0, G_OPTION_ARG_FILENAME, &pairs,
         "Pairs of ranks at once, in pingpong, exchange and stream (1)", "N"},
        {"cores", 0, 0, G_OPTION_ARG_FILENAME, &cores,
         "Ranks of a node at once, in copy and reduce_local (1)", "N"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new("COLLECTIVE...");
    g_option_context_set_summary(
        context, "Verify and time collectives on a real MPI. In place of a collective, name "
                 "pingpong,\nexchange, stream, copy or reduce_local, or machine for all that "
                 "calibrate needs.\nWrites CSV unless --format is given. `collsim-bench check` "
                 "looks for faults in the library.");
    g_option_context_set_description(
        context, "Example:\n  mpirun -n 8 collsim-bench allreduce --algorithm default,ring "
                 "--size 8..1M > times.csv\n");
    command_add_options(context, entries);
    sweep_options_add(&options->sweep, context);
    sweep_options_add_blocks(&options->sweep, context);
    output_add_entries(context, FORMAT_CSV);
    options->subjects = g_strdupv(argv);
    return command_parse(context, &options->subjects, 0, -1, error) &&
           check_subjects(options, error) &&
           command_number("--root", root, 0, CASE_MAX_RANKS, &options->root, error) &&
           command_number("--pairs", pairs, 1, CASE_MAX_RANKS, &options->pairs, error) &&
           command_number("--cores", cores, 1, CASE_MAX_RANKS, &options->cores, error) &&
           command_number("--repetitions", repetitions, 1, MAX_REPETITIONS, &options->repetitions,
                          error);
}

void bench_options_clear(BenchOptions *options)
{
    g_strfreev(options->subjects);
}

static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find(names, g_intern_string(name), NULL))
        g_ptr_array_add(names, (gpointer)g_intern_string(name));
}

static gboolean add_algorithm(GPtrArray *names, CollCollective collective, const char *text,
                              GError **error)
{
    if (g_ascii_strcasecmp(text, BENCH_LIBRARY_DEFAULT) == 0) {
        add_once(names, BENCH_LIBRARY_DEFAULT);
    } else if (g_ascii_strcasecmp(text, "all") == 0) {
        for (const CollAlgorithm *const *entry = coll_catalog; *entry; entry++)
            if ((*entry)->collective == collective)
                add_once(names, (*entry)->name);
    } else {
        const char *shortest = case_canonical_algorithm(collective, text, error);
        if (!shortest)
            return FALSE;
        add_once(names, shortest);
    }
    return TRUE;
}

static GPtrArray *parse_algorithms(CollCollective collective, const char *list, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_auto(GStrv) items = list_split(list ? list : BENCH_LIBRARY_DEFAULT ",all");
    if (!*items && !fail_input(error, "--algorithm is empty"))
        return NULL;
    for (char **item = items; *item; item++)
        if (!add_algorithm(names, collective, *item, error))
            return NULL;
    return g_steal_pointer(&names);
}

gboolean bench_complete_case(Case *call, const BenchOptions *options, GError **error)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    call->root = info->rooted ? options->root : 0;
    call->in_place = options->in_place;
    if (call->root >= call->ranks)
        return fail_input(error, "--root %d is not among %d ranks", call->root, call->ranks);
    return !call->in_place || info->has_in_place ||
           fail_input(error, "--in-place: %s has no such form", info->name);
}

static gboolean plan_collective(GArray *plan, const BenchOptions *options,
                                CollCollective collective, int job_ranks, GError **error)
{
    g_autofree char *all_ranks = g_strdup_printf("%d", job_ranks);
    SweepOptions sweep = options->sweep;
    if (!sweep_options_read_blocks(&sweep, collective, options->in_place, FALSE, error))
        return FALSE;
    sweep.ranks = sweep.ranks ? sweep.ranks : all_ranks;
    g_autoptr(GPtrArray) names = parse_algorithms(collective, options->algorithms, error);
    g_autoptr(GArray) points = names ? sweep_options_cases(&sweep, collective, error) : NULL;
    if (!points || !sweep_check_size(plan->len + (gint64)points->len * names->len, error))
        return FALSE;
    for (guint i = 0; i < points->len * names->len; i++) {
        BenchItem next = {PROBE_NONE, .call = g_array_index(points, Case, i / names->len)};
        next.call.algorithm = names->pdata[i % names->len];
        if (next.call.ranks > job_ranks)
            return fail_input(error, "--ranks %d is more than the %d that were started",
                              next.call.ranks, job_ranks);
        if (!bench_complete_case(&next.call, options, error))
            return FALSE;
        g_array_append_val(plan, next);
    }
    return TRUE;
}

/* The most pairs at `level`, or cores, that the job can give the probe. */
static int capacity(const BenchPairing *pairing, Probe probe, PairLevel level)
{
    if (probe < PROBE_COPY)
        return (int)pairing->members[level]->len / 2;
    return level == LEVEL_NODE ? (int)pairing->fullest_node->len : 0;
}

static int largest_capacity(const BenchPairing *pairing, Probe probe)
{
    int most = 0;
    for (PairLevel level = 0; level < N_LEVELS; level++)
        most = MAX(most, capacity(pairing, probe, level));
    return most;
}

typedef struct {
    Probe probe;
    int at_once;   /* pairs or cores */
    int more_than; /* a level that has fewer than `at_once` takes part with all it has above this */
    char *sizes;   /* unless the options give some */
} ProbeSweep;

static gboolean plan_probe_sweep(GArray *plan, const BenchOptions *options, ProbeSweep what,
                                 const BenchPairing *pairing, GError **error)
{
    static const PairLevel order[N_LEVELS] = {LEVEL_NETWORK, LEVEL_SOCKET, LEVEL_NODE};
    SweepOptions sweep = options->sweep;
    sweep.type = sweep.type ? sweep.type : probe_presets[what.probe].type;
    sweep.size = sweep.size || sweep.count ? sweep.size : what.sizes;
    BenchItem next = {what.probe, .window = 1};
    if (!sweep_options_type(&sweep, &next.call.type, error))
        return FALSE;
    g_autoptr(GArray) counts = sweep_options_counts(&sweep, next.call.type, FALSE, error);
    if (!counts || !sweep_check_size(plan->len + (gint64)counts->len * N_LEVELS, error))
        return FALSE;
    for (guint i = 0; i < counts->len * N_LEVELS; i++) {
        next.call.count = g_array_index(counts, gint64, i / N_LEVELS);
        next.level = order[i % N_LEVELS];
        int at_once = MIN(what.at_once, capacity(pairing, what.probe, next.level));
        next.call.ranks = at_once * (what.probe < PROBE_COPY ? 2 : 1);
        if (what.probe == PROBE_STREAM)
            next.window =
                (int)CLAMP(WINDOW_BYTES / MAX(case_bytes(&next.call), 1), 1, LONGEST_WINDOW);
        if (at_once > what.more_than)
            g_array_append_val(plan, next);
    }
    return TRUE;
}

static gboolean plan_probe(GArray *plan, const BenchOptions *options, Probe probe,
                           const BenchPairing *pairing, GError **error)
{
    int at_once = MAX(probe < PROBE_COPY ? options->pairs : options->cores, 1);
    int most = largest_capacity(pairing, probe);
    if (most == 0)
        return fail_input(error, "%s needs two ranks: start it with mpirun", probe_names[probe]);
    if (at_once > most)
        return fail_input(error, "%s %d is more than the %d that the job has on %s",
                          probe < PROBE_COPY ? "--pairs" : "--cores", at_once, most,
                          probe < PROBE_COPY ? "one node or two" : "one node");
    ProbeSweep what = {probe, at_once, at_once - 1, probe_presets[probe].sizes};
    return plan_probe_sweep(plan, options, what, pairing, error);
}

/* Every probe alone, and then on 2, 4, 8 and so on, up to all the pairs or cores of each level. */
static gboolean plan_machine(GArray *plan, const BenchOptions *options, const BenchPairing *pairing,
                             GError **error)
{
    if (options->pairs || options->cores)
        return fail_input(error, EVERY_PROBE " chooses --pairs and --cores itself");
    if (largest_capacity(pairing, PROBE_PINGPONG) == 0)
        return fail_input(error, EVERY_PROBE " needs two ranks: start it with mpirun");
    if (capacity(pairing, PROBE_PINGPONG, LEVEL_NETWORK) == 0)
        note("note: the job has one node, so the network is not measured");
    if (pairing->fullest_node->len == 1)
        note("note: the job has one rank a node, so nothing that ranks share is measured");
    for (Probe probe = 0; probe < PROBE_NONE; probe++) {
        for (int at_once = 1; at_once / 2 < largest_capacity(pairing, probe); at_once *= 2) {
            ProbeSweep what = {probe, at_once, at_once / 2,
                               at_once == 1 ? probe_presets[probe].sizes
                                            : probe_presets[probe].crowd_sizes};
            if (!plan_probe_sweep(plan, options, what, pairing, error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean plan_subject(GArray *plan, const BenchOptions *options, const char *name,
                             int job_ranks, const BenchPairing *pairing, GError **error)
{
    CollCollective collective;
    if (case_parse_collective(name, &collective, NULL))
        return plan_collective(plan, options, collective, job_ranks, error);
    const char *names[PROBE_NONE + COLL_N_COLLECTIVES + 2] = {[PROBE_NONE] = EVERY_PROBE};
    for (int i = 0; i < PROBE_NONE; i++)
        names[i] = probe_names[i];
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        names[PROBE_NONE + 1 + i] = coll_collectives[i].name;
    int found = names_find("collective", name, names, error);
    if (found == PROBE_NONE)
        return plan_machine(plan, options, pairing, error);
    return found >= 0 && plan_probe(plan, options, (Probe)found, pairing, error);
}

GArray *bench_plan(const BenchOptions *options, int job_ranks, const BenchPairing *pairing,
                   GError **error)
{
    g_autoptr(GArray) plan = g_array_new(FALSE, FALSE, sizeof(BenchItem));
    for (char **subject = options->subjects; *subject; subject++)
        if (!plan_subject(plan, options, *subject, job_ranks, pairing, error))
            return NULL;
    gboolean within = FALSE;
    for (guint i = 0; i < plan->len; i++) {
        const BenchItem *item = &g_array_index(plan, BenchItem, i);
        within |= item->probe < PROBE_COPY && item->level != LEVEL_NETWORK;
    }
    if (within && pairing->unbound)
        note("warning: ranks may move between sockets, so all pairs of a node count as sharing "
             "one; bind the ranks to cores");
    return g_steal_pointer(&plan);
}
