#include <string.h>
#include <unistd.h>

#include "models/platform/validity.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/closed_forms.h"
#include "sim/cli/options/library_option.h"
#include "sim/cli/options/load_options.h"
#include "sim/cli/options/machine_options.h"
#include "sim/cli/options/measured_options.h"
#include "sim/cli/options/profile_option.h"
#include "sim/cli/options/table_view.h"
#include "sim/cli/options/tune_corrections.h"
#include "sim/cli/options/tune_summary.h"
#include "sim/support/note.h"
#include "sim/sweep/samples.h"
#include "sim/tools/tune/space.h"
#include "sim/tools/tune/table_gain.h"

enum { DEFAULT_TOLERANCE_PERCENT = 3, MAX_TOLERANCE_PERCENT = 50 };
enum { DEFAULT_UNCERTAINTY_PERCENT = 25, MAX_UNCERTAINTY_PERCENT = 90 };

typedef struct {
    char *output, *library, *algorithms, *budget, *tolerance, *uncertainty, *max_segments;
    char *profile, *preload;
    gboolean full, summary;
    GArray *cells; /* of the profile */
    GStrv measured;
    MachineOptions machine;
    LoadOptions load;
    TuneScope scope;
    TuneOptions options;
    ClosedForms closed_forms;
} Tuning;

static void tuning_clear(Tuning *tuning)
{
    g_strfreev(tuning->measured);
    g_clear_pointer(&tuning->cells, g_array_unref);
    g_strfreev(tuning->scope.algorithms);
    g_strfreev(tuning->scope.loaded);
    g_clear_pointer(&tuning->options.corrections, corrections_free);
    g_clear_pointer(&tuning->options.engines.deciding, pool_free);
    g_clear_pointer(&tuning->options.engines.reference, pool_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tuning, tuning_clear)

static void add_options(Tuning *tuning, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &tuning->output, "The table to write",
         "TABLE.json"},
        {"preload", 0, 0, G_OPTION_ARG_FILENAME, &tuning->preload,
         "With --library: also write a table of all algorithms, for the preload library",
         "TABLE.json"},
        {"summary", 0, 0, G_OPTION_ARG_NONE, &tuning->summary,
         "Print the summary even into a pipe or a file", NULL},
        {"full", 0, 0, G_OPTION_ARG_NONE, &tuning->full,
         "In a terminal, print every rule in place of the summary", NULL},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &tuning->profile,
         "Tune for an application's calls, in place of --ranks, --ppn and --size", "CSV"},
        {"nodes", 0, 0, G_OPTION_ARG_FILENAME, &tuning->scope.nodes,
         "Counts of whole nodes, in place of --ranks", "LIST"},
        {"library", 0, 0, G_OPTION_ARG_FILENAME, &tuning->library,
         "Tune what this library can run, such as openmpi-4.1", "LIBRARY"},
        {"assume-commutative", 0, 0, G_OPTION_ARG_NONE, &tuning->options.assume_commutative,
         "Allow rules that are wrong for a non-commutative operation", NULL},
        {"assume-uniform-types", 0, 0, G_OPTION_ARG_NONE, &tuning->options.assume_uniform_types,
         "Allow rules that fail when ranks pass different datatypes", NULL},
        {"algorithm", 0, 0, G_OPTION_ARG_FILENAME, &tuning->algorithms,
         "Only these built-ins; and these functions of --load", "LIST"},
        {"default-parameters", 0, 0, G_OPTION_ARG_NONE, &tuning->options.default_parameters,
         "Try each algorithm only with its default parameters", NULL},
        {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &tuning->options.exhaustive,
         "Time every candidate at every doubling of the size", NULL},
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &tuning->budget,
         "Simulate at most this many messages, such as 2M", "MESSAGES"},
        {"tolerance", 0, 0, G_OPTION_ARG_FILENAME, &tuning->tolerance,
         "Times this close are a tie (3)", "PERCENT"},
        {"uncertainty", 0, 0, G_OPTION_ARG_FILENAME, &tuning->uncertainty,
         "How far each cost may be off (the platform's validated error, or 25); 0 gives the exact "
         "optimum",
         "PERCENT"},
        {"max-segments", 0, 0, G_OPTION_ARG_FILENAME, &tuning->max_segments,
         "Cut a vector into at most this many segments (256)", "N"},
        {"measured", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &tuning->measured,
         "Real times, which correct a platform's or stand in its place; may repeat", "CSV"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
    measured_options_add_select(&tuning->scope.selections, context);
    tuning->scope.sweep.takes_types = TRUE;
    sweep_options_add(&tuning->scope.sweep, context);
    sweep_options_add_kind(&tuning->scope.sweep, context);
    tuning->machine.sweeps_ppn = tuning->machine.searches = TRUE;
    machine_options_add_timed(&tuning->machine, context);
    load_options_add(&tuning->load, context);
    output_add_option(context);
}

