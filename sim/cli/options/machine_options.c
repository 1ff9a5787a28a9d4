#include "sim/cli/options/machine_options.h"

#include <string.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/hostfile.h"
#include "models/support/units.h"
#include "sim/case/case.h"
#include "sim/cli/common/command.h"
#include "sim/cli/options/model_options.h"
#include "sim/support/names.h"
#include "sim/support/note.h"
#include "sim/support/paths.h"
#include "sim/tools/fit/fit.h"

enum { MAX_JOBS = 1024 };

#define TEXT_OPTION(name, field, help, argument)                                                   \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, &options->field, help, argument                         \
    }

void machine_options_add(MachineOptions *options, GOptionContext *context)
{
    const GOptionEntry platform[] = {
        TEXT_OPTION("platform", platform, "A SimGrid platform file, or a bundled one's name",
                    "XML"),
        {"platform", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->platforms,
         "A SimGrid platform file, or a bundled one's name; may repeat, for the candidate's",
         "XML"}};
    const GOptionEntry entries[] = {
        TEXT_OPTION("engine", engine, "smpi, flow or loggp; for check, symbolic or smpi", "ENGINE"),
        platform[options->compares],
        TEXT_OPTION("model", model, "A LogGP model, for --engine loggp", "JSON"),
        TEXT_OPTION("ppn", ppn, "Ranks per node (1)", options->sweeps_ppn ? "LIST" : "N"),
        TEXT_OPTION("placement", placement,
                    options->shuffles ? "block, cyclic or shuffled (all)"
                                      : "block (the default) or cyclic",
                    "ORDER"),
        TEXT_OPTION("hostfile", hostfile,
                    "The hosts to use: a file as for mpirun, or a Slurm host list", "FILE"),
        TEXT_OPTION("network-model", network_model, "SMPI (the default), IB, CM02 or LV08", "NAME"),
        TEXT_OPTION("send-overhead", send_overhead, "CPU time to send a message (200ns)", "TIME"),
        TEXT_OPTION("receive-overhead", receive_overhead, "CPU time to receive one (200ns)",
                    "TIME"),
        TEXT_OPTION("eager-limit", eager_limit, "Smaller messages are eager (64K)", "SIZE"),
        TEXT_OPTION("copy-rate", copy_rate, "Speed of local copies (10GBps)", "RATE"),
        TEXT_OPTION("reduce-rate", reduce_rate, "Speed of local reductions (5GBps)", "RATE"),
        {"cfg", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->settings,
         "Any SimGrid setting, also as KEY=VALUE; may repeat", "KEY:VALUE"},
        TEXT_OPTION("jobs", jobs, "Simulations at a time (one for each core)", "N"),
        TEXT_OPTION("launcher", launcher, "Start each worker through this, such as 'srun -n1'",
                    "COMMAND"),
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &options->no_cache, "Neither reuse nor keep results",
         NULL},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

void machine_options_add_timed(MachineOptions *options, GOptionContext *context)
{
    machine_options_add(options, context);
    condition_options_add(&options->conditions, context);
}

gboolean machine_options_engine(const MachineOptions *options, const char *const *allowed,
                                Engine *engine, GError **error)
{
    int found =
        names_find("engine", options->engine ? options->engine : allowed[0], allowed, error);
    if (found >= 0)
        *engine = names_find("engine", allowed[found], engine_names, NULL);
    return found >= 0;
}

static gboolean blame(const char *option, GError **error)
{
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

/* A name such as n01 may be a list of one host, but hosts.txt is a file that is missing. */
static gboolean is_host_list(const char *value)
{
    return !g_file_test(value, G_FILE_TEST_EXISTS) && g_utf8_validate(value, -1, NULL) &&
           !strchr(value, '/') &&
           g_regex_match_simple("[][,:]|^[^.]*\\d[^.]*$|\\d\\..*\\.", value, 0, 0);
}

static GStrv read_hosts(const char *value, int ppn, GError **error)
{
    if (!is_host_list(value)) {
        g_autofree char *text = files_read_text(value, error);
        return text ? hostfile_parse(text, value, ppn, error) : NULL;
    }
    if (!strpbrk(value, "[],:"))
        note_once("note: there is no file %s, so --hostfile takes it for one host", value);
    return hostfile_parse(value, "--hostfile", ppn, error);
}

gboolean machine_options_placement(const MachineOptions *options, Placement *placement,
                                   GError **error)
{
    const char *const *names = options->shuffles ? checked_placement_names : placement_names;
    int found = options->placement ? names_find("placement", options->placement, names, error)
                                   : PLACEMENT_BLOCK;
    *placement = MAX(found, 0);
    return found >= 0;
}

static gboolean read_mapping(MachineOptions *options, Setup *setup, GError **error)
{
    Mapping *mapping = &options->mapping;
    mapping->ppn = MAX(options->fullest_ppn, 1);
    if ((!options->fullest_ppn &&
         !command_number("--ppn", options->ppn, 1, CASE_MAX_RANKS, &mapping->ppn, error)) ||
        !machine_options_placement(options, &mapping->placement, error))
        return FALSE;
    setup->shares_nodes = mapping->ppn > 1;
    if (options->hostfile)
        setup->hosts = read_hosts(options->hostfile, options->ppn ? mapping->ppn : 0, error);
    return !options->hostfile || setup->hosts;
}

static void set_or_replace(Setup *setup, const char *key, const char *value)
{
    if (setup_get(setup, key))
        note_once("warning: %s is given more than once: '%s' replaces '%s'", key, value,
                  setup_get(setup, key));
    setup_set(setup, key, value);
}

/* As in SimGrid, one --cfg may hold several settings between blanks or commas. */
static gboolean read_cfg(const char *text, Setup *setup, GError **error)
{
    g_auto(GStrv) settings = g_strsplit_set(text, " \t\n,", -1);
    gboolean understood = FALSE;
    for (char **setting = settings; *setting; setting++) {
        if (!**setting)
            continue;
        g_auto(GStrv) parts = g_strsplit_set(*setting, ":=", 2);
        if (!(understood = *parts[0] && parts[1]))
            break;
        set_or_replace(setup, parts[0], parts[1]);
    }
    return understood || fail_input(error, "--cfg: '%s' is not KEY:VALUE or KEY=VALUE", text);
}

static gboolean read_overhead(const char *option, const char *text, const char *const *keys,
                              Setup *setup, GError **error)
{
    double seconds;
    if (!text)
        return TRUE;
    if (!units_parse_time(text, &seconds, error))
        return blame(option, error);
    g_autofree char *factor = g_strdup_printf("0:%.12g:0", seconds);
    for (; *keys; keys++)
        set_or_replace(setup, *keys, factor);
    return TRUE;
}

static gboolean read_rate(const char *option, const char *text, const char *key, Setup *setup,
                          GError **error)
{
    double rate;
    if (text && !units_parse_rate(text, &rate, error))
        return blame(option, error);
    if (text)
        set_or_replace(setup, key, text);
    return TRUE;
}

static gboolean read_eager_limit(const char *text, Setup *setup, GError **error)
{
    gint64 bytes;
    if (!text)
        return TRUE;
    if (!units_parse_size(text, &bytes, error))
        return blame("--eager-limit", error);
    g_autofree char *limit = g_strdup_printf("%d", (int)MIN(bytes, G_MAXINT));
    set_or_replace(setup, "smpi/send-is-detached-thresh", limit);
    set_or_replace(setup, "smpi/async-small-thresh", limit);
    return TRUE;
}

static gboolean read_settings(const MachineOptions *options, Setup *setup, GError **error)
{
    static const char *const models[] = {"SMPI", "IB", "CM02", "LV08", NULL};
    for (char **setting = options->settings; setting && *setting; setting++)
        if (!read_cfg(*setting, setup, error))
            return FALSE;
    if (options->network_model) {
        int model = names_find("network model", options->network_model, models, error);
        if (model < 0)
            return FALSE;
        set_or_replace(setup, "network/model", models[model]);
    }
    return read_overhead("--send-overhead", options->send_overhead,
                         (const char *[]){"smpi/os", "smpi/ois", NULL}, setup, error) &&
           read_overhead("--receive-overhead", options->receive_overhead,
                         (const char *[]){"smpi/or", NULL}, setup, error) &&
           read_eager_limit(options->eager_limit, setup, error) &&
           read_rate("--copy-rate", options->copy_rate, "collsim/copy-rate", setup, error) &&
           read_rate("--reduce-rate", options->reduce_rate, "collsim/reduce-rate", setup, error);
}

gboolean machine_options_workers(const MachineOptions *options, PoolOptions *workers,
                                 GError **error)
{
    *workers = (PoolOptions){.caching = !options->no_cache};
    if (!command_number("--jobs", options->jobs, 1, MAX_JOBS, &workers->jobs, error))
        return FALSE;
    return !options->launcher ||
           g_shell_parse_argv(options->launcher, NULL, &workers->launcher, error) ||
           blame("--launcher", error);
}

static gboolean find_model(const MachineOptions *options, Setup *setup, GError **error)
{
    g_auto(PoolOptions) workers = {0};
    if (options->model)
        setup->model = model_options_read(options, error);
    else if (!setup->platform)
        fail_input(error, "--platform or --model is missing");
    else if (machine_options_workers(options, &workers, error))
        setup->model = fit_model_remembered(setup, &workers, error);
    return setup->model != NULL;
}

Setup *machine_options_setup(MachineOptions *options, Engine engine, GError **error)
{
    g_autoptr(Setup) setup = setup_new(engine);
    if (!read_mapping(options, setup, error) || !read_settings(options, setup, error))
        return NULL;
    if (engine == ENGINE_FLOW && !condition_options_apply(&options->conditions, setup, error))
        return NULL;
    if (options->platform && !(setup->platform = paths_platform(options->platform, error)))
        return NULL;
    if (engine == ENGINE_LOGGP && !find_model(options, setup, error))
        return NULL;
    return g_steal_pointer(&setup);
}

static gboolean check_timed(const MachineOptions *options, Engine engine, GError **error)
{
    const char *of_flow = condition_options_given(&options->conditions);
    if (of_flow && engine != ENGINE_FLOW)
        return fail_input(error, "--%s is for --engine flow%s: %s simulates an ideal machine",
                          of_flow, options->model ? ", with --platform in place of --model" : "",
                          engine_names[engine]);
    if (engine != ENGINE_LOGGP && options->model)
        return fail_input(error, "--model is for --engine loggp");
    if (options->platform && options->model)
        return fail_input(error, "give --model or --platform, not both");
    return options->platform || options->model ||
           fail_input(error, "--platform%s is missing",
                      engine == ENGINE_LOGGP ? " or --model" : "");
}

gboolean machine_options_timed_engine(const MachineOptions *options, Engine *engine, GError **error)
{
    *engine = options->model                                  ? ENGINE_LOGGP
              : condition_options_given(&options->conditions) ? ENGINE_FLOW
              : options->searches                             ? ENGINE_FLOW
                                                              : ENGINE_SMPI;
    return (!options->engine ||
            machine_options_engine(options, (const char *[]){"smpi", "flow", "loggp", NULL}, engine,
                                   error)) &&
           check_timed(options, *engine, error);
}

gboolean machine_options_check_untimed(const MachineOptions *options, GError **error)
{
    const char *given = options->model              ? "--model"
                        : options->network_model    ? "--network-model"
                        : options->send_overhead    ? "--send-overhead"
                        : options->receive_overhead ? "--receive-overhead"
                        : options->copy_rate        ? "--copy-rate"
                        : options->reduce_rate      ? "--reduce-rate"
                                                    : NULL;
    return !given || fail_input(error, "%s only affects times, and none is taken here", given);
}

Pool *machine_options_pool(const MachineOptions *options, const Setup *setup, GError **error)
{
    g_auto(PoolOptions) workers = {0};
    gboolean is_flow = setup->engine == ENGINE_FLOW;
    if (!machine_options_workers(options, &workers, error) ||
        (is_flow && !condition_options_samples(&options->conditions, &workers.samples, error)))
        return NULL;
    Pool *pool = pool_new(setup, &workers, error);
    /* A fitted model's notes hold it against SMPI, which has no part in a search on flow. */
    Engine deciding = setup->engine;
    gboolean steers_flow = setup->engine == ENGINE_LOGGP &&
                           machine_options_timed_engine(options, &deciding, NULL) &&
                           deciding == ENGINE_FLOW;
    for (char **text = pool && !steers_flow ? pool_description(pool)->notes : NULL; text && *text;
         text++)
        note("note: %s", *text);
    if (pool && is_flow)
        condition_options_note_if_idle(&options->conditions, pool);
    return pool;
}

Pool *machine_options_start(MachineOptions *options, Engine engine, GError **error)
{
    g_autoptr(Setup) setup = machine_options_setup(options, engine, error);
    return setup ? machine_options_pool(options, setup, error) : NULL;
}
