#include "sim/cli/options/tuning.h"

#include "models/platform/validity.h"
#include "models/support/error.h"
#include "models/support/json.h"
#include "sim/cli/common/command.h"
#include "sim/cli/options/profile_option.h"
#include "sim/cli/options/tune_corrections.h"
#include "sim/support/note.h"
#include "sim/sweep/samples.h"

enum { DEFAULT_UNCERTAINTY_PERCENT = 25 };

static gboolean is_csv(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".csv");
}

/* Measurements stand in place of a platform, so they may be given as one, or as arguments. */
void tuning_gather_measured(Tuning *tuning, GStrv arguments)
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

void tuning_record_machine(const Tuning *tuning, JsonObject *source)
{
    const Pool *pool = tuning->options.engines.deciding;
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
    tuning_record_machine(tuning, table->source);
    return g_steal_pointer(&subjects);
}

GArray *tuning_plan(Tuning *tuning, Table *table, GError **error)
{
    return *tuning->measured && !has_machine(&tuning->machine)
               ? plan_from_measurements(tuning, table, error)
               : plan_simulations(tuning, table, error);
}