static gboolean read_options(Tuning *tuning, GError **error)
{
    TuneOptions *options = &tuning->options;
    options->budget = -1;
    options->tolerance = DEFAULT_TOLERANCE_PERCENT / 100.0;
    options->max_segments = SPACE_DEFAULT_MAX_SEGMENTS;
    if (tuning->budget && !units_parse_size(tuning->budget, &options->budget, error)) {
        g_prefix_error(error, "--budget: ");
        return FALSE;
    }
    if (tuning->library) {
        tuning->scope.library = options->library = library_option_parse(tuning->library, error);
        if (!options->library)
            return FALSE;
    }
    tuning->scope.algorithms = list_split(tuning->algorithms);
    if (tuning->load.files && tuning->library)
        return fail_input(error, "a library cannot run the functions of --load; drop --library");
    if (!tuning->output)
        return fail_input(error, "-o TABLE.json is missing");
    if (!command_percent("--uncertainty", tuning->uncertainty, MAX_UNCERTAINTY_PERCENT,
                         &options->uncertainty, error))
        return FALSE;
    /* A profile's few cells are all worth their own rules. */
    if (tuning->profile || (tuning->uncertainty && options->uncertainty == 0))
        options->tolerance = 0;
    return command_percent("--tolerance", tuning->tolerance, MAX_TOLERANCE_PERCENT,
                           &options->tolerance, error) &&
           command_number("--max-segments", tuning->max_segments, 1, G_MAXINT,
                          &options->max_segments, error) &&
           command_check_output(tuning->output, error);
}

static gboolean check_preload(const Tuning *tuning, GError **error)
{
    if (!tuning->preload)
        return TRUE;
    if (!tuning->library)
        return fail_input(error,
                          "--preload needs --library; without one, -o is the preload's table");
    g_autofree char *first = g_canonicalize_filename(tuning->output, NULL);
    g_autofree char *second = g_canonicalize_filename(tuning->preload, NULL);
    return g_str_equal(first, second) ? fail_input(error, "-o and --preload name the same file")
                                      : command_check_output(tuning->preload, error);
}

static gboolean is_csv(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".csv");
}

/* Measurements stand in place of a platform, so they may be given as one, or as arguments. */
static void gather_measured(Tuning *tuning, GStrv arguments)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (tuning->measured)
        g_strv_builder_addv(paths, (const char **)tuning->measured);
    if (tuning->machine.platform && is_csv(tuning->machine.platform))
        g_strv_builder_add(paths, tuning->machine.platform);
    char **kept = arguments;
    for (char **next = arguments; *next; next++) {
        if (is_csv(*next)) {
            g_strv_builder_add(paths, *next);
            g_free(*next);
        } else {
            *kept++ = *next;
        }
    }
    *kept = NULL;
    g_strfreev(tuning->measured);
    tuning->measured = g_strv_builder_end(paths);
}

