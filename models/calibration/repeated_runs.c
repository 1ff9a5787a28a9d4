/* A file may hold several runs of one collective, and not show that their jobs differed. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/calibration/readers.h"

/* The median factor between two runs that noise no longer explains. */
static const double MOST_DISAGREEMENT = 1.25;

static char *job_of(const MeasuredCall *call)
{
    return g_strdup_printf("%s %s %d %d", call->collective, call->type, call->ranks,
                           call->ranks_per_node);
}

/* Within a run the sizes rise. */
static guint end_of_run(const GArray *calls, guint first)
{
    const MeasuredCall *all = (const MeasuredCall *)calls->data;
    guint end = first + 1;
    while (end < calls->len && all[end].collective == all[first].collective &&
           all[end].type == all[first].type && all[end].ranks == all[first].ranks &&
           all[end].bytes > all[end - 1].bytes)
        end++;
    return end;
}

/* `earlier` maps a job and a size to the first call of that kind, and learns those of this run. */
static void compare_run(Measurements *measurements, const MeasuredCall *run, guint length,
                        GHashTable *earlier)
{
    g_autofree char *job = job_of(run);
    g_autofree double *factors = g_new(double, length);
    const MeasuredCall *first_twin = NULL;
    guint n = 0;
    for (const MeasuredCall *call = run; call < run + length; call++) {
        g_autofree char *key = g_strdup_printf("%s %" G_GINT64_FORMAT, job, call->bytes);
        const MeasuredCall *twin = g_hash_table_lookup(earlier, key);
        if (!twin) {
            g_hash_table_insert(earlier, g_steal_pointer(&key), (gpointer)call);
            continue;
        }
        first_twin = first_twin ? first_twin : twin;
        factors[n++] = fmax(call->seconds / twin->seconds, twin->seconds / call->seconds);
    }
    double factor = first_twin ? gsl_stats_median(factors, 1, n) : 1;
    if (first_twin && factor > MOST_DISAGREEMENT)
        measurements_warn(measurements,
                          "%s:%d: the file holds several runs of %s that are all read as %d ranks, "
                          "but this one and that of line %d disagree by a factor of %.1f; if their "
                          "ranks, ppn or algorithm differed, give each a file of its own",
                          run->path, run->line, run->collective, run->ranks, first_twin->line,
                          factor);
}

void repeated_runs_check(Measurements *measurements, guint first)
{
    const GArray *calls = measurements->calls;
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (first < calls->len) {
        guint end = end_of_run(calls, first);
        compare_run(measurements, &g_array_index(calls, MeasuredCall, first), end - first, earlier);
        first = end;
    }
}
