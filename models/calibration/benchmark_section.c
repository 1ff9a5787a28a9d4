#include "models/calibration/benchmark_section.h"

#include <string.h>

#include "models/calibration/possible_times.h"
#include "models/calibration/readers.h"

/* From this release on, IMB's size of a reduce_scatter is one rank's block, not the vector. */
enum { IMB_SIZES_BLOCKS = 20191 };

typedef enum {
    PARTNERS_TWO,    /* two ranks, or in IMB's Multi- mode groups of two */
    PARTNERS_HALVES, /* each rank of the job's first half with its like in the second */
    PARTNERS_RING
} Partners;

typedef struct {
    const char *title; /* a pattern */
    PairKind kind;
    Partners partners;
    int window;
} PairTest;

static const PairTest PAIR_TESTS[] = {
    {"latency|pingpong(specificsource|anysource)?", PAIR_PINGPONG, PARTNERS_TWO, 1},
    {"pingping(specificsource|anysource)?", PAIR_EXCHANGE, PARTNERS_TWO, 1},
    {"bandwidth", PAIR_STREAM, PARTNERS_TWO, OSU_WINDOW},
    {"bi-?directional bandwidth", PAIR_EXCHANGE, PARTNERS_TWO, OSU_WINDOW},
    {"multi latency", PAIR_PINGPONG, PARTNERS_HALVES, 1},
    {"multiple bandwidth.*|uniband", PAIR_STREAM, PARTNERS_HALVES, OSU_WINDOW},
    {"biband", PAIR_EXCHANGE, PARTNERS_HALVES, OSU_WINDOW},
    {"sendrecv", PAIR_EXCHANGE, PARTNERS_RING, 1},
    {"exchange", PAIR_EXCHANGE, PARTNERS_RING, 2},
};

typedef struct {
    const char *title, *name;
    gboolean reduces;
} CollectiveTest;

static const CollectiveTest COLLECTIVE_TESTS[] = {
    {"allgather", "allgather", FALSE},
    {"allgatherv", "allgatherv", FALSE},
    {"allreduce", "allreduce", TRUE},
    {"all-?to-?all( personalized exchange)?", "alltoall", FALSE},
    {"all-?to-?allv( personalized exchange)?", "alltoallv", FALSE},
    {"barrier", "barrier", FALSE},
    {"bcast|broadcast", "bcast", FALSE},
    {"exscan", "exscan", TRUE},
    {"gather", "gather", FALSE},
    {"gatherv", "gatherv", FALSE},
    {"reduce", "reduce", TRUE},
    {"reduce.scatter", "reduce_scatter", TRUE},
    {"reduce.scatter.block", "reduce_scatter_block", TRUE},
    {"scan", "scan", TRUE},
    {"scatter", "scatter", FALSE},
    {"scatterv", "scatterv", FALSE},
};

typedef struct {
    Measurements *measurements;
    const BenchmarkSection *section;
    const RunFacts *facts;
    int job_ranks, ppn; /* 0 if unknown */
    gboolean cyclic;
    SectionOutcome outcome;
    char *reason;
} Run;

static gboolean is_titled(const char *title, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("^(multi-)?(%s)( latency)?$", pattern);
    return g_regex_match_simple(whole, title, G_REGEX_CASELESS, 0);
}

static gboolean ask(Run *run, const char *what, const char *key, const char *value,
                    const char *remark)
{
    run->outcome = SECTION_UNTOLD;
    run->reason = g_strdup_printf("does not say %s: give --%s %s, or write %s:%s=%s%s", what, key,
                                  value, run->section->path, key, value, remark);
    return FALSE;
}

static gboolean ask_ranks(Run *run)
{
    return ask(run, "how many ranks ran", "ranks", "N", "");
}

static gboolean ask_ppn(Run *run)
{
    return ask(run, "how many ranks a node had", "ppn", "N", "");
}

static gboolean refuse(Run *run, const char *reason)
{
    run->outcome = SECTION_UNUSABLE;
    run->reason = g_strdup(reason);
    return FALSE;
}

/* Takes over `impossibility`, which may be NULL. One such row puts the table's unit in doubt. */
static gboolean check_possible(Run *run, const BenchmarkRow *row, char *impossibility)
{
    g_autofree char *why = impossibility;
    if (!why)
        return TRUE;
    g_autofree char *reason =
        g_strdup_printf("cannot have measured the %s in line %d, as %s: restore the heading's "
                        "unit, or remove the row",
                        run->section->has_bandwidth_only ? "bandwidth" : "time", row->line, why);
    return refuse(run, reason);
}

static int nodes_of(const Run *run)
{
    return (run->job_ranks - 1) / run->ppn + 1;
}

static int node_of(const Run *run, int rank)
{
    return run->cyclic ? rank % nodes_of(run) : rank / run->ppn;
}

/* The most of the job's first `ranks` ranks that one node has. */
static int ppn_of_first(const Run *run, int ranks)
{
    return run->cyclic ? (ranks - 1) / nodes_of(run) + 1 : MIN(run->ppn, ranks);
}

