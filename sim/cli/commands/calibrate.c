#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/drawing_options.h"
#include "sim/cli/options/machine_options.h"
#include "sim/cli/options/measured_options.h"
#include "sim/cli/options/platform_options.h"
#include "sim/support/names.h"
#include "sim/support/note.h"
#include "sim/tools/calibrate/comparison.h"
#include "sim/tools/calibrate/misfit.h"
#include "sim/tools/calibrate/summary.h"
#include "sim/tools/calibrate/trial.h"
#include "sim/tools/fit/fit.h"

enum { LEAST_CALLS = 4 };

typedef struct {
    PlatformOptions platform;
    MeasuredOptions measured;
    MachineOptions machine; /* only --jobs and --no-cache */
    PoolOptions workers;
    GStrv within, between;
    char *topology, *transport, *model, *plot;
    const char *plot_format;
} Options;

static void options_clear(Options *options)
{
    pool_options_clear(&options->workers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static gboolean check_outputs(Options *options, GError **error)
{
    const char *platform = options->platform.output;
    if (!platform)
        return fail_input(error, "name the platform file to write, with -o");
    if (g_strcmp0(platform, options->model) == 0 || g_strcmp0(platform, options->plot) == 0)
        return fail_input(error, "%s cannot hold two outputs", platform);
    if (!command_check_output(platform, error) ||
        (options->model && !command_check_output(options->model, error)))
        return FALSE;
    if (options->plot)
        options->plot_format =
            drawing_output_format("--plot", options->plot, picture_formats, error);
    return !options->plot || options->plot_format;
}

static gboolean parse(GOptionContext *context, GStrv *argv, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"within", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->within,
         "A ping-pong between two ranks of one node; may repeat", "FILE"},
        {"between", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->between,
         "One between two nodes, like a file without an option; may repeat", "FILE"},
        {"topology", 0, 0, G_OPTION_ARG_FILENAME, &options->topology,
         "crossbar (the default), fat-tree, torus or dragonfly", "NAME"},
        {"transport", 0, 0, G_OPTION_ARG_FILENAME, &options->transport,
         "tcp or rdma; by default, judged from the latency", "NAME"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &options->model, "Also write a LogGP model", "JSON"},
        {"plot", 0, 0, G_OPTION_ARG_FILENAME, &options->plot, "Also draw the fit: png, svg or pdf",
         "FILE"},
        {"jobs", 0, 0, G_OPTION_ARG_FILENAME, &options->machine.jobs,
         "Simulations at a time (one for each core)", "N"},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &options->machine.no_cache,
         "Neither reuse nor keep results", NULL},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
    platform_options_add(&options->platform, context);
    measured_options_add(&options->measured, context);
    output_add_option(context);
    if (!command_parse(context, argv, 0, -1, error) ||
        !machine_options_workers(&options->machine, &options->workers, error))
        return FALSE;
    if (!(*argv)[0] && !options->between && !options->within)
        return fail_input(error, "name a file of measurements, such as the output of osu_latency");
    return check_outputs(options, error);
}

typedef struct {
    Measurements *measurements;
    CallSample sample;
    Prior *prior;
    Calibration calibration;
    Platform platform;
} Fit;

