#include "sim/tools/tune/tune.h"

#include "models/support/lists.h"
#include "sim/support/note.h"
#include "sim/sweep/forecast.h"
#include "sim/tools/tune/checks.h"
#include "sim/tools/tune/gains.h"
#include "sim/tools/tune/pin.h"
#include "sim/tools/tune/race.h"
#include "sim/tools/tune/rows.h"
#include "sim/tools/tune/subject.h"
#include "sim/tools/tune/table_gain.h"
#include "sim/tools/tune/thresholds.h"
#include "sim/tools/tune/time_left.h"

/* Without a budget, the most messages of one simulation: fewer for LogGP, which is meant for far
 * more ranks. */
static const double dearest_runs[N_ENGINES] = {
    [ENGINE_SMPI] = USUAL_DEAREST_RUN, [ENGINE_FLOW] = USUAL_DEAREST_RUN, [ENGINE_LOGGP] = 1e5};

/* What a search takes, rounded from the benchmarks. */
enum { MESSAGES_PER_WORK = 12000, RUNS_OF_A_GRID = 50 };

typedef struct {
    const TuneOptions *options;
    const GArray *subjects;
    Table *table;
    Work work;
    TimeLeft progress;
    guint subjects_left;
    GHashTable *pinned;
    JsonArray *gains, *on_smpi, *on_partial_nodes;
} Tuner;

/* Each subject gets an equal share of what the earlier ones left. */
static Limits next_limits(const Tuner *tuner)
{
    const TuneOptions *options = tuner->options;
    if (!options->engines.deciding)
        return (Limits){0, 0};
    Engine engine = pool_setup(options->engines.deciding)->engine;
    if (options->budget < 0)
        return (Limits){INFINITY, options->exhaustive ? INFINITY : dearest_runs[engine]};
    double share = (double)(options->budget - tuner->work.messages[engine]) / tuner->subjects_left;
    return (Limits){share, share};
}

/* Under han, Open MPI's rule for so many ranks also fires within each node of that many. */
static void add_node_grids(const Tuner *tuner, Search *search, int min, int max, GPtrArray *grids)
{
    const Library *library = search->space.library;
    g_auto(GStrv) compositions = library ? library_compositions(library, "allreduce") : NULL;
    if (search->space.ppn != 1 || !library || library->family != LIBRARY_OPEN_MPI || !*compositions)
        return;
    for (guint i = 0; i < tuner->subjects->len; i++) {
        const TuneSubject *other = &g_array_index(tuner->subjects, TuneSubject, i);
        if (other->collective != search->space.collective || other->type != search->type ||
            other->ppn < MAX(min, 2) || other->ppn > max)
            continue;
        g_ptr_array_add(
            grids, grid_new(search, (RankSpan){other->ppn, other->ppn, other->ppn}, GRID_IN_NODE));
        search->fires_in_nodes = TRUE;
    }
}

/* Those of the most ranks, and the composites whose inner algorithms suit fewer. */
static GPtrArray *candidates_for(const Space *space, const GArray *spans)
{
    GPtrArray *all = space_candidates(space, g_array_index(spans, RankSpan, spans->len - 1).sample);
    for (guint i = 0; i + 1 < spans->len && !space->library; i++) {
        g_autoptr(GPtrArray) more =
            space_candidates(space, g_array_index(spans, RankSpan, i).sample);
        for (guint j = more->len; j-- > 0;)
            if (space_find(all, ((const Candidate *)more->pdata[j])->text) < 0)
                g_ptr_array_add(all, g_ptr_array_steal_index(more, j));
    }
    return all;
}

static GPtrArray *make_grids(const Tuner *tuner, Search *search, const GArray *spans)
{
    GPtrArray *grids = g_ptr_array_new_with_free_func((GDestroyNotify)grid_free);
    const RankSpan *first = &g_array_index(spans, RankSpan, 0), *last = first + spans->len - 1;
    if (first->min > 1)
        g_ptr_array_add(
            grids, grid_new(search, (RankSpan){1, first->min - 1, first->sample}, GRID_BEYOND));
    for (const RankSpan *span = first; span <= last; span++) {
        g_ptr_array_add(grids, grid_new(search, *span, GRID_TUNED));
        add_node_grids(tuner, search, span == first ? 0 : span->min,
                       span == last ? G_MAXINT : span->max, grids);
    }
    if (last->max < CASE_MAX_RANKS)
        g_ptr_array_add(
            grids,
            grid_new(search, (RankSpan){last->max + 1, CASE_MAX_RANKS, last->sample}, GRID_BEYOND));
    return grids;
}

static void begin_step(Tuner *tuner, const TuneSubject *subject, const char *what, double work)
{
    g_autofree char *step = g_strdup_printf(
        "%s at ppn %d, %s", coll_collectives[subject->collective].name, MAX(subject->ppn, 1), what);
    time_left_begin(&tuner->progress, step, work);
}