static gboolean has_machine(const MachineOptions *machine)
{
    return (machine->platform && !is_csv(machine->platform)) || machine->model;
}

static GArray *plan_from_measurements(Tuning *tuning, Table *table, GError **error)
{
    const MachineOptions *machine = &tuning->machine;
    if (machine->engine || machine->hostfile || tuning->load.files || tuning->budget) {
        fail_input(error, "nothing is simulated when tuning from measurements alone; give a "
                          "--platform, or drop --engine, --hostfile, --load and --budget");
        return NULL;
    }
    if (tuning->profile || tuning->preload) {
        fail_input(error, "--profile and --preload need a --platform to simulate");
        return NULL;
    }
    if (tuning->scope.nodes) {
        fail_input(error, "measurements are narrowed by --ranks and --ppn; drop --nodes");
        return NULL;
    }
    const char *of_flow = tuning->options.uncertainty > 0
                              ? "uncertainty"
                              : condition_options_given(&machine->conditions);
    if (of_flow) {
        fail_input(error, "nothing is simulated when tuning from measurements; drop --%s", of_flow);
        return NULL;
    }
    Placement placement = 0;
    if (!machine_options_placement(machine, &placement, error) ||
        !command_number("--ppn", machine->ppn, 1, CASE_MAX_RANKS, &tuning->scope.ppn, error))
        return NULL;
    tuning->scope.placement = machine->placement ? placement_names[placement] : NULL;
    json_object_set_array_member(table->source, "measured", json_array_from_strv(tuning->measured));
    if (tuning->scope.selections)
        json_object_set_array_member(table->source, "select",
                                     json_array_from_strv(tuning->scope.selections));
    return tune_subjects_measured(&tuning->scope, tuning->measured, table->source, error);
}

static Setup *setup_with_module(Tuning *tuning, Engine engine, GError **error)
{
    g_autoptr(Setup) setup = machine_options_setup(&tuning->machine, engine, error);
    if (!setup || !tuning->load.files)
        return g_steal_pointer(&setup);
    CollCollective collective = 0;
    if (g_strv_length(tuning->scope.collectives) != 1)
        fail_input(error, "with --load, name the one collective that the functions implement");
    else if (case_parse_collective(tuning->scope.collectives[0], &collective, error)) {
        g_strfreev(tuning->scope.loaded);
        tuning->scope.loaded =
            load_module(&tuning->load, collective, tuning->scope.algorithms, setup, error);
    }
    return tuning->scope.loaded ? g_steal_pointer(&setup) : NULL;
}

/* SMPI simulates an ideal machine, and a budget leaves no room for it. Its notes would be about
 * runs that nobody asked for. */
static void start_reference(Tuning *tuning, const Pool *deciding)
{
    if (pool_setup(deciding)->engine != ENGINE_FLOW || tuning->budget ||
        condition_options_given(&tuning->machine.conditions) || samples_differ(deciding))
        return;
    note_hold();
    tuning->options.engines.reference = machine_options_start(&tuning->machine, ENGINE_SMPI, NULL);
    note_release(FALSE);
}

static gboolean settle_uncertainty(Tuning *tuning, const Pool *pool, GError **error)
{
    TuneOptions *options = &tuning->options;
    JsonObject *settings = pool_description(pool)->settings;
    if (pool_setup(pool)->engine == ENGINE_SMPI)
        return options->uncertainty == 0 ||
               fail_input(error, "--uncertainty is for --engine flow and loggp: smpi simulates the "
                                 "machine only as described");
    const char *seed = json_need_string(settings, "collsim/seed", NULL);
    options->seed = seed ? (guint32)g_ascii_strtoull(seed, NULL, 10) : 0;
    if (tuning->uncertainty)
        return TRUE;
    const char *validated = json_need_string(settings, VALIDATED_ERROR_KEY, NULL);
    Validity validity = {.error_percent = DEFAULT_UNCERTAINTY_PERCENT};
    if (validated && !validity_parse(&validity, N_EXTENTS, validated, error))
        return FALSE;
    options->uncertainty = MIN(validity.error_percent, MAX_UNCERTAINTY_PERCENT) / 100;
    return TRUE;
}

