#include "sim/tools/tune/tune.h"

#include <math.h>

#include "models/support/lists.h"
#include "sim/support/note.h"
#include "sim/tools/tune/effort.h"
#include "sim/tools/tune/gains.h"
#include "sim/tools/tune/pin.h"
#include "sim/tools/tune/refine.h"
#include "sim/tools/tune/rows.h"

/* Without a budget, the most messages of one simulation: half a minute of SMPI, or a small part of
 * a second of LogGP, which is asked far more often. */
static const double dearest_runs[N_STAGES] = {[STAGE_LOGGP] = 1e5, [STAGE_SMPI] = 1.5e6};

typedef struct {
    const TuneOptions *options;
    Table *table;
    Work work;
    guint subjects_left;
    GHashTable *pinned;
    JsonArray *gains;
} Tuner;

static void subject_clear(gpointer data)
{
    TuneSubject *subject = data;
    g_clear_pointer(&subject->ranks, g_array_unref);
    g_clear_pointer(&subject->counts, g_array_unref);
    g_clear_pointer(&subject->measured, g_array_unref);
    g_strfreev(subject->only);
    g_strfreev(subject->loaded);
}

GArray *subjects_new(void)
{
    GArray *subjects = g_array_new(FALSE, TRUE, sizeof(TuneSubject));
    g_array_set_clear_func(subjects, subject_clear);
    return subjects;
}

/* The listed counts and the powers of two between them. */
static GArray *coarse_grid(GArray *listed)
{
    GArray *coarse = g_array_copy(listed);
    for (gint64 power = 1; power < g_array_index(listed, gint64, listed->len - 1); power *= 2) {
        if (power > g_array_index(listed, gint64, 0))
            list_insert(coarse, power);
    }
    return coarse;
}

/* Each subject gets an equal share of what the earlier ones left. */
static Limits next_limits(const Tuner *tuner)
{
    const TuneOptions *options = tuner->options;
    Stage deciding = engines_deciding_stage(&options->engines);
    if (options->budget < 0)
        return (Limits){INFINITY, options->exhaustive ? INFINITY : dearest_runs[deciding]};
    double share =
        (double)(options->budget - tuner->work.messages[deciding]) / tuner->subjects_left;
    return (Limits){share, share};
}

/* Calls outside the tuned ranks go to the row at that end. If its rules might not run there, a row
 * without such restrictions is added, from the same timings. */
static gboolean add_end_row(Table *table, const Group *end, int min_ranks, int max_ranks,
                            GError **error)
{
    if (min_ranks > max_ranks || rows_can_serve(end, min_ranks, max_ranks))
        return TRUE;
    g_autoptr(TimingGrid) grid = grid_new(
        end->grid->search, (RankSpan){min_ranks, max_ranks, end->grid->span.sample}, end->grid);
    if (!refine_grid(grid, error))
        return FALSE;
    rows_add(table, &(Group){grid, min_ranks, max_ranks});
    return TRUE;
}

static gboolean write_rows(Table *table, const GPtrArray *grids, GError **error)
{
    g_autoptr(GArray) groups = merge_grids(grids, error);
    if (!groups)
        return FALSE;
    const Group *first = &g_array_index(groups, Group, 0), *last = first + groups->len - 1;
    if (!add_end_row(table, first, 1, first->min_ranks - 1, error))
        return FALSE;
    for (const Group *group = first; group <= last; group++)
        rows_add(table, group);
    if (!add_end_row(table, last, last->max_ranks + 1, CASE_MAX_RANKS, error))
        return FALSE;
    for (guint i = 0; i < grids->len; i++) {
        const TimingGrid *grid = grids->pdata[i];
        if (span_holds_sample(&grid->span))
            rows_add_timings(table, grid);
    }
    return TRUE;
}

static gboolean search_spans(Tuner *tuner, Search *search, const GArray *spans, GError **error)
{
    if (!pin_job_parameters(search, spans, error))
        return FALSE;
    g_autoptr(GPtrArray) grids = g_ptr_array_new_with_free_func((GDestroyNotify)grid_free);
    for (guint i = 0; i < spans->len; i++) {
        g_autofree char *context = g_strdup_printf(
            "%s on %d ranks (%u of %u)", coll_collectives[search->space.collective].name,
            g_array_index(spans, RankSpan, i).sample, i + 1, spans->len);
        note_progress_context(context);
        TimingGrid *grid =
            grid_new(search, g_array_index(spans, RankSpan, i), i > 0 ? grids->pdata[i - 1] : NULL);
        g_ptr_array_add(grids, grid);
        if (!refine_grid(grid, error))
            return FALSE;
    }
    if (search->space.library)
        json_array_add_object_element(tuner->gains, gains_of(grids));
    return write_rows(tuner->table, grids, error);
}

static gboolean one_rank_a_node(const Engines *engines)
{
    return engines->loggp && engines->mapping.ppn == 1 && !pool_setup(engines->loggp)->hosts;
}

