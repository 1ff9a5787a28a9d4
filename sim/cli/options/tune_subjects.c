#include "sim/cli/options/tune_subjects.h"
#include "models/table/agreement.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/json.h"
#include "models/support/lists.h"
#include "sim/decision/library_case.h"
#include "sim/profile/cells.h"
#include "sim/support/note.h"
#include "sim/tools/tune/measured.h"
#include "sim/tools/tune/space.h"

/* Each is sampled, with every candidate. */
enum { MOST_LISTED = 1000 };

static gboolean read_collectives(const TuneScope *scope, gboolean wanted[COLL_N_COLLECTIVES],
                                 GError **error)
{
    for (int i = 0; i < COLL_N_COLLECTIVES; i++)
        wanted[i] = !*scope->collectives && library_case_has_choice(scope->library, i);
    for (char **name = scope->collectives; *name; name++) {
        CollCollective collective = 0;
        if (!case_parse_collective(*name, &collective, error))
            return FALSE;
        wanted[collective] = library_case_has_choice(scope->library, collective);
        if (!wanted[collective])
            note("note: %s is left out: %s has no choice of algorithms for it", *name,
                 scope->library->title);
    }
    return TRUE;
}

/* One type for each element size: the time depends on nothing else. */
static GArray *read_types(const char *list, GError **error)
{
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(CaseType));
    g_auto(GStrv) names = list_split(list ? list : "double");
    unsigned sizes_seen = 0;
    for (char **name = names; *name; name++) {
        CaseType type = 0;
        if (!sweep_options_type(&(SweepOptions){.type = *name}, &type, error))
            return NULL;
        if (!(sizes_seen & case_types[type].size))
            g_array_append_val(types, type);
        sizes_seen |= case_types[type].size;
    }
    if (types->len == 0)
        fail_input(error, "--type is empty");
    return types->len ? g_steal_pointer(&types) : NULL;
}

static GArray *sorted(GArray *values, GError **error)
{
    if (!values ||
        (values->len > MOST_LISTED &&
         !fail_input(error, "tune takes lists of up to %d values; give a range, such as 2..%d",
                     MOST_LISTED, MOST_LISTED)))
        return NULL;
    list_sort_unique(values);
    return g_array_ref(values);
}

static GArray *read_ranks(const SweepOptions *sweep, GError **error)
{
    g_autoptr(GArray) ranks = sweep_options_ranks(sweep, LIST_ENDS, error);
    return sorted(ranks, error);
}

static GArray *read_counts(const SweepOptions *sweep, CaseType type, GError **error)
{
    g_autoptr(GArray) counts = sweep_options_counts(sweep, type, TRUE, error);
    return sorted(counts, error);
}

static gboolean is_built_in_name(const TuneScope *scope, const char *entry)
{
    return !scope->loaded || !g_strv_contains((const char *const *)scope->loaded, entry);
}

static gboolean can_be_asked_for(const Library *library, const CollChoice *choice, GError **error)
{
    char text[COLL_MESSAGE_SIZE];
    coll_choice_format(choice, text);
    return !library || space_library_offers(library, choice) ||
           fail_input(error, "%s cannot be told to run %s; see `collsim list --library %s`",
                      library->title, text, library->name);
}

/* A name has to exist for one of the collectives, not for all. */
static gboolean check_algorithms(const TuneScope *scope, const gboolean *wanted, GError **error)
{
    for (char **entry = scope->algorithms; entry && *entry; entry++) {
        g_autoptr(GError) cause = NULL;
        gboolean known = !is_built_in_name(scope, *entry) || g_ascii_strcasecmp(*entry, "all") == 0;
        for (int i = 0; i < COLL_N_COLLECTIVES && !known; i++) {
            g_autoptr(CollChoice) choice =
                wanted[i] ? case_parse_algorithm(i, *entry, cause ? NULL : &cause) : NULL;
            known = choice && can_be_asked_for(scope->library, choice, cause ? NULL : &cause);
        }
        if (!known && cause) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
    }
    return TRUE;
}

