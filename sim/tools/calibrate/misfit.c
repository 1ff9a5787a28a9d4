#include "sim/tools/calibrate/misfit.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/support/error.h"
#include "sim/support/note.h"

/* Median factors. The worst run in docs/validation.md is below 2. */
static const double SUSPECT = 4, USELESS = 10;

/* The median of the larger time over the smaller, in the file `path` or for NULL in all. */
static double median_factor(const GArray *cases, const GArray *seconds, const char *path)
{
    g_autofree double *factors = g_new(double, cases->len);
    guint n = 0;
    for (guint i = 0; i < cases->len; i++) {
        const MeasuredCall *measured = g_array_index(cases, MeasuredCase, i).measured;
        double ratio = g_array_index(seconds, double, i) / measured->seconds;
        if (ratio > 0 && (!path || measured->path == path))
            factors[n++] = fmax(ratio, 1 / ratio);
    }
    return n > 0 ? gsl_stats_median(factors, 1, n) : 1;
}

void misfit_warn(const GArray *cases, const GArray *seconds)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i++) {
        const char *path = g_array_index(cases, MeasuredCase, i).measured->path;
        if (!g_hash_table_add(seen, (gpointer)path))
            continue;
        double factor = median_factor(cases, seconds, path);
        if (factor > SUSPECT)
            note("warning: %s: measured and simulated times are a factor of %.0f apart, as a "
                 "median; check the unit of the times (a column may be named time_s, time_ms or "
                 "time_ns), the ranks and ppn, and that all files and figures are of one machine",
                 path, factor);
    }
}

gboolean misfit_check(const GArray *cases, const GArray *seconds, GError **error)
{
    double factor = median_factor(cases, seconds, NULL);
    return factor <= USELESS ||
           fail_input(error,
                      "the best fit misses the measured collectives by a factor of %.0f, as a "
                      "median, so no platform is written",
                      factor);
}
