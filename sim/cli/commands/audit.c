#include "models/support/error.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/common/sweep_options.h"
#include "sim/cli/options/audit_view.h"
#include "sim/cli/options/closed_forms.h"
#include "sim/cli/options/job_sizes.h"
#include "sim/cli/options/library_option.h"
#include "sim/cli/options/machine_options.h"
#include "sim/cli/options/profile_option.h"
#include "sim/cli/options/rules_option.h"
#include "sim/cli/options/savings_view.h"
#include "sim/decision/library_case.h"
#include "sim/decision/lookup.h"
#include "sim/support/note.h"
#include "sim/tools/audit/report.h"

enum { DEFAULT_TOP = 20 };

typedef struct {
    char *library, *nodes, *top, *profile, *table_path;
    gboolean assume_commutative, assume_uniform_types;
    RulesOption rules;
    SweepOptions sweep;
    MachineOptions machine;

    Table *table;
    JobSizes sizes;
    Audit audit;
    GArray *collectives, *counts, *cells;
    CaseType type;
    int shown;
} AuditOptions;

static void request_clear(AuditOptions *request)
{
    rules_option_clear(&request->rules);
    g_clear_pointer(&request->table, table_free);
    job_sizes_clear(&request->sizes);
    g_clear_pointer(&request->audit.deciding, pool_free);
    g_clear_pointer(&request->audit.steering, pool_free);
    GArray *arrays[] = {request->collectives, request->counts, request->cells};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(&arrays[i], g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AuditOptions, request_clear)

static void add_options(AuditOptions *request, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"library", 0, 0, G_OPTION_ARG_FILENAME, &request->library, LIBRARY_OPTION_HELP, "LIBRARY"},
        {"rules", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->rules.paths,
         "A tuning file to judge; may repeat, for han or MPICH's device", "FILE"},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &request->profile,
         "An application's calls, to list by what tuning would save", "CSV"},
        {"table", 0, 0, G_OPTION_ARG_FILENAME, &request->table_path,
         "With --profile: also what this table would save", "TABLE.json"},
        {"nodes", 0, 0, G_OPTION_ARG_FILENAME, &request->nodes,
         "Counts of whole nodes, in place of --ranks", "LIST"},
        {"assume-commutative", 0, 0, G_OPTION_ARG_NONE, &request->assume_commutative,
         "Also compare with algorithms that are wrong for non-commutative operations", NULL},
        {"assume-uniform-types", 0, 0, G_OPTION_ARG_NONE, &request->assume_uniform_types,
         "Also compare with algorithms that fail when ranks pass different datatypes", NULL},
        {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &request->audit.exhaustive,
         "Time every variant, not only those that LogGP finds promising", NULL},
        {"top", 0, 0, G_OPTION_ARG_FILENAME, &request->top,
         "How many losses and cliffs the table shows (20)", "N"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
    sweep_options_add(&request->sweep, context);
    sweep_options_add_kind(&request->sweep, context);
    request->machine.sweeps_ppn = request->machine.searches = TRUE;
    machine_options_add_timed(&request->machine, context);
    output_add_option(context);
}

static gboolean choose_collectives(AuditOptions *request, char **names, GError **error)
{
    const Library *library = request->audit.job.library;
    gboolean named[COLL_N_COLLECTIVES] = {0};
    for (char **name = names; *name; name++) {
        CollCollective collective = 0;
        if (!case_parse_collective(*name, &collective, error))
            return FALSE;
        if (!library_case_has_choice(library, collective))
            return fail_input(error, "%s offers no choice for %s", library->title, *name);
        named[collective] = TRUE;
    }
    request->collectives = g_array_new(FALSE, FALSE, sizeof(CollCollective));
    for (CollCollective each = 0; each < COLL_N_COLLECTIVES; each++) {
        if (*names ? named[each] : library_case_has_choice(library, each))
            g_array_append_val(request->collectives, each);
    }
    return TRUE;
}

static gboolean only_checks(const AuditOptions *request)
{
    return request->rules.paths && !request->profile && !request->sweep.ranks && !request->nodes &&
           !request->machine.platform && !request->machine.model;
}

static gboolean read_sweep(AuditOptions *request, GError **error)
{
    if (!sweep_options_type(&request->sweep, &request->type, error))
        return FALSE;
    JobSizes *sizes = &request->sizes;
    if (!job_sizes_read(sizes, &request->sweep, request->nodes, request->machine.ppn, error))
        return FALSE;
    list_sort_unique(sizes->counts);
    list_sort_unique(sizes->ppns);
    if (!job_sizes_fit_machine(sizes, &request->machine, error))
        return FALSE;
    if (request->collectives->len == 1 &&
        !coll_collectives[g_array_index(request->collectives, CollCollective, 0)].has_data)
        return TRUE;
    request->counts = sweep_options_counts(&request->sweep, request->type, FALSE, error);
    if (!request->counts)
        return FALSE;
    list_sort_unique(request->counts);
    return sweep_check_size((gint64)sizes->counts->len * sizes->ppns->len * request->counts->len,
                            error);
}