static void record_machine(const Tuning *tuning, const Pool *pool, JsonObject *source)
{
    const Setup *setup = pool_setup(pool);
    json_object_set_string_member(source, "engine", engine_names[setup->engine]);
    if (tuning->machine.platform)
        json_object_set_string_member(source, "platform", tuning->machine.platform);
    if (tuning->machine.model)
        json_object_set_string_member(source, "model", tuning->machine.model);
    json_object_set_object_member(source, "settings", pool_settings(pool, tuning->machine.mapping));
    json_object_set_string_member(source, "search",
                                  tuning->options.exhaustive ? "exhaustive" : "guided");
    if (tuning->scope.sweep.listed.blocks != CASE_BLOCKS_EQUAL)
        json_object_set_string_member(source, "blocks",
                                      case_blocks_names[tuning->scope.sweep.listed.blocks]);
    json_object_set_int_member(source, "max_segments", tuning->options.max_segments);
    if (tuning->options.default_parameters)
        json_object_set_boolean_member(source, "default_parameters", TRUE);
    if (tuning->profile)
        json_object_set_string_member(source, "profile", tuning->profile);
    if (tuning->budget)
        json_object_set_int_member(source, "budget", tuning->options.budget);
    if (tuning->scope.loaded)
        json_object_set_array_member(source, "loaded", json_array_from_strv(tuning->scope.loaded));
    if (tuning->options.corrections) {
        JsonObject *correction = json_object_new();
        json_object_set_array_member(correction, "files", json_array_from_strv(tuning->measured));
        json_object_set_array_member(correction, "times",
                                     corrections_describe(tuning->options.corrections));
        json_object_set_object_member(source, "correction", correction);
    }
}

static gboolean correct_by_measurements(Tuning *tuning, GArray *subjects, GError **error)
{
    TuneOptions *options = &tuning->options;
    if (!*tuning->measured)
        return TRUE;
    options->corrections =
        tune_corrections_read(&tuning->scope, tuning->measured, subjects, options, error);
    if (options->corrections)
        tune_sample_measured(options, subjects);
    return options->corrections != NULL;
}

static gboolean read_job_sizes(Tuning *tuning, JobSizes *sizes, GError **error)
{
    MachineOptions *machine = &tuning->machine;
    TuneScope *scope = &tuning->scope;
    if (tuning->profile) {
        ProfileScope wanted = {tuning->profile, scope->collectives, &scope->sweep, scope->nodes,
                               tuning->options.assume_commutative};
        return (tuning->cells = profile_option_read(&wanted, machine, error)) != NULL;
    }
    return tune_subjects_read_sizes(scope, machine->ppn, sizes, error) &&
           job_sizes_fit_machine(sizes, machine, error);
}

static GArray *find_subjects(const Tuning *tuning, const JobSizes *sizes, GError **error)
{
    const Pool *pool = tuning->options.engines.deciding;
    return tuning->cells ? tune_subjects_of_profile(&tuning->scope, tuning->cells, pool, error)
                         : tune_subjects_to_simulate(&tuning->scope, sizes, pool,
                                                     tuning->machine.mapping.placement, error);
}