/* The built-ins of --algorithm that the collective has. NULL, for all, if there are none. */
static GStrv narrowed_to(const TuneScope *scope, CollCollective collective)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **entry = scope->algorithms; entry && *entry; entry++) {
        if (g_ascii_strcasecmp(*entry, "all") == 0)
            return NULL;
        g_autoptr(CollChoice) choice = case_parse_algorithm(collective, *entry, NULL);
        if (choice && is_built_in_name(scope, *entry))
            g_strv_builder_add(builder, *entry);
    }
    g_auto(GStrv) only = g_strv_builder_end(builder);
    return *only ? g_steal_pointer(&only) : NULL;
}

gboolean tune_subjects_read_sizes(const TuneScope *scope, const char *ppn, JobSizes *sizes,
                                  GError **error)
{
    /* The whole lists are not needed, and may be longer than a sweep may be. */
    SweepOptions some = {.ranks = scope->sweep.ranks ? "1" : NULL};
    if (!job_sizes_read(sizes, &some, scope->nodes ? "1" : NULL, ppn, error))
        return FALSE;
    g_autoptr(GArray) listed = scope->nodes ? sweep_parse_list("--nodes", scope->nodes, LIST_ENDS,
                                                               1, CASE_MAX_RANKS, error)
                                            : sweep_options_ranks(&scope->sweep, LIST_ENDS, error);
    g_array_unref(sizes->counts);
    sizes->counts = sorted(listed, error);
    list_sort_unique(sizes->ppns);
    return sizes->counts != NULL;
}

/* `nodes` gives each subject its ranks and how they lie. */
static gboolean add_subjects(const TuneScope *scope, CollCollective collective, const GArray *types,
                             const TuneSubject *nodes, GArray *subjects, GError **error)
{
    gboolean sized = coll_collectives[collective].has_data;
    gboolean typed = sized && table_rows_see_type(coll_collectives[collective].name);
    for (guint i = 0; i < (typed ? types->len : 1); i++) {
        TuneSubject subject = *nodes;
        subject.collective = collective;
        subject.blocks = sweep_options_kind_for(&scope->sweep, collective);
        subject.type = g_array_index(types, CaseType, i);
        subject.ranks = g_array_ref(nodes->ranks);
        subject.only = narrowed_to(scope, collective);
        subject.loaded = g_strdupv(scope->loaded);
        subject.counts =
            read_counts(sized ? &scope->sweep : &(SweepOptions){.count = "0"}, subject.type, error);
        if (scope->algorithms && !subject.only && !(scope->loaded && *scope->loaded) &&
            !g_strv_contains((const char *const *)scope->algorithms, "all"))
            note_once("note: --algorithm names none of %s, so all take part",
                      coll_collectives[collective].name);
        g_array_append_val(subjects, subject);
        if (!subject.counts)
            return FALSE;
    }
    return TRUE;
}

/* A hostfile's hosts may differ in their slots. */
static gboolean are_whole_nodes(const JobSizes *sizes, const GArray *ranks, int ppn)
{
    for (guint i = 0; i < ranks->len; i++)
        if (g_array_index(ranks, gint64, i) != g_array_index(sizes->counts, gint64, i) * ppn)
            return FALSE;
    return sizes->counts_nodes;
}

GArray *tune_subjects_to_simulate(const TuneScope *scope, const JobSizes *sizes, const Pool *pool,
                                  Placement placement, GError **error)
{
    gboolean wanted[COLL_N_COLLECTIVES];
    if (!read_collectives(scope, wanted, error) || !check_algorithms(scope, wanted, error))
        return NULL;
    g_autoptr(GArray) types = read_types(scope->sweep.type, error);
    g_autoptr(GArray) subjects = subjects_new();
    for (guint at = 0; at < sizes->ppns->len; at++) {
        TuneSubject nodes = {.mapping = {(int)g_array_index(sizes->ppns, gint64, at), placement}};
        g_autoptr(GArray) ranks =
            types ? job_sizes_ranks(sizes, pool_setup(pool), nodes.mapping, error) : NULL;
        if (!ranks || !pool_check_ranks(pool, (int)g_array_index(ranks, gint64, ranks->len - 1),
                                        nodes.mapping, error))
            return NULL;
        nodes.ranks = ranks;
        nodes.ppn = setup_ranks_per_node(pool_setup(pool), nodes.mapping);
        nodes.whole_nodes = are_whole_nodes(sizes, ranks, nodes.ppn);
        for (int i = 0; i < COLL_N_COLLECTIVES; i++)
            if (wanted[i] && !add_subjects(scope, i, types, &nodes, subjects, error))
                return NULL;
    }
    if (subjects->len == 0)
        fail_input(error, "there is nothing left to tune");
    return subjects->len ? g_steal_pointer(&subjects) : NULL;
}

