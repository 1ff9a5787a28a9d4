/* The tuner's race finds the best of each cell: once among what the library's file can safely ask
 * for, and once in the whole catalogue. */
#include "sim/tools/audit/savings.h"

#include "models/library/export/exported_rules.h"
#include "models/support/json.h"
#include "sim/decision/library_case.h"
#include "sim/decision/lookup.h"
#include "sim/support/note.h"
#include "sim/tools/tune/pin.h"
#include "sim/tools/tune/race.h"

static const Limits limits = {.budget = INFINITY, .dearest_run = USUAL_DEAREST_RUN};

/* Cells that differ in their size alone. */
typedef struct {
    const Audit *audit;
    const CollMachine *machine;
    GHashTable *pinned;
    Evaluator *evaluator;
    Saving *savings;
    GArray *counts;
    const ExportedRules *exported; /* of the given table; or NULL */
} Group;

static Search search_of(const Group *group, const Library *library)
{
    const Case *call = &group->savings->cell.call;
    return (Search){.space = {.collective = call->collective,
                              .element_bytes = case_types[call->type].size,
                              .counts = group->counts,
                              .library = library,
                              .machine = group->machine,
                              .max_segments = SPACE_DEFAULT_MAX_SEGMENTS,
                              .ppn = call->mapping.ppn,
                              .pinned = library ? group->pinned : NULL},
                    .type = call->type,
                    .mapping = call->mapping,
                    .ordered.are_all = call->op == CASE_OP_NONCOMMUTATIVE,
                    .unit = 1,
                    .evaluator = group->evaluator,
                    .job = {library},
                    .assumed = group->audit->assumed,
                    .guided = !group->audit->exhaustive,
                    /* As in a tuned table, the radix that the library's default uses must stay. */
                    .uncertainty = 1};
}

static RankSpan span_of(const Group *group)
{
    int ranks = group->savings->cell.call.ranks;
    return (RankSpan){ranks, ranks, ranks};
}

/* Where one rule must serve all sizes: the candidate with the least time over all the calls. */
static int best_for_all_sizes(const Group *group, const TimingGrid *grid)
{
    int best = -1;
    double least = INFINITY;
    for (int candidate = 0; candidate < (int)grid->search->candidates->len; candidate++) {
        double total = 0;
        for (int at = 0; at < (int)grid->points->len; at++) {
            const Point *point = grid_point(grid, at);
            const TuneTrial *trial = point->cells[candidate].trial;
            total += trial_has_time(trial) && grid_permits(grid, point, candidate, 0)
                         ? trial->time_us * group->savings[at].cell.calls
                         : INFINITY;
        }
        if (total < least) {
            least = total;
            best = candidate;
        }
    }
    return best;
}

static gboolean choose_rules(const Group *group, GError **error)
{
    Search search = search_of(group, group->audit->job.library);
    RankSpan span = span_of(group);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(RankSpan));
    g_array_append_val(spans, span);
    gboolean sees_size = space_sees_size(&search.space);
    search.guided &= sees_size;
    if (!pin_job_parameters(&search, spans, error))
        return FALSE;
    g_autoptr(GPtrArray) candidates = search.candidates =
        space_candidates(&search.space, span.sample);
    g_autoptr(TimingGrid) grid = grid_new(&search, span, GRID_TUNED);
    if (!race_run(grid, error))
        return FALSE;
    int for_all = sees_size ? -1 : best_for_all_sizes(group, grid);
    for (int at = 0; at < (int)grid->points->len; at++) {
        int best = sees_size ? grid_point(grid, at)->winner : for_all;
        if (best >= 0)
            group->savings[at].algorithm[WAY_RULES] = library_case_resolve(
                &search.job, &group->savings[at].cell.call, search_candidate(&search, best)->text);
    }
    return TRUE;
}

static gboolean choose_preload(const Group *group, GError **error)
{
    Search search = search_of(group, NULL);
    RankSpan span = span_of(group);
    g_autoptr(GPtrArray) candidates = search.candidates =
        space_candidates(&search.space, span.sample);
    g_autoptr(TimingGrid) grid = grid_new(&search, span, GRID_TUNED);
    if (!race_run(grid, error))
        return FALSE;
    for (int at = 0; at < (int)grid->points->len; at++)
        if (grid_point(grid, at)->winner >= 0)
            group->savings[at].algorithm[WAY_PRELOAD] =
                search_candidate(&search, grid_point(grid, at)->winner)->text;
    return TRUE;
}

static gboolean is_within(const Table *table, const char *min_key, const char *max_key,
                          gint64 value)
{
    gint64 min = 0, max = G_MAXINT64;
    json_need_int(table->source, min_key, 0, G_MAXINT64, &min, NULL);
    json_need_int(table->source, max_key, 0, G_MAXINT64, &max, NULL);
    return min <= value && value <= max;
}

/* The preload hands on other rank counts, sizes and ppn than were tuned. */
static gboolean is_served(const Table *table, const TableRow *row, const ProfileCell *cell)
{
    const Case *call = &cell->call;
    return row->min_ranks <= call->ranks && call->ranks <= row->max_ranks &&
           is_within(table, "min_ranks", "max_ranks", call->ranks) &&
           !table_nodes_differ(table, row, call->ranks, call->mapping.ppn,
                               placement_names[call->mapping.placement]) &&
           (!coll_collectives[call->collective].has_data ||
            is_within(table, "min_bytes", "max_bytes",
                      CLAMP(case_bytes(call), cell->min_bytes, cell->max_bytes)));
}

