#include <unistd.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/lists.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/library_option.h"
#include "sim/cli/options/measured_options.h"
#include "sim/cli/options/profile_option.h"
#include "sim/cli/options/table_view.h"
#include "sim/cli/options/tune_summary.h"
#include "sim/cli/options/tuning.h"
#include "sim/support/note.h"
#include "sim/tools/tune/space.h"
#include "sim/tools/tune/table_gain.h"

enum { DEFAULT_TOLERANCE_PERCENT = 3, MAX_TOLERANCE_PERCENT = 50 };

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
    options->has_second_search = tuning->preload != NULL;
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
    tuning_record_machine(tuning, table->source);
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
    tuning_gather_measured(&tuning, *argv);
    if (!sweep_options_read_kind(&tuning.scope.sweep, !tuning.profile && !*tuning.measured, error))
        return FALSE;
    tuning.scope.collectives = *argv;
    g_autoptr(Table) table = table_new();
    g_autoptr(GArray) subjects = tuning_plan(&tuning, table, error);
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
