#include "models/support/error.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/timed_sweep.h"
#include "sim/sweep/result_keys.h"
#include "sim/timeline/chrome_trace.h"
#include "sim/timeline/critical_path.h"

#define TIME_COLUMNS                                                                               \
    "algorithm chosen ranks nodes ppn bytes time_us mean_time_us min_us q1_us q3_us max_us "

static void add_traffic(JsonObject *row, const GArray *traffic)
{
    JsonArray *pairs = json_array_new();
    for (guint i = 0; i < traffic->len; i++) {
        TrafficPair pair = g_array_index(traffic, TrafficPair, i);
        const gint64 numbers[] = {pair.source, pair.destination, pair.messages, pair.bytes};
        JsonArray *entry = json_array_new();
        for (guint n = 0; n < G_N_ELEMENTS(numbers); n++)
            json_array_add_int_element(entry, numbers[n]);
        json_array_add_array_element(pairs, entry);
    }
    json_object_set_array_member(row, "traffic", pairs);
}

static void add_links(JsonObject *row, const GArray *links)
{
    JsonArray *entries = json_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < links->len; i++) {
        const LinkUse *link = &g_array_index(links, LinkUse, i);
        json_array_add_object_element(entries,
                                      codec_show(&link_use_codec, link, json_object_new()));
        g_string_append_printf(text, "%s%s %.0f%%", i ? ", " : "", link->name,
                               100 * link->utilization);
    }
    json_object_set_array_member(row, "links", entries);
    if (links->len > 0 && output_format() == FORMAT_TABLE)
        json_object_set_string_member(row, "busiest_links", text->str);
}

static JsonObject *result_row(const TimedSweep *sweep, guint index)
{
    const Case *call = &g_array_index(sweep->cases, Case, index);
    const TimeReply *timing = &g_array_index(sweep->timings, TimeReply, index);
    const Selection *selection = sweep->selections->pdata[index % sweep->selections->len];
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective", coll_collectives[call->collective].name);
    json_object_set_string_member(row, "algorithm", selection->label);
    if (!selection->algorithm)
        json_object_set_string_member(row, "chosen", call->algorithm);
    timed_sweep_describe_case(sweep, index, row);
    json_object_set_string_member(row, "status", timing_status_names[timing->status]);
    json_object_set_null_member(row, "time_us");
    json_object_set_null_member(row, "messages");
    json_object_set_null_member(row, "bytes_sent");
    if (timing->status == TIMING_OK) {
        json_object_set_double_member(row, "time_us", timing->time_us);
        codec_show(&counters_codec, &timing->counters, row);
    }
    result_add_statistics(row, "", timing);
    if (timing->traffic)
        add_traffic(row, timing->traffic);
    if (timing->note)
        json_object_set_string_member(row, "note", timing->note);
    for (guint i = 0; timing->explanation && i < timing->explanation->len; i++)
        json_object_set_double_member(row, critical_path_keys[i],
                                      g_array_index(timing->explanation, double, i));
    if (timing->links)
        add_links(row, timing->links);
    return row;
}

static gboolean check_trace(const TimedSweep *sweep, const char *path, GError **error)
{
    if (sweep->cases->len != 1)
        return fail_input(error, "--trace takes one algorithm, rank count and size, not %u cases",
                          sweep->cases->len);
    return command_check_output(path, error);
}

static gboolean write_trace(const TimedSweep *sweep, const char *path, JsonObject *row,
                            GError **error)
{
    const TimeReply *timing = &g_array_index(sweep->timings, TimeReply, 0);
    if (timing->status != TIMING_OK)
        return fail_input(error, "there is nothing to trace: the algorithm %s", timing->note);
    if (!timing->trace)
        return fail_input(error, "--trace: %" G_GINT64_FORMAT " messages, above the limit of %d",
                          timing->counters.messages, CHROME_TRACE_MAX_MESSAGES);
    return chrome_trace_write(path, timing->trace, row, error);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    static const char counting[] =
        TIME_COLUMNS "messages bytes_sent busiest_rank_messages bytes_copied bytes_reduced "
                     "peak_scratch note busiest_links traffic";
    static const char explaining[] =
        TIME_COLUMNS "latency_us overhead_us bandwidth_us reduction_us copy_us waiting_us note "
                     "busiest_links traffic";
    g_auto(TimedSweep) sweep = {0};
    g_autofree char *algorithms = NULL, *trace = NULL;
    gboolean traffic = FALSE, explain = FALSE;
    const GOptionEntry entries[] = {
        {"algorithm", 0, 0, G_OPTION_ARG_FILENAME, &algorithms,
         "Such as ring,sra_knomial:radix=4; all (the default); table:FILE; default:LIBRARY",
         "LIST"},
        {"traffic", 0, 0, G_OPTION_ARG_NONE, &traffic, "Add who sent how much to whom", NULL},
        {"explain", 0, 0, G_OPTION_ARG_NONE, &explain, "Split the critical path by cause", NULL},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &trace, "Write one case's timeline, for Perfetto",
         "FILE"},
        G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
    timed_sweep_add_options(&sweep, context);
    if (!command_parse(context, argv, 1, 1, error) ||
        !timed_sweep_plan(&sweep, (*argv)[0], algorithms, error) ||
        (trace && !check_trace(&sweep, trace, error)))
        return FALSE;
    TimingExtras extras = (traffic ? TIMING_TRAFFIC : 0) | (explain ? TIMING_EXPLAIN : 0) |
                          (trace ? TIMING_TRACE : 0);
    if (!timed_sweep_run(&sweep, extras, error))
        return FALSE;

    g_autoptr(JsonArray) rows = json_array_new();
    for (guint i = 0; i < sweep.cases->len; i++)
        json_array_add_object_element(rows, result_row(&sweep, i));
    return timed_sweep_report(&sweep, rows, explain ? explaining : counting, error) &&
           (!trace || write_trace(&sweep, trace, json_array_get_object_element(rows, 0), error));
}

const Command run_command = {
    "run", "COLLECTIVE", "Time algorithms on a simulated machine",
    "collsim run allreduce --algorithm ring,rabenseifner --platform fat-tree-100g --ranks 7,16 "
    "--size 1K..1M",
    run};