static OrderedCalls ordered_calls(const ProfileCell *cells, guint n_cells, const GArray *counts)
{
    const gint64 *sampled = (const gint64 *)counts->data;
    OrderedCalls ordered = {.are_all = TRUE, .least_count = G_MAXINT64};
    for (const ProfileCell *cell = cells; cell < cells + n_cells; cell++) {
        if (cell->call.op != CASE_OP_NONCOMMUTATIVE) {
            ordered.are_all = FALSE;
            continue;
        }
        guint above = 0;
        while (above + 1 < counts->len && sampled[above] < cell->call.count)
            above++;
        guint below = above > 0 && sampled[above] > cell->call.count ? above - 1 : above;
        ordered.are_some = TRUE;
        ordered.least_count = MIN(ordered.least_count, sampled[below]);
        ordered.most_count = MAX(ordered.most_count, sampled[above]);
    }
    return ordered;
}

/* Each rank count of a subject is sampled at all its sizes, so those are merged once more. */
static TuneSubject subject_of_cells(const TuneScope *scope, const ProfileCell *cells, guint n_cells)
{
    const Case *call = &cells->call;
    TuneSubject subject = {.collective = call->collective,
                           .type = call->type,
                           .ranks = g_array_new(FALSE, FALSE, sizeof(gint64)),
                           .counts = g_array_new(FALSE, FALSE, sizeof(gint64)),
                           .only = narrowed_to(scope, call->collective),
                           .loaded = g_strdupv(scope->loaded),
                           .mapping = call->mapping,
                           .ppn = call->mapping.ppn,
                           .only_listed = TRUE};
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(ProfileCell));
    for (guint i = 0; i < n_cells; i++) {
        ProfileCell cell = cells[i];
        list_insert(subject.ranks, cell.call.ranks);
        cell.call.ranks = call->ranks;
        cell.call.op = call->op;
        g_array_append_val(sizes, cell);
    }
    profile_cells_merge(sizes);
    for (guint i = 0; i < sizes->len; i++)
        list_insert(subject.counts, g_array_index(sizes, ProfileCell, i).call.count);
    subject.ordered = ordered_calls(cells, n_cells, subject.counts);
    return subject;
}

GArray *tune_subjects_of_profile(const TuneScope *scope, const GArray *cells, const Pool *pool,
                                 GError **error)
{
    const ProfileCell *all = (const ProfileCell *)cells->data;
    gboolean wanted[COLL_N_COLLECTIVES] = {0};
    for (guint i = 0; i < cells->len; i++) {
        if (!pool_check_ranks(pool, all[i].call.ranks, all[i].call.mapping, error))
            return NULL;
        wanted[all[i].call.collective] = TRUE;
    }
    if (!check_algorithms(scope, wanted, error))
        return NULL;
    g_autoptr(GArray) subjects = subjects_new();
    for (guint first = 0, end = 0; first < cells->len; first = end) {
        const Case *call = &all[first].call;
        while (end < cells->len && all[end].call.collective == call->collective &&
               all[end].call.mapping.ppn == call->mapping.ppn)
            end++;
        if (library_case_has_choice(scope->library, call->collective)) {
            TuneSubject subject = subject_of_cells(scope, all + first, end - first);
            g_array_append_val(subjects, subject);
        } else {
            note_once("note: %s is left out: %s has no choice of algorithms for it",
                      coll_collectives[call->collective].name, scope->library->title);
        }
    }
    if (subjects->len == 0)
        fail_input(error, "there is nothing left to tune");
    return subjects->len ? g_steal_pointer(&subjects) : NULL;
}

static gboolean is_named(const TuneScope *scope, const Case *call)
{
    g_auto(GStrv) only = narrowed_to(scope, call->collective);
    for (char **entry = only; entry && *entry; entry++) {
        size_t length = strlen(*entry);
        if (g_ascii_strncasecmp(call->algorithm, *entry, length) == 0 &&
            (call->algorithm[length] == ':' || !call->algorithm[length]))
            return TRUE;
    }
    return !only;
}

