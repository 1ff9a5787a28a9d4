#include "models/calibration/cut_rows.h"
#include "models/calibration/readers.h"
#include "models/support/delimited.h"
#include "models/support/files.h"
#include "models/support/lists.h"

const char *const series_titles[] = {
    "ping-pong between nodes", "ping-pong within a node", "stream", "exchange", "copy", "reduce",
};

const char *const pair_kind_names[] = {"pingpong", "stream", "exchange", NULL};
const char *const pair_level_names[] = {"socket", "node", "network", NULL};
const char *const timing_method_names[] = {"none", "osu", "imb", "pico", NULL};

Measurements *measurements_new(void)
{
    Measurements *measurements = g_new(Measurements, 1);
    for (int series = 0; series < N_SERIES; series++)
        measurements->series[series] = g_array_new(FALSE, FALSE, sizeof(Sample));
    measurements->pairs = g_array_new(FALSE, FALSE, sizeof(MeasuredPair));
    measurements->memory = g_array_new(FALSE, FALSE, sizeof(MeasuredMemory));
    measurements->calls = g_array_new(FALSE, FALSE, sizeof(MeasuredCall));
    measurements->warnings = g_ptr_array_new_with_free_func(g_free);
    return measurements;
}

void measurements_free(Measurements *measurements)
{
    for (int series = 0; series < N_SERIES; series++)
        g_array_unref(measurements->series[series]);
    g_array_unref(measurements->pairs);
    g_array_unref(measurements->memory);
    g_array_unref(measurements->calls);
    g_ptr_array_unref(measurements->warnings);
    g_free(measurements);
}

void measurements_warn(Measurements *measurements, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(measurements->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void measurements_warn_once(Measurements *measurements, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    list_add_note(measurements->warnings, format, arguments);
    va_end(arguments);
}

void measurements_warn_no_time(Measurements *measurements, const char *path, int line)
{
    measurements_warn(measurements, "%s:%d: left out, as it took no time", path, line);
}

/* N_SERIES if it is in none. */
static Series series_of_pair(const MeasuredPair *pair)
{
    if (pair->pairs > 1 || pair->level == LEVEL_NODE)
        return N_SERIES;
    if (pair->kind == PAIR_PINGPONG)
        return pair->level == LEVEL_NETWORK ? SERIES_BETWEEN : SERIES_WITHIN;
    if (pair->level != LEVEL_NETWORK)
        return N_SERIES;
    if (pair->kind == PAIR_STREAM)
        return SERIES_STREAM;
    return pair->window == 1 ? SERIES_EXCHANGE : N_SERIES;
}

void measurements_add_pair(Measurements *measurements, MeasuredPair pair)
{
    Series series = series_of_pair(&pair);
    g_array_append_val(measurements->pairs, pair);
    if (series != N_SERIES)
        g_array_append_vals(measurements->series[series], &(Sample){pair.bytes, pair.seconds}, 1);
}

void measurements_add_memory(Measurements *measurements, MeasuredMemory memory)
{
    Series series = memory.kind == MEMORY_COPY ? SERIES_COPY : SERIES_REDUCE;
    g_array_append_val(measurements->memory, memory);
    if (memory.cores == 1)
        g_array_append_vals(measurements->series[series],
                            &(Sample){memory.bytes, memory.bytes / memory.rate}, 1);
}

PairLevel measurements_level(const RunFacts *facts)
{
    return facts->level ? list_find(pair_level_names, facts->level) : LEVEL_NETWORK;
}

gboolean measurements_read(Measurements *measurements, const char *argument,
                           const MeasurementOptions *options, GError **error)
{
    MeasurementOptions own = *options;
    g_autofree char *path = run_facts_split(argument, &own.facts, error);
    g_autofree char *text = path ? files_read_text(path, error) : NULL;
    if (!text)
        return FALSE;
    g_auto(GStrv) lines = delimited_lines(text);
    gboolean has_stream = stream_output_detect(lines);
    if (has_stream && !stream_output_read(measurements, lines, path, &own.facts, error))
        return FALSE;
    if (benchmark_output_detect(lines))
        return benchmark_output_read(measurements, lines, path, &own, error);
    if (has_stream)
        return TRUE;
    line_prefix_remove_from_table(lines);
    cut_row_remove_from_csv(measurements, lines, path);
    g_autofree char *table = g_strjoinv("\n", lines);
    return measured_table_read(measurements, table, path, &own, error);
}