static GArray *plan_simulations(Tuning *tuning, Table *table, GError **error)
{
    MachineOptions *machine = &tuning->machine;
    Engine engine = ENGINE_FLOW;
    g_auto(JobSizes) sizes = {0};
    if ((tuning->scope.selections && !*tuning->measured &&
         !fail_input(error, "--select needs --measured")) ||
        !machine_options_timed_engine(machine, &engine, error) ||
        !read_job_sizes(tuning, &sizes, error))
        return NULL;
    g_autoptr(Setup) setup = setup_with_module(tuning, engine, error);
    Pool *pool = tuning->options.engines.deciding =
        setup ? machine_options_pool(machine, setup, error) : NULL;
    g_autoptr(GArray) subjects = pool ? find_subjects(tuning, &sizes, error) : NULL;
    if (!subjects || !settle_uncertainty(tuning, pool, error) ||
        !closed_forms_start(&tuning->closed_forms, machine, setup, error) ||
        !correct_by_measurements(tuning, subjects, error))
        return NULL;
    tuning->options.engines.forms = &tuning->closed_forms;
    start_reference(tuning, pool);
    record_machine(tuning, pool, table->source);
    return g_steal_pointer(&subjects);
}

static gboolean save_table(const Tuning *tuning, const Table *table, const char *path,
                           GError **error)
{
    if (tuning->cells)
        profile_cells_cover(tuning->cells, table->source);
    return table_save(table, path, error);
}

/* The preload sees operations and types, and runs any of the catalogue. */
static Table *tune_for_preload(const Tuning *tuning, const GArray *subjects,
                               const Table *for_library, GError **error)
{
    TuneOptions options = tuning->options;
    options.library = NULL;
    options.assume_commutative = options.assume_uniform_types = FALSE;
    g_autoptr(Table) table = table_new();
    record_machine(tuning, options.engines.deciding, table->source);
    if (!tune_run(&options, subjects, table, error))
        return NULL;
    table_gain_record(for_library, table);
    int losses = table_gain(for_library, table, NULL).measured_losses;
    if (losses > 0)
        note("warning: at %d measured call%s the library's default beats the rule of %s, which "
             "cannot leave a call to the library",
             losses, losses == 1 ? "" : "s", tuning->preload);
    return save_table(tuning, table, tuning->preload, error) ? g_steal_pointer(&table) : NULL;
}

static gboolean finish(const Tuning *tuning, const GArray *subjects, const Table *table,
                       GError **error)
{
    g_autoptr(Table) preload = NULL;
    if (!save_table(tuning, table, tuning->output, error) ||
        (tuning->preload && !(preload = tune_for_preload(tuning, subjects, table, error))))
        return FALSE;
    TuneResults results = {table, tuning->output, preload, tuning->preload, tuning->profile};
    if ((tuning->summary || isatty(STDOUT_FILENO)) && output_format() == FORMAT_TABLE &&
        !tuning->full)
        return tune_summary_print(&results, error);
    if (!table_view_print(table, error))
        return FALSE;
    if (preload)
        note("with the preload, %s beats the library's default by %.2fx as a geometric mean",
             tuning->preload, table_gain(table, preload, NULL).mean);
    return TRUE;
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    g_auto(Tuning) tuning = {0};
    add_options(&tuning, context);
    if (!command_parse(context, argv, 0, -1, error) || !read_options(&tuning, error) ||
        !check_preload(&tuning, error))
        return FALSE;
    gather_measured(&tuning, *argv);
    if (!sweep_options_read_kind(&tuning.scope.sweep, !tuning.profile && !*tuning.measured, error))
        return FALSE;
    tuning.scope.collectives = *argv;
    g_autoptr(Table) table = table_new();
    g_autoptr(GArray) subjects = *tuning.measured && !has_machine(&tuning.machine)
                                     ? plan_from_measurements(&tuning, table, error)
                                     : plan_simulations(&tuning, table, error);
    return subjects && tune_run(&tuning.options, subjects, table, error) &&
           finish(&tuning, subjects, table, error);
}

const Command tune_command = {
    .name = "tune",
    .arguments = "[COLLECTIVE...]",
    .summary = "Find the fastest algorithm for each rank count and size, as a decision table",
    .example = "collsim tune allreduce bcast --platform fat-tree-100g --nodes 2..16 --ppn 1,8 "
               "--size 8..4M "
               "--library openmpi-5.0 -o table.json",
    .run = run,
};