static gboolean start_pools(AuditOptions *request, GError **error)
{
    Engine engine = ENGINE_SMPI;
    Audit *audit = &request->audit;
    if (!machine_options_timed_engine(&request->machine, &engine, error) ||
        !(audit->deciding = machine_options_start(&request->machine, engine, error)))
        return FALSE;
    if (engine == ENGINE_LOGGP || audit->exhaustive)
        return TRUE;
    g_autoptr(GError) no_model = NULL;
    audit->steering = machine_options_start(&request->machine, ENGINE_LOGGP, &no_model);
    if (no_model)
        note("timing every variant, since no model can pick among them: %s", no_model->message);
    return TRUE;
}

/* From the most ranks down, so that too few hosts show at once. */
static gboolean audit_at(AuditOptions *request, CollCollective collective, Mapping mapping,
                         GError **error)
{
    g_autoptr(GArray) listed =
        job_sizes_ranks(&request->sizes, pool_setup(request->audit.deciding), mapping, error);
    if (!listed)
        return FALSE;
    g_autoptr(GArray) no_data = g_array_new(FALSE, TRUE, sizeof(gint64));
    g_array_set_size(no_data, 1);
    const GArray *counts = !coll_collectives[collective].has_data ? no_data : request->counts;
    guint first = request->cells->len;
    for (guint i = listed->len; i-- > 0;) {
        int ranks = (int)g_array_index(listed, gint64, i);
        int from_ranks = i ? (int)g_array_index(listed, gint64, i - 1) : ranks - 1;
        Case row = {.collective = collective,
                    .ranks = ranks,
                    .type = request->type,
                    .blocks = sweep_options_kind_for(&request->sweep, collective),
                    .mapping = mapping};
        g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(AuditCell));
        if (!audit_row(&request->audit, row, counts, cells, error) ||
            !audit_cliffs(&request->audit, MAX(from_ranks, 2), (AuditCell *)cells->data, cells->len,
                          error))
            return FALSE;
        g_array_insert_vals(request->cells, first, cells->data, cells->len);
    }
    return TRUE;
}

static gboolean audit_collective(AuditOptions *request, CollCollective collective, GError **error)
{
    Mapping mapping = request->machine.mapping;
    for (guint i = 0; i < request->sizes.ppns->len; i++) {
        mapping.ppn = (int)g_array_index(request->sizes.ppns, gint64, i);
        if (!audit_at(request, collective, mapping, error))
            return FALSE;
    }
    return TRUE;
}

static void note_left_out(const AuditOptions *request)
{
    const LibraryJob *job = &request->audit.job;
    gboolean is_mpich = job->library->family == LIBRARY_MPICH;
    for (guint i = 0; i < request->cells->len; i++) {
        LibraryCall call = library_case_call(pool_setup(request->audit.deciding),
                                             &g_array_index(request->cells, AuditCell, i).call);
        g_autofree char *left_out = library_left_out(job, &call, NULL);
        if (left_out)
            note_once("note: %s", left_out);
        g_auto(GStrv) compositions = library_compositions(job->library, call.collective);
        if (request->rules.files.flat && !request->rules.files.upper && *compositions &&
            call.nodes.ppn > 1 && (call.nodes.nodes > 1 || is_mpich))
            note_once("note: with several ranks a node, %s composes its own steps before it asks "
                      "these rules; if flags bypass that, use --library %s-%s",
                      job->library->title, job->library->name, is_mpich ? "flat" : "tuned");
    }
}

static JsonObject *common_keys(const AuditOptions *request)
{
    Pool *pool = request->audit.deciding;
    JsonObject *common = json_object_new();
    json_object_set_string_member(common, "library", request->audit.job.library->name);
    json_object_set_string_member(common, "type", case_types[request->type].name);
    json_object_set_string_member(common, "engine", engine_names[pool_setup(pool)->engine]);
    json_object_set_string_member(common, "platform", request->machine.platform);
    if (request->machine.model)
        json_object_set_string_member(common, "model", request->machine.model);
    JsonObject *settings = pool_settings(pool, request->machine.mapping);
    if (request->profile)
        json_object_remove_member(settings, "ppn");
    else if (request->sizes.ppns->len > 1)
        json_object_set_string_member(settings, "ppn", request->machine.ppn);
    json_object_set_object_member(common, "settings", settings);
    return common;
}

