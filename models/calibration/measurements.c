#include "models/calibration/readers.h"
#include "models/support/delimited.h"
#include "models/support/files.h"

const char *const series_titles[] = {
    "ping-pong between nodes", "ping-pong within a node", "stream", "exchange", "copy", "reduce",
};

Measurements *measurements_new(void)
{
    Measurements *measurements = g_new(Measurements, 1);
    for (int series = 0; series < N_SERIES; series++)
        measurements->series[series] = g_array_new(FALSE, FALSE, sizeof(Sample));
    measurements->calls = g_array_new(FALSE, FALSE, sizeof(MeasuredCall));
    measurements->warnings = g_ptr_array_new_with_free_func(g_free);
    return measurements;
}

void measurements_free(Measurements *measurements)
{
    for (int series = 0; series < N_SERIES; series++)
        g_array_unref(measurements->series[series]);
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

void measurements_warn_no_time(Measurements *measurements, const char *path, int line)
{
    measurements_warn(measurements, "%s:%d: left out, as it took no time", path, line);
}

void measurements_add(Measurements *measurements, Series series, gboolean within_node,
                      Sample sample)
{
    /* SimGrid's link within a node has no contention for these two to describe. */
    if (within_node && (series == SERIES_STREAM || series == SERIES_EXCHANGE))
        return;
    if (within_node && series == SERIES_BETWEEN)
        series = SERIES_WITHIN;
    g_array_append_val(measurements->series[series], sample);
}

gboolean measurements_read(Measurements *measurements, const char *path,
                           const MeasurementOptions *options, GError **error)
{
    g_autofree char *text = files_read_text(path, error);
    if (!text)
        return FALSE;
    g_auto(GStrv) lines = delimited_lines(text);
    if (benchmark_output_detect(lines))
        return benchmark_output_read(measurements, lines, path, options, error);
    line_prefix_remove_from_table(lines);
    g_autofree char *table = g_strjoinv("\n", lines);
    return measured_table_read(measurements, table, path, options, error);
}
