#include "sim/tools/calibrate/comparison.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/support/units.h"
#include "sim/tools/calibrate/trial.h"

static const char *const PINGPONG_NAMES[] = {
    [SERIES_BETWEEN] = "between-nodes", [SERIES_WITHIN] = "within-node"};

static JsonObject *add_row(JsonArray *rows, const char *collective, const char *algorithm,
                           int ranks, gint64 bytes)
{
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "collective", collective);
    json_object_set_string_member(row, "algorithm", algorithm);
    json_object_set_int_member(row, "ranks", ranks);
    json_object_set_int_member(row, "bytes", bytes);
    json_array_add_object_element(rows, row);
    return row;
}

static void set_times(JsonObject *row, double measured, double simulated)
{
    json_object_set_double_member(row, "measured_us", units_microseconds(measured));
    if (simulated < 0)
        return;
    json_object_set_double_member(row, "time_us", units_microseconds(simulated));
    json_object_set_double_member(row, "error_percent",
                                  round((simulated / measured - 1) * 1e4) / 100 + 0.0);
}

JsonObject *comparison_add_case(JsonArray *rows, const MeasuredCase *entry, double simulated)
{
    const MeasuredCall *measured = entry->measured;
    JsonObject *row = add_row(rows, coll_collectives[entry->call.collective].name,
                              measured->algorithm, measured->ranks, case_bytes(&entry->call));
    set_times(row, measured->seconds, simulated);
    json_object_set_int_member(row, "root", measured->root);
    json_object_set_string_member(row, "simulated_as", entry->call.algorithm);
    json_object_set_string_member(row, "system", measured->system);
    json_object_set_string_member(row, "run", measured->run);
    return row;
}

void comparison_add_conditions(JsonObject *row, const MeasuredCase *entry, gboolean briefly)
{
    if (!briefly || entry->call.mapping.ppn > 1) {
        json_object_set_int_member(row, "ppn", entry->call.mapping.ppn);
        json_object_set_string_member(row, "placement",
                                      placement_names[entry->call.mapping.placement]);
    }
    if (!briefly || entry->call.in_place)
        json_object_set_boolean_member(row, "in_place", entry->call.in_place);
    json_object_set_string_member(row, "type", case_types[entry->call.type].name);
}

static gboolean add_pingpong(JsonArray *rows, const GArray *measured, Series series,
                             const Platform *platform, const PoolOptions *workers, GError **error)
{
    g_autoptr(GArray) samples = piecewise_condense(measured);
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < samples->len && g_array_index(samples, Sample, i).bytes <= G_MAXINT;
         i++) {
        /* Between two ranks this is one message, which is half a ping-pong. */
        Case call = {.collective = COLL_BCAST,
                     .algorithm = g_intern_static_string("basic_linear"),
                     .ranks = 2,
                     .count = MAX((gint64)g_array_index(samples, Sample, i).bytes, 1),
                     .type = CASE_TYPE_CHAR,
                     .mapping.ppn = series == SERIES_WITHIN ? 2 : 1};
        g_array_append_val(cases, call);
    }
    if (cases->len == 0)
        return TRUE;
    /* A ping-pong is taken to be a typical time between neighbours. */
    Platform quiet = *platform;
    quiet.noise = 0;
    quiet.scattered = FALSE;
    g_autoptr(GArray) times = trial_times(&quiet, cases, workers, error);
    for (guint i = 0; times && i < times->len; i++) {
        Sample sample = g_array_index(samples, Sample, i);
        set_times(add_row(rows, "pingpong", PINGPONG_NAMES[series], 2, (gint64)sample.bytes),
                  sample.time, g_array_index(times, double, i));
    }
    return times != NULL;
}

gboolean comparison_add_pingpongs(JsonArray *rows, const Measurements *measurements,
                                  const Platform *platform, const PoolOptions *workers,
                                  GError **error)
{
    for (Series series = SERIES_BETWEEN; series <= SERIES_WITHIN; series++)
        if (!add_pingpong(rows, measurements->series[series], series, platform, workers, error))
            return FALSE;
    return TRUE;
}

/* `pingpong` is NULL for the collectives. */
static void summarise(GString *text, JsonArray *rows, const char *pingpong, const char *title)
{
    g_autofree double *errors = g_new(double, json_array_get_length(rows));
    guint n = 0;
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        gboolean is_pingpong =
            g_str_equal(json_object_get_string_member(row, "collective"), "pingpong");
        const char *name = is_pingpong ? json_object_get_string_member(row, "algorithm") : NULL;
        if (g_strcmp0(name, pingpong) == 0 && json_object_has_member(row, "error_percent"))
            errors[n++] = fabs(json_object_get_double_member(row, "error_percent"));
    }
    if (n > 0)
        g_string_append_printf(text, "For %s: median error %.1f%%, worst %.1f%%, over %u times.\n",
                               title, gsl_stats_median(errors, 1, n), gsl_stats_max(errors, 1, n),
                               n);
}

GString *comparison_summary(JsonArray *rows)
{
    GString *text = g_string_new(NULL);
    for (Series series = SERIES_BETWEEN; series <= SERIES_WITHIN; series++)
        summarise(text, rows, PINGPONG_NAMES[series], series_titles[series]);
    summarise(text, rows, NULL, "collectives");
    return text;
}
