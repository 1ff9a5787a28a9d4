#include "sim/cli/options/measured_options.h"

#include <stdio.h>

#include "models/table/table.h"
#include "sim/cli/common/command.h"
#include "sim/cli/common/output.h"
#include "sim/cli/options/library_option.h"
#include "sim/support/note.h"
#include "sim/sweep/result_keys.h"
#include "sim/tools/calibrate/comparison.h"
#include "sim/tools/calibrate/measured_library.h"

enum { MAX_WARNINGS_SHOWN = 20 };

void measured_options_add_select(GStrv *selections, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"select", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, selections,
         "Use only measurements with COLUMN=VALUE, or COLUMN!=VALUE; may repeat", "CONDITION"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

void measured_options_add(MeasuredOptions *options, GOptionContext *context)
{
    measured_options_add_select(&options->selections, context);
    const GOptionEntry entries[] = {
        {"library", 0, 0, G_OPTION_ARG_FILENAME, &options->library,
         "The MPI library that ran the collectives, such as openmpi-4.1", "LIBRARY"},
        {"algorithm", 0, 0, G_OPTION_ARG_FILENAME, &options->algorithm,
         "The algorithm that ran, if it was forced and a file does not say", "NAME"},
        {"ranks", 0, 0, G_OPTION_ARG_FILENAME, &options->ranks,
         "The ranks that ran, if a file does not say; for one file, FILE:ranks=N", "N"},
        G_OPTION_ENTRY_NULL};
    const GOptionEntry of_nodes[] = {
        {"ppn", 0, 0, G_OPTION_ARG_FILENAME, &options->ppn,
         "The ranks that a node had, if a file does not say", "N"},
        {"placement", 0, 0, G_OPTION_ARG_FILENAME, &options->placement,
         "How they lay: block (the default) or cyclic", "NAME"},
        {"level", 0, 0, G_OPTION_ARG_FILENAME, &options->level,
         "What measured pairs shared: socket, node or network (the default)", "LEVEL"},
        G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
    if (!options->only_calls)
        command_add_options(context, of_nodes);
}

static gboolean read_facts(const MeasuredOptions *options, gboolean within_node, RunFacts *facts,
                           GError **error)
{
    const char *library_choice = options->library ? TABLE_LIBRARY_DEFAULT : NULL;
    const char *const given[][2] = {
        {"ranks", options->ranks},
        {"ppn", options->ppn},
        {"placement", options->placement},
        {"level", options->level},
        {"algorithm", options->algorithm ? options->algorithm : library_choice}};
    for (guint i = 0; i < G_N_ELEMENTS(given); i++) {
        if (!run_facts_set(facts, given[i][0], given[i][1], error)) {
            g_prefix_error(error, "--%s: ", given[i][0]);
            return FALSE;
        }
    }
    if (within_node)
        facts->level = pair_level_names[LEVEL_SOCKET];
    return TRUE;
}

/* A relative error needs a time to be relative to. */
static void drop_instant_calls(Measurements *measurements)
{
    MeasuredCall *calls = (MeasuredCall *)measurements->calls->data;
    guint kept = 0;
    for (guint i = 0; i < measurements->calls->len; i++) {
        if (calls[i].seconds >= MEASUREMENTS_LEAST_TIME)
            calls[kept++] = calls[i];
        else
            measurements_warn_no_time(measurements, calls[i].path, calls[i].line);
    }
    g_array_set_size(measurements->calls, kept);
}

gboolean measured_options_read(const MeasuredOptions *options, char *const *paths,
                               gboolean within_node, Measurements *measurements, GError **error)
{
    MeasurementOptions reading = {options->selections, .needs_calls = options->only_calls};
    if ((options->library && !library_option_parse(options->library, error)) ||
        !read_facts(options, within_node, &reading.facts, error))
        return FALSE;
    for (; paths && *paths; paths++)
        if (!measurements_read(measurements, *paths, &reading, error))
            return FALSE;
    drop_instant_calls(measurements);
    return TRUE;
}

GArray *measured_options_cases(const MeasuredOptions *options, Measurements *measurements,
                               GError **error)
{
    const Library *library = library_option_parse(options->library, NULL);
    for (guint i = 0; i < measurements->calls->len; i++)
        if (!measured_library_check(&g_array_index(measurements->calls, MeasuredCall, i), library,
                                    error))
            return NULL;
    return measured_cases_new(measurements, library, error);
}

void measured_options_show_warnings(Measurements *measurements)
{
    GPtrArray *warnings = measurements->warnings;
    for (guint i = 0; i < MIN(warnings->len, MAX_WARNINGS_SHOWN); i++)
        note("warning: %s", (const char *)warnings->pdata[i]);
    if (warnings->len > MAX_WARNINGS_SHOWN)
        note("warning: and %u more", warnings->len - MAX_WARNINGS_SHOWN);
    g_ptr_array_set_size(warnings, 0);
}

gboolean measured_options_print(JsonArray *rows, GError **error)
{
    static const char *const columns[] = {
        "collective",    "algorithm",     "ranks", "bytes",     "measured_us", "time_us",
        "error_percent", SPREAD_KEYS(""), "ppn",   "placement", "in_place",    NULL};
    g_autoptr(GString) summary = comparison_summary(rows);
    static const char *const last[] = {"ppn",     "placement",     "in_place", "type",
                                       "nodes",   "mean_time_us",  "engine",   "settings",
                                       "samples", SPREAD_KEYS(""), NULL};
    output_put_last(last);
    if (!output_rows(rows, columns, error))
        return FALSE;
    gboolean is_table = output_format() == FORMAT_TABLE;
    fprintf(is_table ? stdout : stderr, "%s%s", is_table ? "\n" : "", summary->str);
    fflush(stdout);
    return TRUE;
}