static gboolean race_grids(Tuner *tuner, const TuneSubject *subject, const GPtrArray *grids,
                           GError **error)
{
    /* Those that borrow their times come last, so that a fault is reported for the right ranks. */
    for (guint i = 0, n = grids->len; i < 2 * n; i++) {
        TimingGrid *grid = grids->pdata[i < n ? i : i - n];
        if ((grid->role == GRID_TUNED) != (i < n))
            continue;
        g_autofree char *what = g_strdup_printf("%d ranks", grid->span.sample);
        begin_step(tuner, subject, what,
                   grid->role == GRID_TUNED ? subject_grid_work(subject, grid->span.sample) : 0);
        if (!race_run(grid, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean search_spans(Tuner *tuner, const TuneSubject *subject, Search *search,
                             GError **error)
{
    g_autoptr(GArray) spans = subject_spans(tuner->options, subject);
    if (!pin_job_parameters(search, spans, error))
        return FALSE;
    g_autoptr(GPtrArray) candidates = search->candidates = candidates_for(&search->space, spans);
    g_autoptr(GPtrArray) grids = make_grids(tuner, search, spans);
    if (!race_grids(tuner, subject, grids, error))
        return FALSE;
    begin_step(tuner, subject, "rules", subject_work(tuner->options, subject));
    g_autoptr(GArray) stretches = choose_rules(grids, error);
    Pool *reference = tuner->options->engines.reference;
    g_autoptr(Table) rows = table_new();
    if (!stretches || !thresholds_find(stretches, error) || !rows_add(rows, stretches, error) ||
        (reference && !checks_on_smpi(stretches, reference, &tuner->work, tuner->on_smpi, error)) ||
        (search->unit > 1 && !checks_on_partial_nodes(stretches, tuner->on_partial_nodes, error)))
        return FALSE;
    /* Only now, as the library's inner calls follow the table while it is being timed. */
    while (rows->rows->len > 0)
        g_ptr_array_add(tuner->table->rows, g_ptr_array_steal_index(rows->rows, 0));
    for (guint i = 0; i < grids->len; i++)
        if (grid_is_sampled(grids->pdata[i]))
            rows_add_timings(tuner->table, grids->pdata[i]);
    if (search->space.library)
        json_array_add_object_element(tuner->gains, gains_of(grids));
    return TRUE;
}

static gboolean tune_subject(Tuner *tuner, const TuneSubject *subject, GError **error)
{
    const TuneOptions *options = tuner->options;
    g_autoptr(Evaluator) evaluator = evaluator_new(
        options->engines.deciding, options->engines.forms, next_limits(tuner), &tuner->work);
    evaluator_correct(evaluator, options->corrections, subject->ppn);
    tuner->subjects_left--;
    for (guint i = 0; subject->measured && i < subject->measured->len; i++) {
        const Measurement *measured = &g_array_index(subject->measured, Measurement, i);
        Case call = measured->call;
        call.mapping = subject->mapping;
        evaluator_record(evaluator, &call, measured->time_us, measured->engine);
    }
    g_autoptr(GArray) coarse = subject_counts(subject);
    Search search = {
        .space = {.collective = subject->collective,
                  .element_bytes = case_types[subject->type].size,
                  .counts = coarse,
                  .library = options->library,
                  .only = subject->only,
                  .loaded = subject->loaded,
                  .machine = options->engines.forms ? &options->engines.forms->machine : NULL,
                  .max_segments = options->max_segments,
                  .default_parameters = options->default_parameters,
                  .ppn = subject->ppn,
                  .pinned = tuner->pinned},
        .type = subject->type,
        .blocks = subject->blocks,
        .mapping = subject->mapping,
        .ordered = subject->ordered,
        .unit = subject_unit(subject),
        .evaluator = evaluator,
        .assumed = hazards_assumed(options->assume_commutative, options->assume_uniform_types),
        .guided = !options->exhaustive && !subject->measured,
        .tolerance = options->tolerance,
        .uncertainty = options->uncertainty,
        .seed = options->seed};
    if (options->library)
        search.job = library_job_for_table(options->library, tuner->table);
    return search_spans(tuner, subject, &search, error);
}

/* A library's composites go through its rules again, so those of their inner calls come first. */
static gboolean tune_collective(Tuner *tuner, CollCollective collective, int ppn,
                                gboolean visited[COLL_N_COLLECTIVES], GError **error)
{
    if (visited[collective])
        return TRUE;
    visited[collective] = TRUE;
    for (const CollAlgorithm *const *entry = coll_catalog; *entry && tuner->options->library;
         entry++) {
        for (const CollParam *const *param = (*entry)->params; *param; param++) {
            if ((*entry)->collective == collective && (*param)->kind == COLL_PARAM_ALGORITHM &&
                !tune_collective(tuner, (*param)->inner, ppn, visited, error))
                return FALSE;
        }
    }
    for (guint i = 0; i < tuner->subjects->len; i++) {
        const TuneSubject *subject = &g_array_index(tuner->subjects, TuneSubject, i);
        if (subject->collective == collective && subject->ppn == ppn &&
            !tune_subject(tuner, subject, error))
            return FALSE;
    }
    return TRUE;
}

/* A search never runs what would not fit, so only its time is told. */
static void announce(const Tuner *tuner)
{
    const TuneOptions *options = tuner->options;
    if (!options->engines.deciding)
        return;
    Forecast forecast = forecast_new(options->engines.deciding);
    Engine engine = pool_setup(forecast.pool)->engine;
    double messages = 0;
    for (guint i = 0; i < tuner->subjects->len; i++) {
        const TuneSubject *subject = &g_array_index(tuner->subjects, TuneSubject, i);
        g_autoptr(GArray) spans = subject_spans(options, subject);
        for (guint span = 0; span < spans->len; span++)
            messages +=
                MIN(MESSAGES_PER_WORK *
                        subject_grid_work(subject, g_array_index(spans, RankSpan, span).sample),
                    RUNS_OF_A_GRID * dearest_runs[engine]);
    }
    forecast.seconds = workload_seconds(
        engine, options->budget < 0 ? messages : MIN(messages, (double)options->budget));
    forecast.seconds *= options->has_second_search ? 2 : 1;
    forecast_announce(&forecast);
}

/* By rising ppn, as the steps of a two-level algorithm follow the rules for one rank a node. */
static gboolean tune_subjects(Tuner *tuner, GError **error)
{
    const TuneSubject *all = (const TuneSubject *)tuner->subjects->data;
    g_autoptr(GArray) ppns = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < tuner->subjects->len; i++) {
        list_insert(ppns, all[i].ppn);
        tuner->progress.total += 2 * subject_work(tuner->options, &all[i]);
    }
    announce(tuner);
    for (guint at = 0; at < ppns->len; at++) {
        gboolean visited[COLL_N_COLLECTIVES] = {0};
        for (guint i = 0; i < tuner->subjects->len; i++)
            if (!tune_collective(tuner, all[i].collective, (int)g_array_index(ppns, gint64, at),
                                 visited, error))
                return FALSE;
    }
    return TRUE;
}

static JsonObject *work_to_json(const Work *work)
{
    static const Engine engines[] = {ENGINE_SMPI, ENGINE_LOGGP, ENGINE_FLOW};
    JsonObject *object = json_object_new();
    for (guint i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_autofree char *runs = g_strconcat(engine_names[engines[i]], "_runs", NULL);
        g_autofree char *messages = g_strconcat(engine_names[engines[i]], "_messages", NULL);
        json_object_set_int_member(object, runs, work->runs[engines[i]]);
        json_object_set_int_member(object, messages, work->messages[engines[i]]);
    }
    return object;
}

static void record_list(JsonObject *source, const char *key, JsonArray *list)
{
    if (json_array_get_length(list) > 0)
        json_object_set_array_member(source, key, json_array_ref(list));
}

gboolean tune_run(const TuneOptions *options, const GArray *subjects, Table *table, GError **error)
{
    g_autoptr(GHashTable) pinned = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Tuner tuner = {options, subjects,        table, .subjects_left = subjects->len,
                   pinned,  json_array_new()};
    g_autoptr(JsonArray) failed = tuner.work.failed = json_array_new();
    g_autoptr(JsonArray) on_smpi = tuner.on_smpi = json_array_new();
    g_autoptr(JsonArray) on_partial_nodes = tuner.on_partial_nodes = json_array_new();
    subjects_record_ranges(subjects, table->source);
    json_object_set_double_member(table->source, "tolerance_percent", 100 * options->tolerance);
    json_object_set_double_member(table->source, "uncertainty_percent", 100 * options->uncertainty);
    json_object_set_array_member(table->source, "gains", tuner.gains);
    table->library = options->library ? g_strdup(options->library->name) : NULL;
    table->assume_commutative = options->assume_commutative;
    table->assume_uniform_types = options->assume_uniform_types;
    gboolean tuned = tune_subjects(&tuner, error);
    note_progress_context(NULL);
    json_object_set_object_member(table->source, "work", work_to_json(&tuner.work));
    if (tuner.work.estimated > 0)
        json_object_set_int_member(table->source, "too_dear", tuner.work.estimated);
    record_list(table->source, "failed", failed);
    record_list(table->source, "on_smpi", on_smpi);
    record_list(table->source, "on_partial_nodes", on_partial_nodes);
    table_index_measurements(table);
    if (tuned)
        table_gain_mark_export(table);
    return tuned;
}
