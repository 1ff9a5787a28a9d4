#include "sim/tools/tune/pin.h"

#include "sim/tools/tune/race.h"

/* Counts for a point at which nothing runs; the logarithm of a very long time. */
static const double nothing_runs = 100;

/* The spans that a value is tried on: the largest up to so many ranks, and half as far. */
enum { MOST_RANKS_TRIED = 64 };

static void pin(Search *search, const CollAlgorithm *algorithm, gint64 value)
{
    g_hash_table_insert(search->space.pinned, (gpointer)algorithm, g_memdup2(&value, sizeof value));
    if (algorithm->collective == COLL_BCAST)
        search->job.bcast_radix = (int)value;
}

/* The mean logarithm of the best time. */
static gboolean score(Search *search, const GArray *spans, double *mean, GError **error)
{
    guint last = spans->len - 1;
    while (last > 0 && g_array_index(spans, RankSpan, last).sample > MOST_RANKS_TRIED)
        last--;
    const RankSpan tried[] = {g_array_index(spans, RankSpan, last / 2),
                              g_array_index(spans, RankSpan, last)};
    g_autoptr(GPtrArray) candidates = search->candidates =
        space_candidates(&search->space, tried[1].sample);
    *mean = 0;
    for (guint i = 0; i < G_N_ELEMENTS(tried); i++) {
        g_autoptr(TimingGrid) grid = grid_new(search, tried[i], GRID_TUNED);
        if (!race_run(grid, error))
            return FALSE;
        for (int at = 0; at < (int)grid->points->len; at++) {
            const Point *point = grid_point(grid, at);
            double term = point->winner < 0
                              ? nothing_runs
                              : log(point->cells[point->winner].trial->time_us + 1e-6);
            *mean += term / (double)(G_N_ELEMENTS(tried) * grid->points->len);
        }
    }
    return TRUE;
}

static gboolean pin_best(Search *search, const GArray *spans, const GPtrArray *candidates,
                         const CollAlgorithm *algorithm, GError **error)
{
    int param = space_job_parameter(&search->space, algorithm);
    g_autoptr(GHashTable) tried = g_hash_table_new(g_int64_hash, g_int64_equal);
    /* Another radix would change the default too, which an uncertain rule falls back on. */
    gboolean keeps_own = search->uncertainty > 0 && algorithm->collective == COLL_BCAST &&
                         search->space.library->family == LIBRARY_OPEN_MPI;
    gint64 best = 0;
    double least = INFINITY;
    for (guint i = 0; i < candidates->len; i++) {
        CollChoice *choice = ((const Candidate *)candidates->pdata[i])->choice;
        if (!choice || choice->algorithm != algorithm ||
            !g_hash_table_add(tried, &choice->values[param]))
            continue;
        double mean = 0;
        pin(search, algorithm, choice->values[param]);
        if (keeps_own)
            return TRUE;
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