/* NULL where the library keeps the call. */
static const char *choice_of_preload(const Table *table, const ProfileCell *cell)
{
    Lookup found;
    if (!table || !lookup_choose(table, NULL, &cell->call, &found, NULL) || found.loaded ||
        !is_served(table, found.row, cell) || g_strcmp0(found.runs, TABLE_LIBRARY_DEFAULT) == 0)
        return NULL;
    return found.runs;
}

static const char *choice_of_export(const Group *group, const Table *table, const Case *call)
{
    LibraryJob job = library_job_for_table(group->audit->job.library, table);
    return library_case_resolve(
        &job, call,
        exported_rules_find(group->exported, coll_collectives[call->collective].name, call->ranks,
                            call->mapping.ppn, case_bytes(call)));
}

/* NULL if the way has no algorithm that can run the call. */
static TuneTrial *enter(const Group *group, const Saving *saving, Way way)
{
    Case call = saving->cell.call;
    call.algorithm = saving->algorithm[way];
    CollShape shape = case_shape(&call);
    g_autoptr(CollChoice) choice =
        call.algorithm ? case_parse_algorithm(call.collective, call.algorithm, NULL) : NULL;
    if (!choice || coll_choice_unmet(choice, &shape))
        return NULL;
    TuneTrial *trial = evaluator_trial(group->evaluator, &call, choice);
    if (evaluator_affords(group->evaluator, trial, 1, TRUE))
        evaluator_queue(group->evaluator, trial, 0);
    else if (!trial->settled)
        evaluator_estimate(group->evaluator, trial, MAX(trial->formula_us, trial->least_us));
    return trial;
}

static void take_over(Saving *saving, Way way, Way from)
{
    saving->algorithm[way] = saving->algorithm[from];
    saving->time_us[way] = saving->time_us[from];
}

static void settle(const Group *group, Saving *saving)
{
    if (!enter(group, saving, WAY_TODAY)) {
        saving->note = "the library fails this call, or runs an algorithm that collsim lacks";
        return;
    }
    for (Way way = 0; way < N_WAYS; way++) {
        const TuneTrial *trial = enter(group, saving, way);
        if (!trial) {
            take_over(saving, way, WAY_TODAY);
            continue;
        }
        if (!trial_has_time(trial)) {
            saving->failed = trial->failure != NULL;
            saving->note = trial->failure ? trial->failure : "the algorithm declines this call";
            return;
        }
        saving->time_us[way] = trial->time_us;
        saving->estimated |= !trial->confirmed;
    }
    const char *collective = coll_collectives[saving->cell.call.collective].name;
    if (saving->time_us[WAY_RULES] >= saving->time_us[WAY_TODAY] &&
        library_rules_see_size(group->audit->job.library, collective))
        take_over(saving, WAY_RULES, WAY_TODAY);
    /* The preload has the library's algorithms too, and may hand a call on. */
    for (Way way = WAY_PRELOAD; way-- > WAY_TODAY;)
        if (saving->time_us[WAY_PRELOAD] >= saving->time_us[way])
            take_over(saving, WAY_PRELOAD, way);
}

static gboolean find_group(const Group *group, const Table *table, GError **error)
{
    gboolean is_known = FALSE;
    for (guint at = 0; at < group->counts->len; at++) {
        Saving *saving = &group->savings[at];
        saving->algorithm[WAY_TODAY] =
            library_case_resolve(&group->audit->job, &saving->cell.call, NULL);
        saving->algorithm[WAY_TABLE] = group->exported
                                           ? choice_of_export(group, table, &saving->cell.call)
                                           : choice_of_preload(table, &saving->cell);
        is_known |= saving->algorithm[WAY_TODAY] != NULL;
    }
    if (is_known && (!choose_rules(group, error) || !choose_preload(group, error)))
        return FALSE;
    for (guint at = 0; at < group->counts->len; at++)
        for (Way way = 0; way < N_WAYS && group->savings[at].algorithm[WAY_TODAY]; way++)
            enter(group, &group->savings[at], way);
    if (!evaluator_run(group->evaluator, error))
        return FALSE;
    for (guint at = 0; at < group->counts->len; at++)
        settle(group, &group->savings[at]);
    return TRUE;
}

GArray *savings_find(const Audit *audit, const ClosedForms *forms, const Table *table,
                     const GArray *cells, GError **error)
{
    g_autoptr(GArray) savings = g_array_new(FALSE, TRUE, sizeof(Saving));
    for (guint i = 0; i < cells->len; i++) {
        Saving saving = {.cell = g_array_index(cells, ProfileCell, i)};
        const Case *call = &saving.cell.call;
        if (!pool_check_ranks(audit->deciding, call->ranks, call->mapping, error))
            return NULL;
        g_array_append_val(savings, saving);
    }
    g_autoptr(GHashTable) pinned = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(JsonArray) failed = json_array_new();
    g_autoptr(ExportedRules) exported = table ? exported_rules_new(table) : NULL;
    Work work = {.failed = failed};
    gboolean found = TRUE;
    for (guint first = 0, end; found && first < cells->len; first = end) {
        end = profile_cells_group_end(cells, first);
        g_autoptr(Evaluator) evaluator = evaluator_new(audit->deciding, forms, limits, &work);
        g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(gint64));
        for (guint i = first; i < end; i++)
            g_array_append_val(counts, g_array_index(cells, ProfileCell, i).call.count);
        Group group = {
            audit,  &forms->machine, pinned, evaluator, &g_array_index(savings, Saving, first),
            counts, exported};
        const Case *call = &group.savings->cell.call;
        g_autofree char *step = g_strdup_printf("%s on %d ranks, cell %u of %u",
                                                coll_collectives[call->collective].name,
                                                call->ranks, first + 1, cells->len);
        note_progress_context(step);
        found = find_group(&group, table, error);
        note_progress_context(NULL);
    }
    return found ? g_steal_pointer(&savings) : NULL;
}
