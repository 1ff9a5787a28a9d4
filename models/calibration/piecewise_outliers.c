/* Outliers among ping-pong samples. A sample is one if two tests agree: the cheapest walk along
 * straight lines would rather miss it than change lines for it, and no cost that rises with the
 * size and falls per byte could pass through it and its neighbours. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/calibration/piecewise.h"

enum { MIN_SAMPLES = 6, REACH = 5 };

/* A miss by this factor or more costs 1; a change of lines costs a little more than that. */
static const double FAR = 1.25;
static const double CHANGE_COST = 1.1;

typedef struct {
    double intercept, slope;
} Line;

/* Level lines, and those through two samples that are at most REACH apart. */
static GArray *candidate_lines(const Sample *samples, guint n)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (const Sample *a = samples; a < samples + n; a++) {
        for (const Sample *b = a; b < samples + n && b <= a + REACH; b++) {
            double slope = a == b ? 0 : (b->time - a->time) / (b->bytes - a->bytes);
            Line line = {a->time - slope * a->bytes, slope};
            if (slope >= 0 && line.intercept > -a->time / 2)
                g_array_append_val(lines, line);
        }
    }
    return lines;
}

static double miss_cost(const Line *line, const Sample *sample)
{
    double time = line->intercept + line->slope * sample->bytes;
    return time > 0 ? fmin(pow(log(time / sample->time) / log(FAR), 2), 1) : 1;
}

/* Viterbi's algorithm, with the lines as states. */
static void mark_missed(const Sample *samples, guint n, gboolean *missed)
{
    g_autoptr(GArray) candidates = candidate_lines(samples, n);
    const Line *lines = (const Line *)candidates->data;
    guint width = candidates->len;
    g_autofree double *cost = g_new0(double, width);
    g_autofree guint *previous = g_new0(guint, (gsize)n * width);
    for (guint i = 0; i < n; i++) {
        guint best = gsl_stats_min_index(cost, 1, width);
        double after_change = cost[best] + CHANGE_COST;
        for (guint line = 0; line < width; line++) {
            previous[i * width + line] = cost[line] <= after_change ? line : best;
            cost[line] = fmin(cost[line], after_change) + miss_cost(&lines[line], &samples[i]);
        }
    }
    guint line = gsl_stats_min_index(cost, 1, width);
    for (guint i = n; i-- > 0; line = previous[i * width + line])
        missed[i] = miss_cost(&lines[line], &samples[i]) >= 1;
}

static gboolean can_follow(const Sample *smaller, const Sample *larger)
{
    return larger->time * FAR >= smaller->time &&
           larger->time * smaller->bytes <= FAR * smaller->time * larger->bytes;
}

static gboolean fits_neighbours(const Sample *samples, int n, const gboolean *missed, int index)
{
    int before = index - 1, after = index + 1;
    while (before >= 0 && missed[before])
        before--;
    while (after < n && missed[after])
        after++;
    return (before < 0 || can_follow(&samples[before], &samples[index])) &&
           (after >= n || can_follow(&samples[index], &samples[after]));
}

GArray *piecewise_remove_outliers(GArray *samples)
{
    GArray *outliers = g_array_new(FALSE, FALSE, sizeof(Sample));
    guint n = samples->len;
    if (n < MIN_SAMPLES)
        return outliers;
    g_autofree Sample *all = g_memdup2(samples->data, n * sizeof(Sample));
    g_autofree gboolean *missed = g_new0(gboolean, n);
    mark_missed(all, n, missed);
    g_array_set_size(samples, 0);
    for (guint i = 0; i < n; i++) {
        gboolean outlier = missed[i] && !fits_neighbours(all, (int)n, missed, (int)i);
        g_array_append_val(outlier ? outliers : samples, all[i]);
    }
    return outliers;
}