/* Also fills in what the row does not say. */
static gboolean has_nodes_of(const TuneScope *scope, Measurement *measured)
{
    int ranks = measured->call.ranks;
    if (scope->ppn && (!measured->ppn || MIN(measured->ppn, scope->ppn) >= ranks))
        measured->ppn = scope->ppn;
    measured->placement = measured->placement ? measured->placement : scope->placement;
    return (!scope->ppn || measured->ppn == scope->ppn) &&
           (!scope->placement || measured->ppn <= 1 || measured->ppn >= ranks ||
            g_str_equal(measured->placement, scope->placement));
}

/* Drops what lies outside the scope, and what a rule could not name. */
static gboolean narrow(const TuneScope *scope, const gboolean *wanted, GArray **measurements,
                       GError **error)
{
    const SweepOptions *sweep = &scope->sweep;
    g_autoptr(GArray) ranks = NULL;
    g_autoptr(GArray) sizes = NULL;
    if ((sweep->ranks && !(ranks = read_ranks(sweep, error))) ||
        ((sweep->size || sweep->count) && !(sizes = read_counts(sweep, CASE_TYPE_CHAR, error))))
        return FALSE;
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Measurement));
    gboolean default_ignored = FALSE;
    for (guint i = 0; i < (*measurements)->len; i++) {
        Measurement *measured = &g_array_index(*measurements, Measurement, i);
        const Case *call = &measured->call;
        gboolean is_default = strcmp(call->algorithm, TABLE_LIBRARY_DEFAULT) == 0;
        default_ignored |= is_default && !scope->library;
        if (wanted[call->collective] && list_spans(ranks, call->ranks) &&
            has_nodes_of(scope, measured) &&
            (!coll_collectives[call->collective].has_data ||
             list_spans(sizes, sweep->count ? call->count : case_bytes(call))) &&
            (is_default ? scope->library != NULL : is_named(scope, call)))
            g_array_append_val(kept, *measured);
    }
    if (default_ignored)
        note("note: the times of \"default\" are ignored; --library says whose default it is");
    g_array_unref(*measurements);
    *measurements = kept;
    return kept->len > 0 || fail_input(error, "no measurement lies within what was asked for");
}

/* What selects one value also describes the files that name none. */
static RunFacts facts_of(const TuneScope *scope)
{
    RunFacts facts = {.ppn = scope->ppn, .placement = scope->placement};
    run_facts_set(&facts, "ranks", scope->sweep.ranks, NULL);
    if (scope->library)
        facts.algorithm = g_intern_string(TABLE_LIBRARY_DEFAULT);
    else if (scope->algorithms && g_strv_length(scope->algorithms) == 1)
        run_facts_set(&facts, "algorithm", scope->algorithms[0], NULL);
    return facts;
}

GArray *tune_subjects_measured(const TuneScope *scope, char *const *paths, JsonObject *source,
                               GError **error)
{
    gboolean wanted[COLL_N_COLLECTIVES];
    CaseType type = 0;
    if (!read_collectives(scope, wanted, error) || !check_algorithms(scope, wanted, error) ||
        !sweep_options_type(&scope->sweep, &type, error))
        return NULL;
    MeasurementOptions reading = {scope->selections, facts_of(scope), .needs_calls = TRUE};
    g_autoptr(GArray) measurements = measured_read(paths, &reading, type, error);
    if (!measurements || !narrow(scope, wanted, &measurements, error) ||
        !measured_check_alike(measurements, scope->library, error) ||
        !measured_record_nodes(measurements, source, error))
        return NULL;
    GArray *subjects = subjects_new();
    measured_group(measurements, subjects);
    JsonObject *settings = json_need_object(source, "settings", NULL);
    for (guint i = 0; i < subjects->len; i++) {
        TuneSubject *subject = &g_array_index(subjects, TuneSubject, i);
        wanted[subject->collective] = FALSE;
        subject->ppn = subject->mapping.ppn =
            settings ? (int)json_object_get_int_member(settings, "ppn") : 0;
    }
    for (int i = 0; i < COLL_N_COLLECTIVES && *scope->collectives; i++) {
        if (wanted[i])
            note("note: %s is left out: there are no measurements of it", coll_collectives[i].name);
    }
    return subjects;
}