static gboolean tune_subject(Tuner *tuner, const TuneSubject *subject, GError **error)
{
    const TuneOptions *options = tuner->options;
    g_autoptr(Evaluator) evaluator =
        evaluator_new(&options->engines, next_limits(tuner), &tuner->work);
    tuner->subjects_left--;
    for (guint i = 0; subject->measured && i < subject->measured->len; i++) {
        const Measurement *measured = &g_array_index(subject->measured, Measurement, i);
        evaluator_record(evaluator, &measured->call, measured->time_us, measured->engine);
    }
    g_autoptr(GArray) coarse =
        subject->measured ? g_array_ref(subject->counts) : coarse_grid(subject->counts);
    Search search = {
        .space = {.collective = subject->collective,
                  .element_bytes = case_types[subject->type].size,
                  .counts = coarse,
                  .library = options->library,
                  .only = subject->only,
                  .loaded = subject->loaded,
                  .machine = options->engines.machine,
                  .max_segments = options->max_segments,
                  .one_rank_a_node = one_rank_a_node(&options->engines),
                  .pinned = tuner->pinned},
        .type = subject->type,
        .evaluator = evaluator,
        .assumed = hazards_assumed(options->assume_commutative, options->assume_uniform_types),
        .guided = !options->exhaustive && !subject->measured,
        .tolerance = options->tolerance};
    if (options->library)
        search.job = library_job_for_table(options->library, tuner->table);
    g_autoptr(GArray) spans = subject->measured ? spans_around(subject->ranks)
                                                : spans_plan(&search.space, subject->ranks);
    if (options->engines.smpi && options->budget < 0)
        effort_warn(&search, spans, options->engines.smpi);
    return search_spans(tuner, &search, spans, error);
}

/* A library's composites go through its rules again, so those of their inner calls come first. */
static gboolean tune_collective(Tuner *tuner, const GArray *subjects, CollCollective collective,
                                gboolean visited[COLL_N_COLLECTIVES], GError **error)
{
    if (visited[collective])
        return TRUE;
    visited[collective] = TRUE;
    for (const CollAlgorithm *const *entry = coll_catalog; *entry && tuner->options->library;
         entry++) {
        for (const CollParam *const *param = (*entry)->params; *param; param++) {
            if ((*entry)->collective == collective && (*param)->kind == COLL_PARAM_ALGORITHM &&
                !tune_collective(tuner, subjects, (*param)->inner, visited, error))
                return FALSE;
        }
    }
    for (guint i = 0; i < subjects->len; i++) {
        const TuneSubject *subject = &g_array_index(subjects, TuneSubject, i);
        if (subject->collective == collective && !tune_subject(tuner, subject, error))
            return FALSE;
    }
    return TRUE;
}

static JsonObject *work_to_json(const Work *work, gboolean on_flow)
{
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, on_flow ? "flow_runs" : "smpi_runs", work->runs[STAGE_SMPI]);
    json_object_set_int_member(object, on_flow ? "flow_messages" : "smpi_messages",
                               work->messages[STAGE_SMPI]);
    json_object_set_int_member(object, "loggp_runs", work->runs[STAGE_LOGGP]);
    json_object_set_int_member(object, "loggp_messages", work->messages[STAGE_LOGGP]);
    return object;
}

static void record_ranges(const GArray *subjects, JsonObject *source)
{
    gint64 ranks[] = {G_MAXINT64, 0}, bytes[] = {G_MAXINT64, 0};
    for (guint i = 0; i < subjects->len; i++) {
        const TuneSubject *subject = &g_array_index(subjects, TuneSubject, i);
        const gint64 *listed = (gint64 *)subject->ranks->data,
                     *counts = (gint64 *)subject->counts->data;
        ranks[0] = MIN(ranks[0], listed[0]);
        ranks[1] = MAX(ranks[1], listed[subject->ranks->len - 1]);
        if (!coll_collectives[subject->collective].has_data)
            continue;
        bytes[0] = MIN(bytes[0], counts[0] * case_types[subject->type].size);
        bytes[1] = MAX(bytes[1], counts[subject->counts->len - 1] * case_types[subject->type].size);
    }
    json_object_set_int_member(source, "min_ranks", ranks[0]);
    json_object_set_int_member(source, "max_ranks", ranks[1]);
    json_object_set_int_member(source, "min_bytes", MIN(bytes[0], bytes[1]));
    json_object_set_int_member(source, "max_bytes", bytes[1]);
}

gboolean tune_run(const TuneOptions *options, const GArray *subjects, Table *table, GError **error)
{
    g_autoptr(GHashTable) pinned = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Tuner tuner = {options, table, .subjects_left = subjects->len, pinned, json_array_new()};
    g_autoptr(JsonArray) failed = tuner.work.failed = json_array_new();
    record_ranges(subjects, table->source);
    json_object_set_double_member(table->source, "tolerance_percent", 100 * options->tolerance);
    json_object_set_array_member(table->source, "gains", tuner.gains);
    table->library = options->library ? g_strdup(options->library->name) : NULL;
    table->assume_commutative = options->assume_commutative;
    table->assume_uniform_types = options->assume_uniform_types;
    gboolean visited[COLL_N_COLLECTIVES] = {0};
    for (guint i = 0; i < subjects->len; i++) {
        if (!tune_collective(&tuner, subjects, g_array_index(subjects, TuneSubject, i).collective,
                             visited, error))
            return FALSE;
    }
    note_progress_context(NULL);
    json_object_set_object_member(table->source, "work",
                                  work_to_json(&tuner.work, engines_use_flow(&options->engines)));
    if (json_array_get_length(failed) > 0)
        json_object_set_array_member(table->source, "failed", json_array_ref(failed));
    table_index_measurements(table);
    return TRUE;
}