static gboolean print_cells(const AuditOptions *request, GError **error)
{
    Pool *pool = request->audit.deciding;
    g_autoptr(JsonObject) common = common_keys(request);
    note_left_out(request);
    g_autoptr(JsonArray) rows = audit_rows(request->cells, pool_setup(pool), common);
    return audit_view_print(&request->audit, request->cells, rows, request->sizes.ppns->len > 1,
                            request->shown, error);
}

static gboolean judge(const AuditOptions *request, GError **error)
{
    for (guint i = 0; i < request->cells->len; i++) {
        const AuditCell *cell = &g_array_index(request->cells, AuditCell, i);
        if (cell->failed)
            return fail_simulation(error, "%s on %d ranks with count %" G_GINT64_FORMAT ": %s",
                                   coll_collectives[cell->call.collective].name, cell->call.ranks,
                                   cell->call.count, cell->note);
    }
    return rules_option_judge(&request->rules, error);
}

static GArray *find_savings(AuditOptions *request, char **collectives, GError **error)
{
    MachineOptions *machine = &request->machine;
    ProfileScope scope = {request->profile, collectives, &request->sweep, request->nodes,
                          request->assume_commutative ||
                              (request->table && request->table->assume_commutative)};
    Engine engine = ENGINE_FLOW;
    ClosedForms forms = {0};
    g_autoptr(GArray) cells = profile_option_read(&scope, machine, error);
    if (!cells || !sweep_options_type(&request->sweep, &request->type, error) ||
        !machine_options_timed_engine(machine, &engine, error))
        return NULL;
    request->audit.deciding = machine_options_start(machine, engine, error);
    return request->audit.deciding &&
                   closed_forms_start(&forms, machine, pool_setup(request->audit.deciding), error)
               ? savings_find(&request->audit, &forms, request->table, cells, error)
               : NULL;
}

static gboolean audit_profile(AuditOptions *request, char **collectives, GError **error)
{
    g_autoptr(GArray) savings = find_savings(request, collectives, error);
    if (!savings)
        return FALSE;
    for (guint i = 0; i < savings->len; i++) {
        const Saving *saving = &g_array_index(savings, Saving, i);
        AuditCell cell = {saving->cell.call, saving->note, .failed = saving->failed};
        g_array_append_val(request->cells, cell);
    }
    note_left_out(request);
    g_autoptr(JsonObject) common = common_keys(request);
    json_object_set_string_member(common, "profile", request->profile);
    return savings_view_print(savings, &request->audit, request->table, common, request->shown,
                              error) &&
           judge(request, error);
}

/* A table that was tuned for a library names it. */
static gboolean read_library(AuditOptions *request, GError **error)
{
    if (request->table_path && !request->profile)
        return fail_input(error,
                          "--table needs --profile; `collsim compare` times a table over a sweep");
    if (request->table_path && !(request->table = lookup_load(request->table_path, error)))
        return FALSE;
    const char *tuned_for = request->table ? request->table->library : NULL;
    const Library *library = request->audit.job.library =
        library_option_parse(request->library ? request->library : tuned_for, error);
    return library && (!tuned_for || g_str_equal(tuned_for, library->name) ||
                       fail_input(error, "%s was tuned for %s, not for %s", request->table_path,
                                  tuned_for, library->name));
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    g_auto(AuditOptions) request = {.shown = DEFAULT_TOP,
                                    .cells = g_array_new(FALSE, FALSE, sizeof(AuditCell))};
    add_options(&request, context);
    if (!command_parse(context, argv, 0, -1, error))
        return FALSE;
    request.audit.assumed =
        hazards_assumed(request.assume_commutative, request.assume_uniform_types);
    if (!read_library(&request, error) ||
        !sweep_options_read_kind(&request.sweep, !request.profile, error) ||
        !command_number("--top", request.top, 1, G_MAXINT, &request.shown, error) ||
        (!request.profile && !choose_collectives(&request, *argv, error)) ||
        !rules_option_read(&request.rules, only_checks(&request), &request.audit.job, error))
        return FALSE;
    if (request.profile)
        return audit_profile(&request, *argv, error);
    if (only_checks(&request))
        return judge(&request, error);
    if (!read_sweep(&request, error) || !start_pools(&request, error))
        return FALSE;
    for (guint i = 0; i < request.collectives->len; i++) {
        if (!audit_collective(&request, g_array_index(request.collectives, CollCollective, i),
                              error))
            return FALSE;
    }
    return print_cells(&request, error) && judge(&request, error);
}

const Command audit_command = {
    "audit", "[COLLECTIVE...]",
    "Find what a library's own choices, or a rules file, lose on a platform",
    "collsim audit bcast --library openmpi-4.1 --platform fat-tree-100g --ranks 127,128 --size 16K",
    run};
