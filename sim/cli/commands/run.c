#include "models/support/error.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/timed_sweep.h"
#include "sim/timeline/chrome_trace.h"

static void copy_member(G_GNUC_UNUSED JsonObject *reply, const char *key, JsonNode *value,
                        gpointer row)
{
    if (!g_strv_contains((const char *[]){"died", "killed", "trace", NULL}, key))
        json_object_set_member(row, key, json_node_copy(value));
}

static JsonObject *result_row(const TimedSweep *sweep, guint index)
{
    const Case *call = &g_array_index(sweep->cases, Case, index);
    const Timing *timing = &g_array_index(sweep->timings, Timing, index);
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
    if (timing->reply)
        json_object_foreach_member(timing->reply, copy_member, row);
    if (timing->note)
        json_object_set_string_member(row, "note", timing->note);
    return row;
}

static void name_busiest_links(JsonObject *row)
{
    JsonNode *member = json_object_get_member(row, "links");
    JsonArray *links = member ? json_node_get_array(member) : NULL;
    if (!links || json_array_get_length(links) == 0)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < json_array_get_length(links); i++) {
        JsonObject *link = json_array_get_object_element(links, i);
        g_string_append_printf(text, "%s%s %.0f%%", i ? ", " : "",
                               json_object_get_string_member(link, "name"),
                               100 * json_object_get_double_member(link, "utilization"));
    }
    json_object_set_string_member(row, "busiest_links", text->str);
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
    const Timing *timing = &g_array_index(sweep->timings, Timing, 0);
    if (timing->status != TIMING_OK)
        return fail_input(error, "there is nothing to trace: the algorithm %s", timing->note);
    if (!json_object_has_member(timing->reply, "trace"))
        return fail_input(error, "--trace: %" G_GINT64_FORMAT " messages, above the limit of %d",
                          timing->messages, CHROME_TRACE_MAX_MESSAGES);
    return chrome_trace_write(path, json_object_get_string_member(timing->reply, "trace"), row,
                              error);
}

static gboolean run(GOptionContext *context, GStrv *argv, GError **error)
{
    static const char counting[] = "algorithm chosen ranks bytes time_us messages bytes_sent "
                                   "busiest_rank_messages bytes_copied bytes_reduced peak_scratch "
                                   "note busiest_links traffic";
    static const char explaining[] = "algorithm chosen ranks bytes time_us latency_us overhead_us "
                                     "bandwidth_us reduction_us copy_us waiting_us note "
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
    for (guint i = 0; i < sweep.cases->len; i++) {
        JsonObject *row = result_row(&sweep, i);
        if (output_format() == FORMAT_TABLE)
            name_busiest_links(row);
        json_array_add_object_element(rows, row);
    }
    g_auto(GStrv) columns = g_strsplit(explain ? explaining : counting, " ", -1);
    return timed_sweep_report(&sweep, rows, (const char **)columns, error) &&
           (!trace || write_trace(&sweep, trace, json_array_get_object_element(rows, 0), error));
}

const Command run_command = {
    "run", "COLLECTIVE", "Time algorithms on a simulated machine",
    "collsim run allreduce --algorithm ring,rabenseifner --platform fat-tree-100g --ranks 7,16 "
    "--size 1K..1M",
    run};