/* Around a ring, every rank sends and receives as one of a pair would. */
static gboolean place_ring(Run *run, MeasuredPair *pair)
{
    int ranks = run->section->processes * MAX(run->section->groups, 1);
    if (pair->level != LEVEL_NETWORK) {
        pair->pairs = ranks / 2;
        return TRUE;
    }
    if (!run->ppn)
        return ask_ppn(run);
    pair->pairs = ppn_of_first(run, ranks);
    return pair->pairs == 1 || (run->cyclic && nodes_of(run) > 1) ||
           refuse(run, "is a ring whose neighbours share nodes, so it shows no single level");
}

/* From where the ranks lay, if the user gave no level. Rank 0's partner is `partner`. */
static gboolean find_level(Run *run, MeasuredPair *pair, int partner)
{
    gboolean placed = run->ppn && partner && run->job_ranks > 2;
    if (placed && node_of(run, partner) != 0)
        return TRUE;
    if (placed && partner == 1) {
        pair->level = LEVEL_SOCKET;
        measurements_warn_once(run->measurements,
                               "%s: at %d ranks a node, ranks 0 and 1 are taken to share a socket",
                               run->section->path, run->ppn);
        return TRUE;
    }
    if (placed || (pair->pairs > 1 && partner <= 1))
        return ask(run, "whether its pairs shared a socket, a node or only the network", "level",
                   "LEVEL", "");
    return TRUE;
}

static gboolean place_pairs(Run *run, const PairTest *test, MeasuredPair *pair)
{
    const BenchmarkSection *section = run->section;
    int groups = MAX(section->groups, 1), partner = section->stride;
    if (test->partners == PARTNERS_RING && section->processes > 2)
        return place_ring(run, pair);
    if (test->partners != PARTNERS_HALVES && section->processes > 2)
        return refuse(run, "pairs each rank with every other, so it shows no single level");
    pair->pairs = groups;
    if (test->partners == PARTNERS_HALVES) {
        int half = section->processes ? section->processes / 2 : section->pairs;
        half = half ? half : (run->facts->pairs ? run->facts->pairs : run->job_ranks / 2);
        if (half == 0)
            return ask_ranks(run);
        pair->pairs *= half;
        partner = section->suite == METHOD_IMB ? section->stride * half : half;
        run->job_ranks = section->suite == METHOD_IMB ? run->job_ranks : 2 * half;
        run->ppn = run_facts_ppn(run->facts, run->job_ranks);
    } else if (section->suite == METHOD_OSU) {
        partner = 0; /* these run on two ranks, whatever the other files did */
    }
    if (!run->facts->level && !find_level(run, pair, partner))
        return FALSE;
    if (pair->pairs > 1 && !run->ppn && pair->level == LEVEL_NETWORK && !run->facts->level)
        measurements_warn_once(run->measurements,
                               "%s: the pairs are taken to join two nodes; otherwise give --ppn "
                               "or --level",
                               section->path);
    return TRUE;
}

static void add_pairs(Run *run, const PairTest *test, const GArray *rows)
{
    const BenchmarkSection *section = run->section;
    MeasuredPair pair = {test->kind, measurements_level(run->facts), 1, test->window, 0, 0};
    if (section->window || (test->window == OSU_WINDOW && run->facts->window))
        pair.window = section->window ? section->window : run->facts->window;
    if (!place_pairs(run, test, &pair))
        return;
    /* A bandwidth adds up one group's pairs and directions, and a time covers the whole window. */
    double scale = 1.0 / pair.window;
    if (section->has_bandwidth_only)
        scale = (double)pair.pairs / MAX(section->groups, 1) * (pair.kind == PAIR_EXCHANGE ? 2 : 1);
    /* On more than two nodes, only a node's own pairs share its card. */
    if (run->ppn)
        pair.pairs = MIN(pair.pairs, pair.level == LEVEL_NETWORK ? run->ppn : MAX(run->ppn / 2, 1));
    g_autofree MeasuredPair *pairs = g_new(MeasuredPair, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        const BenchmarkRow *row = &g_array_index(rows, BenchmarkRow, i);
        pair.bytes = (double)row->bytes;
        pair.seconds = row->seconds * scale;
        if (!check_possible(run, row, pair_impossibility(&pair)))
            return;
        pairs[i] = pair;
    }
    for (guint i = 0; i < rows->len; i++)
        measurements_add_pair(run->measurements, pairs[i]);
}

static gboolean place_call(Run *run, MeasuredCall *call)
{
    const BenchmarkSection *section = run->section;
    if (!call->ranks)
        return ask_ranks(run);
    if (!run->ppn)
        return ask_ppn(run);
    if (!call->algorithm)
        return ask(run, "which algorithm ran", "algorithm", "NAME",
                   "; if the library chose, give --library");
    if (section->groups > 1 &&
        (run->cyclic || section->stride != 1 || section->processes % run->ppn != 0))
        return refuse(run, "ran in several groups that shared nodes");
    if (section->suite == METHOD_IMB && section->stride == 0)
        return refuse(run, "ran on ranks that -map reordered");
    call->ranks_per_node = ppn_of_first(run, call->ranks);
    return TRUE;
}