static void fit_clear(Fit *fit)
{
    measurements_free(fit->measurements);
    call_sample_clear(&fit->sample);
    g_clear_pointer(&fit->prior, prior_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

static gboolean take_sample(const Options *options, Fit *fit, GError **error)
{
    g_autoptr(GArray) all = measured_options_cases(&options->measured, fit->measurements, error);
    measured_options_show_warnings(fit->measurements);
    if (!all)
        return FALSE;
    fit->sample = call_sample_take(all);
    guint taken = fit->sample.fitted->len;
    if (all->len > 0 && taken < LEAST_CALLS && fit->measurements->pairs->len == 0)
        return fail_input(error,
                          "a fit to collectives alone needs %d timings of known algorithms that "
                          "are cheap enough to simulate many times, but there are %u",
                          LEAST_CALLS, taken);
    if (all->len > 0)
        note("fitting to %u of the %u timings of collectives, and checking on %u others", taken,
             all->len, fit->sample.checked->len);
    return TRUE;
}

static gboolean find_prior(const Options *options, Fit *fit, GError **error)
{
    Figures given;
    Platform shape;
    int transport = names_find("transport", options->transport ? options->transport : "auto",
                               transport_names, error);
    if (transport < 0 || !platform_options_read(&options->platform,
                                                options->topology ? options->topology : "crossbar",
                                                &shape, &given, error))
        return FALSE;
    if (shape.topology.hosts < 2)
        return fail_input(error, "--hosts: a network needs at least 2");
    if (!given.has_node)
        return fail_input(error, "--node no: a calibration finds the node's quantities");
    if (!take_sample(options, fit, error))
        return FALSE;
    Uses uses = 0;
    for (guint i = 0; i < fit->sample.fitted->len; i++)
        uses |= call_uses(&g_array_index(fit->sample.fitted, MeasuredCase, i).call);
    if (!options->platform.cores)
        shape.cores = prior_cores_in_use(fit->measurements);
    fit->prior = prior_new(fit->measurements, &shape, &given, transport, uses, error);
    return fit->prior != NULL;
}

/* On the rows that the fit did not see, if there are any. */
static gboolean check(const Options *options, Fit *fit, JsonArray *rows, GError **error)
{
    g_assert(fit->sample.checked);
    const GArray *cases = fit->sample.checked->len > 0 ? fit->sample.checked : fit->sample.fitted;
    g_autoptr(GArray) calls = measured_cases_calls(cases);
    g_autoptr(GArray) times = trial_times(&fit->platform, calls, &options->workers, error);
    if (!times)
        return FALSE;
    misfit_warn(cases, times);
    if (!misfit_check(cases, times, error))
        return FALSE;
    for (guint i = 0; i < times->len; i++) {
        const MeasuredCase *entry = &g_array_index(cases, MeasuredCase, i);
        JsonObject *row = comparison_add_case(rows, entry, g_array_index(times, double, i));
        comparison_add_conditions(row, entry, output_format() == FORMAT_TABLE);
    }
    if (!comparison_add_pingpongs(rows, fit->measurements, &fit->platform, &options->workers,
                                  error))
        return FALSE;
    fit->platform.validity = calibration_validity(fit->measurements, &fit->sample, cases, times);
    return TRUE;
}

static gboolean run_fit(const Options *options, Fit *fit, JsonArray *rows, GError **error)
{
    if (!find_prior(options, fit, error) ||
        !calibration_search(fit->prior, fit->measurements, &fit->sample, &options->workers,
                            &fit->calibration, error))
        return FALSE;
    fit->platform = prior_platform(fit->prior, &fit->calibration.estimate);
    return check(options, fit, rows, error);
}

static gboolean write_model(const Options *options, GError **error)
{
    g_autoptr(Setup) setup = setup_new(ENGINE_SMPI);
    setup->platform = g_strdup(options->platform.output);
    g_autoptr(JsonObject) model = fit_model(setup, &options->workers, TRUE, error);
    return model && json_write_file(options->model, model, error);
}

static gboolean write_plot(const Options *options, JsonArray *rows, GError **error)
{
    if (json_array_get_length(rows) == 0)
        return fail_input(error, "--plot: there is no ping-pong or collective to draw");
    g_autoptr(JsonObject) request = json_object_new();
    json_object_set_string_member(request, "format", options->plot_format);
    json_object_set_array_member(request, "comparison", json_array_ref(rows));
    return drawing_run(&(DrawingOptions){.output = options->plot}, request, (char *[]){NULL},
                       error);
}

static gboolean calibrate(GOptionContext *context, GStrv *argv, GError **error)
{
    g_auto(Options) options = {0};
    g_auto(Fit) fit = {.measurements = measurements_new()};
    Measurements *measurements = fit.measurements;
    g_autoptr(JsonArray) rows = json_array_new();
    gboolean fitted =
        parse(context, argv, &options, error) &&
        measured_options_read(&options.measured, *argv, FALSE, measurements, error) &&
        measured_options_read(&options.measured, options.between, FALSE, measurements, error) &&
        measured_options_read(&options.measured, options.within, TRUE, measurements, error) &&
        run_fit(&options, &fit, rows, error);
    measured_options_show_warnings(measurements);
    if (!fitted)
        return FALSE;

    g_autoptr(GString) summary = comparison_summary(rows);
    g_autofree char *remark = g_strdup_printf(
        "%s%sCalibrated by collsim. %s", options.platform.comment ? options.platform.comment : "",
        options.platform.comment ? "\n\n" : "", g_strchomp(summary->str));
    g_autofree char *xml = platform_to_xml(&fit.platform, remark);
    if (!files_write(options.platform.output, xml, -1, error) ||
        !measured_options_print(rows, error))
        return FALSE;
    note("wrote %s: %s", options.platform.output, fit.platform.topology.summary);
    calibration_note(fit.prior, &fit.calibration);
    calibration_note_check(&fit.platform, measurements, &fit.sample);
    return (!options.model || write_model(&options, error)) &&
           (!options.plot || write_plot(&options, rows, error));
}

const Command calibrate_command = {
    "calibrate", "MEASUREMENTS...", "Fit a platform and a LogGP model to benchmark results",
    "collsim calibrate osu_latency.txt --within shared-memory.txt --hosts 64 -o cluster.xml",
    calibrate};
