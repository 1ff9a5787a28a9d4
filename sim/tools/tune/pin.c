#include "sim/tools/tune/pin.h"

#include <math.h>

#include "sim/tools/tune/race.h"

enum { MOST_SPANS_TRIED = 5 };

/* Counts for a point at which nothing runs; the logarithm of a very long time. */
static const double nothing_runs = 100;

static void pin(Search *search, const CollAlgorithm *algorithm, gint64 value)
{
    g_hash_table_insert(search->space.pinned, (gpointer)algorithm, g_memdup2(&value, sizeof value));
    if (algorithm->collective == COLL_BCAST)
        search->job.bcast_radix = (int)value;
}

/* The mean logarithm of the best time, over the coarse grid of a few spans. */
static gboolean score(const Search *search, const GArray *spans, double *mean, GError **error)
{
    double total = 0;
    guint points = 0;
    int stride = (int)((spans->len - 1) / MOST_SPANS_TRIED + 1);
    for (int i = (int)spans->len - 1; i >= 0; i -= stride) {
        g_autoptr(TimingGrid) grid = grid_new(search, g_array_index(spans, RankSpan, i), NULL);
        if (!race_run(grid, error))
            return FALSE;
        for (int at = 0; at < (int)grid->points->len; at++) {
            const Point *point = grid_point(grid, at);
            total += log(grid_merit(grid, point, grid_best(grid, point, FALSE)).expected + 1e-6);
        }
        total += nothing_runs * (search->space.counts->len - grid->points->len);
        points += search->space.counts->len;
    }
    *mean = total / points;
    return TRUE;
}

static gboolean pin_best(Search *search, const GArray *spans, const GPtrArray *candidates,
                         const CollAlgorithm *algorithm, GError **error)
{
    int param = space_job_parameter(&search->space, algorithm);
    g_autoptr(GHashTable) tried = g_hash_table_new(g_int64_hash, g_int64_equal);
    gint64 best = 0;
    double least = INFINITY;
    for (guint i = 0; i < candidates->len; i++) {
        CollChoice *choice = ((const Candidate *)candidates->pdata[i])->choice;
        if (!choice || choice->algorithm != algorithm ||
            !g_hash_table_add(tried, &choice->values[param]))
            continue;
        double mean = 0;
        pin(search, algorithm, choice->values[param]);
        if (!score(search, spans, &mean, error))
            return FALSE;
        mean -= g_hash_table_size(tried) == 1 ? search->tolerance / 2 : 0;
        if (mean < least) {
            least = mean;
            best = choice->values[param];
        }
    }
    pin(search, algorithm, best);
    return TRUE;
}

gboolean pin_job_parameters(Search *search, const GArray *spans, GError **error)
{
    g_autoptr(GPtrArray) candidates =
        space_candidates(&search->space, g_array_index(spans, RankSpan, spans->len - 1).sample);
    for (guint i = 0; i < candidates->len; i++) {
        const CollChoice *choice = ((const Candidate *)candidates->pdata[i])->choice;
        if (!choice || space_job_parameter(&search->space, choice->algorithm) < 0)
            continue;
        const gint64 *pinned = g_hash_table_lookup(search->space.pinned, choice->algorithm);
        if (pinned)
            pin(search, choice->algorithm, *pinned);
        else if (!pin_best(search, spans, candidates, choice->algorithm, error))
            return FALSE;
    }
    return TRUE;
}