static gint64 size_of_type(const char *type)
{
    if (strstr(type, "double") || strstr(type, "long"))
        return 8;
    return strstr(type, "char") || strstr(type, "byte") ? 1 : (strstr(type, "short") ? 2 : 4);
}

/* One rank's block of a vector of `bytes`; 0 if some ranks have none. */
static gint64 block_of(Run *run, const MeasuredCall *call, gint64 bytes)
{
    gint64 size = size_of_type(call->type), count = bytes / size;
    if (count < call->ranks) {
        measurements_warn_once(run->measurements,
                               "%s: %s is left out where it has fewer elements than ranks",
                               call->path, call->collective);
        return 0;
    }
    if (g_str_has_suffix(call->collective, "_block") || count % call->ranks == 0)
        return count / call->ranks * size;
    measurements_warn_once(run->measurements,
                           "%s: the blocks of %s differ by an element, and are simulated as equal",
                           call->path, call->collective);
    return (count + call->ranks / 2) / call->ranks * size;
}

static gboolean sizes_whole_vector(Run *run, const char *collective)
{
    const BenchmarkSection *section = run->section;
    if (!g_str_has_prefix(collective, "reduce_scatter"))
        return FALSE;
    if (section->suite == METHOD_IMB && section->imb_release == 0)
        measurements_warn_once(run->measurements,
                               "%s: IMB's version is missing, so the size of %s is taken for one "
                               "rank's block, as from 2019 Update 1",
                               section->path, collective);
    return section->suite == METHOD_OSU ||
           (section->imb_release > 0 && section->imb_release < IMB_SIZES_BLOCKS);
}

static void add_calls(Run *run, const CollectiveTest *test, const GArray *rows)
{
    const BenchmarkSection *section = run->section;
    gboolean of_imb = section->suite == METHOD_IMB;
    const char *type = test->reduces && of_imb ? section->red_type : section->type;
    MeasuredCall call = {
        .path = section->path,
        .collective = g_intern_string(test->name),
        .algorithm = run->facts->algorithm,
        .type = type ? type : g_intern_string(test->reduces ? "float" : "char"),
        .system = g_intern_string(""),
        .run = g_intern_string(""),
        .engine = g_intern_string(""),
        .conditions = g_intern_string(of_imb ? "method=imb root=0 in_place=false"
                                             : "method=osu root=0 in_place=false"),
        .placement = run->facts->placement,
        .ranks = section->processes ? section->processes : run->job_ranks,
        .method = section->suite,
        .count = -1,
    };
    if (!place_call(run, &call))
        return;
    gboolean whole_vector = sizes_whole_vector(run, test->name);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(MeasuredCall));
    for (guint i = 0; i < rows->len; i++) {
        const BenchmarkRow *row = &g_array_index(rows, BenchmarkRow, i);
        call.line = row->line;
        call.seconds = row->seconds;
        call.bytes = whole_vector && row->bytes > 0 ? block_of(run, &call, row->bytes) : row->bytes;
        call.bytes -= call.bytes % size_of_type(call.type);
        if (!check_possible(run, row, call_impossibility(&call)))
            return;
        /* Libraries return at once from a call without data. */
        if (call.bytes > 0 || g_str_equal(test->name, "barrier"))
            g_array_append_val(calls, call);
    }
    g_array_append_vals(run->measurements->calls, calls->data, calls->len);
}

SectionOutcome benchmark_section_add(Measurements *measurements, const BenchmarkSection *section,
                                     const GArray *rows, const RunFacts *facts, char **reason)
{
    const char *title = *section->title || !facts->collective ? section->title : facts->collective;
    if (!*title)
        title = section->pairs ? "multiple bandwidth"
                               : (section->has_bandwidth_only ? "bandwidth" : "latency");
    const PairTest *pairs = NULL;
    const CollectiveTest *collective = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(PAIR_TESTS); i++)
        if (is_titled(title, PAIR_TESTS[i].title) &&
            section->has_bandwidth_only == (PAIR_TESTS[i].window == OSU_WINDOW))
            pairs = &PAIR_TESTS[i];
    for (guint i = 0; i < G_N_ELEMENTS(COLLECTIVE_TESTS); i++)
        if (is_titled(title, COLLECTIVE_TESTS[i].title) && !section->has_bandwidth_only)
            collective = &COLLECTIVE_TESTS[i];
    const char *program =
        collective ? collective->name : (is_titled(title, "multi latency") ? "multi_lat" : "");
    if (g_strcmp0(section->launch.program, program) == 0)
        launch_line_check(&section->launch, section->path, facts, measurements);
    Run run = {measurements, section, facts, .cyclic = g_strcmp0(facts->placement, "cyclic") == 0};
    run.job_ranks = section->processes
                        ? section->processes * MAX(section->groups, 1) + section->idle
                        : facts->ranks;
    run.ppn = run_facts_ppn(facts, run.job_ranks);
    if (pairs)
        add_pairs(&run, pairs, rows);
    else if (collective)
        add_calls(&run, collective, rows);
    *reason = run.reason;
    return pairs || collective ? run.outcome : SECTION_UNKNOWN;
}
