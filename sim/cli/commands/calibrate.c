#include "models/calibration/local_rates.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "models/support/units.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/drawing_options.h"
#include "sim/cli/options/machine_options.h"
#include "sim/cli/options/measured_options.h"
#include "sim/cli/options/platform_options.h"
#include "sim/support/names.h"
#include "sim/support/note.h"
#include "sim/tools/calibrate/collective_fit.h"
#include "sim/tools/calibrate/comparison.h"
#include "sim/tools/fit/fit.h"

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

static gboolean fit_to_collectives(const Options *options, Measurements *measurements,
                                   const Figures *given, Transport transport, Platform *platform,
                                   JsonArray *rows, GError **error)
{
    g_autoptr(GArray) all = measured_options_cases(&options->measured, measurements, error);
    measured_options_show_warnings(measurements);
    g_autoptr(GArray) sample = all ? collective_fit_sample(all, error) : NULL;
    if (!sample)
        return FALSE;
    note("fitting to %u of the %u timings of collectives", sample->len, all->len);
    if (!collective_fit(sample, given, transport, &options->workers, platform, error))
        return FALSE;
    g_autoptr(GArray) times = collective_fit_times(sample, platform, &options->workers, error);
    for (guint i = 0; times && i < times->len; i++) {
        const MeasuredCase *entry = &g_array_index(sample, MeasuredCase, i);
        JsonObject *row = comparison_add_case(rows, entry, g_array_index(times, double, i));
        comparison_add_conditions(row, entry, output_format() == FORMAT_TABLE);
    }
    return times != NULL;
}

static gboolean fit(const Options *options, Measurements *measurements, Platform *platform,
                    JsonArray *rows, GError **error)
{
    Figures given;
    int transport = names_find("transport", options->transport ? options->transport : "auto",
                               transport_names, error);
    if (transport < 0 || !platform_options_read(&options->platform,
                                                options->topology ? options->topology : "crossbar",
                                                platform, &given, error))
        return FALSE;
    if (platform->topology.hosts < 2)
        return fail_input(error, "--hosts: a network needs at least 2");
    figures_offer(&given, FIGURE_SEND_QUEUE, TRUE);
    local_rates_fit(measurements, &given);
    if (measurements->calls->len > 0 && measurements->series[SERIES_BETWEEN]->len == 0) {
        if (!fit_to_collectives(options, measurements, &given, transport, platform, rows, error))
            return FALSE;
    } else {
        if (measurements->calls->len > 0)
            note("note: the fit is to the ping-pong; `collsim validate` holds it against the "
                 "collectives");
        if (!link_fit(measurements, &given, transport, platform, error))
            return FALSE;
    }
    return comparison_add_pingpongs(rows, measurements, platform, &options->workers, error);
}

static void note_figures(const Platform *platform)
{
    g_autofree char *bandwidth = platform_format_bits(platform->bandwidth);
    g_autofree char *latency = platform_format_time(platform->latency);
    g_autofree char *copy = platform_format_rate(platform->copy_rate);
    g_autofree char *reduce = platform_format_rate(platform->reduce_rate);
    g_autofree char *serial = units_format_size(platform->serial_exchange);
    g_autoptr(GString) breaks = g_string_new(platform->n_ranges > 1 ? NULL : " none");
    for (int i = 1; i < platform->n_ranges; i++)
        g_string_append_printf(breaks, " %" G_GINT64_FORMAT, platform->ranges[i].min_bytes);
    note("  links: %s, %s each", bandwidth, latency);
    note("  breakpoints:%s; eager below %" G_GINT64_FORMAT " bytes", breaks->str,
         platform->eager_limit);
    note("  copies at %s, reductions at %s", copy, reduce);
    if (platform->serial_exchange != PLATFORM_NEVER)
        note("  from %s, two ranks' messages to each other take turns%s", serial,
             platform->cross_traffic ? ", as over TCP (see --transport)" : "");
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
    g_autoptr(Measurements) measurements = measurements_new();
    g_autoptr(JsonArray) rows = json_array_new();
    Platform platform;
    gboolean fitted =
        parse(context, argv, &options, error) &&
        measured_options_read(&options.measured, *argv, FALSE, measurements, error) &&
        measured_options_read(&options.measured, options.between, FALSE, measurements, error) &&
        measured_options_read(&options.measured, options.within, TRUE, measurements, error) &&
        fit(&options, measurements, &platform, rows, error);
    measured_options_show_warnings(measurements);
    if (!fitted)
        return FALSE;

    g_autoptr(GString) summary = comparison_summary(rows);
    g_autofree char *remark = g_strdup_printf(
        "%s%sCalibrated by collsim. %s", options.platform.comment ? options.platform.comment : "",
        options.platform.comment ? "\n\n" : "", g_strchomp(summary->str));
    g_autofree char *xml = platform_to_xml(&platform, remark);
    if (!files_write(options.platform.output, xml, -1, error) ||
        !measured_options_print(rows, error))
        return FALSE;
    note("wrote %s: %s", options.platform.output, platform.topology.summary);
    note_figures(&platform);
    return (!options.model || write_model(&options, error)) &&
           (!options.plot || write_plot(&options, rows, error));
}

const Command calibrate_command = {
    "calibrate", "MEASUREMENTS...", "Fit a platform and a LogGP model to benchmark results",
    "collsim calibrate osu_latency.txt --within shared-memory.txt --hosts 64 -o cluster.xml",
    calibrate};
