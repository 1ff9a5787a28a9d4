#include "sim/native/bench/plan.h"

#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/support/names.h"

enum { MAX_REPETITIONS = 1000000 };

const char *const probe_names[PROBE_NONE] = {"pingpong", "exchange", "copy", "reduce_local"};

static const SweepOptions probe_presets[PROBE_NONE] = {
    [PROBE_PINGPONG] = {.size = "0,1..4M", .type = "char"},
    [PROBE_EXCHANGE] = {.size = "0,1..4M", .type = "char"},
    [PROBE_COPY] = {.size = "1K..64M", .type = "char"},
    [PROBE_REDUCE_LOCAL] = {.size = "1K..64M", .type = "double"},
};

gboolean bench_options_parse(BenchOptions *options, char **argv, GError **error)
{
    char *root = NULL, *repetitions = NULL;
    const GOptionEntry entries[] = {
        {"algorithm", 0, 0, G_OPTION_ARG_FILENAME, &options->algorithms,
         "Such as ring,sra_knomial:radix=4; default, the library's own; all (default,all)", "LIST"},
        {"root", 0, 0, G_OPTION_ARG_FILENAME, &root, "The root's rank (0)", "R"},
        {"in-place", 0, 0, G_OPTION_ARG_NONE, &options->in_place, "Pass MPI_IN_PLACE", NULL},
        {"repetitions", 0, 0, G_OPTION_ARG_FILENAME, &repetitions,
         "Timed calls of each case (5 to 100, as fit in half a second)", "N"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new("COLLECTIVE...");
    g_option_context_set_summary(
        context, "Verify and time collectives on a real MPI. In place of a collective, name "
                 "pingpong,\nexchange, copy or reduce_local. Writes CSV unless --format is given.");
    g_option_context_set_description(
        context, "Example:\n  mpirun -n 8 collsim-bench allreduce --algorithm default,ring "
                 "--size 8..1M > times.csv\n");
    command_add_options(context, entries);
    sweep_options_add(&options->sweep, context);
    output_add_entries(context, FORMAT_CSV);
    options->subjects = g_strdupv(argv);
    return command_parse(context, &options->subjects, 1, -1, error) &&
           command_number("--root", root, 0, CASE_MAX_RANKS, &options->root, error) &&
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

static gboolean complete_case(Case *call, const BenchOptions *options, int job_ranks,
                              GError **error)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    call->root = info->rooted ? options->root : 0;
    call->in_place = options->in_place;
    if (call->ranks > job_ranks)
        return fail_input(error, "--ranks %d is more than the %d that were started", call->ranks,
                          job_ranks);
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
    sweep.ranks = sweep.ranks ? sweep.ranks : all_ranks;
    g_autoptr(GPtrArray) names = parse_algorithms(collective, options->algorithms, error);
    g_autoptr(GArray) points = names ? sweep_options_cases(&sweep, collective, error) : NULL;
    if (!points || !sweep_check_size(plan->len + (gint64)points->len * names->len, error))
        return FALSE;
    for (guint i = 0; i < points->len * names->len; i++) {
        BenchItem next = {PROBE_NONE, g_array_index(points, Case, i / names->len)};
        next.call.algorithm = names->pdata[i % names->len];
        if (!complete_case(&next.call, options, job_ranks, error))
            return FALSE;
        g_array_append_val(plan, next);
    }
    return TRUE;
}

static gboolean plan_probe(GArray *plan, const BenchOptions *options, Probe probe, int job_ranks,
                           GError **error)
{
    SweepOptions sweep = options->sweep;
    sweep.type = sweep.type ? sweep.type : probe_presets[probe].type;
    sweep.size = sweep.size || sweep.count ? sweep.size : probe_presets[probe].size;
    BenchItem next = {probe, {.ranks = probe <= PROBE_EXCHANGE ? 2 : 1}};
    if (next.call.ranks > job_ranks)
        return fail_input(error, "%s needs two ranks: start it with mpirun", probe_names[probe]);
    if (!sweep_options_type(&sweep, &next.call.type, error))
        return FALSE;
    g_autoptr(GArray) counts = sweep_options_counts(&sweep, next.call.type, FALSE, error);
    if (!counts || !sweep_check_size((gint64)plan->len + counts->len, error))
        return FALSE;
    for (guint i = 0; i < counts->len; i++) {
        next.call.count = g_array_index(counts, gint64, i);
        g_array_append_val(plan, next);
    }
    return TRUE;
}

static gboolean plan_subject(GArray *plan, const BenchOptions *options, const char *name,
                             int job_ranks, GError **error)
{
    CollCollective collective;
    if (case_parse_collective(name, &collective, NULL))
        return plan_collective(plan, options, collective, job_ranks, error);
    const char *names[PROBE_NONE + COLL_N_COLLECTIVES + 1] = {0};
    for (int i = 0; i < PROBE_NONE + COLL_N_COLLECTIVES; i++)
        names[i] = i < PROBE_NONE ? probe_names[i] : coll_collectives[i - PROBE_NONE].name;
    int found = names_find("collective", name, names, error);
    return found >= 0 && plan_probe(plan, options, (Probe)found, job_ranks, error);
}

GArray *bench_plan(const BenchOptions *options, int job_ranks, GError **error)
{
    g_autoptr(GArray) plan = g_array_new(FALSE, FALSE, sizeof(BenchItem));
    for (char **subject = options->subjects; *subject; subject++)
        if (!plan_subject(plan, options, *subject, job_ranks, error))
            return NULL;
    return g_steal_pointer(&plan);
}
