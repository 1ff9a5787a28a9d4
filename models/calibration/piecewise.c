#include "models/calibration/piecewise.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/support/lists.h"

/* What one more piece must save, in squared errors of the size of the tolerance. */
static const double PIECE_COST = 6;

static int by_size(gconstpointer a, gconstpointer b)
{
    const Sample *left = a, *right = b;
    if (left->bytes != right->bytes)
        return left->bytes < right->bytes ? -1 : 1;
    return COMPARE(left->time, right->time);
}

/* Replaces each run of sizes within a factor `span` of its first by its medians. */
static GArray *merge_runs(const GArray *sorted, double span)
{
    const Sample *samples = (const Sample *)sorted->data;
    GArray *merged = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_autofree double *times = g_new(double, sorted->len);
    for (guint first = 0, n; first < sorted->len; first += n) {
        const Sample *run = samples + first;
        for (n = 0; first + n < sorted->len && run[n].bytes <= run[0].bytes * span; n++)
            times[n] = run[n].time;
        Sample middle = {(run[(n - 1) / 2].bytes + run[n / 2].bytes) / 2,
                         gsl_stats_median(times, 1, n)};
        g_array_append_val(merged, middle);
    }
    return merged;
}

GArray *piecewise_condense(const GArray *samples)
{
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_array_append_vals(sorted, samples->data, samples->len);
    g_array_sort(sorted, by_size);
    GArray *merged = merge_runs(sorted, 1);
    for (int percent = 1; merged->len > PIECEWISE_MAX_SAMPLES; percent *= 2) {
        g_array_unref(merged);
        merged = merge_runs(sorted, 1 + percent / 100.0);
    }
    return merged;
}

static double squared_error(const Piece *piece, const Sample *samples, guint n)
{
    double sum = 0;
    for (guint i = 0; i < n; i++)
        sum += pow((piece->intercept + piece->slope * samples[i].bytes) / samples[i].time - 1, 2);
    return sum;
}

/* Least relative squares. Where that takes a term past its bound, the best line has it there. */
static Piece fit_line(const Sample *samples, guint n, double least_slope)
{
    double bytes[PIECEWISE_MAX_SAMPLES], rest[PIECEWISE_MAX_SAMPLES];
    double weights[PIECEWISE_MAX_SAMPLES], unused;
    Piece piece = {.first = samples[0].bytes, .last = samples[n - 1].bytes};
    for (guint i = 0; i < n; i++) {
        bytes[i] = samples[i].bytes;
        rest[i] = samples[i].time - least_slope * bytes[i];
        weights[i] = pow(samples[0].time / samples[i].time, 2);
    }
    if (n > 1)
        gsl_fit_wlinear(bytes, 1, weights, 1, rest, 1, n, &piece.intercept, &piece.slope, &unused,
                        &unused, &unused, &unused);
    if (piece.slope <= 0) {
        piece.slope = 0;
        piece.intercept = fmax(gsl_stats_wmean(weights, 1, rest, 1, n), 0);
    } else if (piece.intercept < 0) {
        piece.intercept = 0;
        gsl_fit_wmul(bytes, 1, weights, 1, rest, 1, n, &piece.slope, &unused, &unused);
    }
    piece.slope = least_slope + fmax(piece.slope, 0);
    return piece;
}

/* Where the lines cross, if that is between their samples; else midway, as a ratio. */
static double boundary(const Piece *before, const Piece *after)
{
    double crossing = (after->intercept - before->intercept) / (before->slope - after->slope);
    gboolean between = crossing > before->last && crossing <= after->first;
    double bytes = between ? crossing : sqrt(before->last * after->first);
    return MIN(MAX(round(bytes), floor(before->last) + 1), after->first);
}

GArray *piecewise_fit_bounded(const GArray *samples, double tolerance, double least_slope)
{
    const Sample *all = (const Sample *)samples->data;
    guint n = samples->len;
    g_assert(n >= 1 && n <= PIECEWISE_MAX_SAMPLES);

    /* The best cost of the first `end` samples, and where its last piece starts. */
    double cost[PIECEWISE_MAX_SAMPLES + 1] = {0, INFINITY};
    guint start[PIECEWISE_MAX_SAMPLES + 1] = {0};
    for (guint end = 2; end <= n; end++) {
        cost[end] = INFINITY;
        for (guint first = 0; first + 2 <= end; first++) {
            Piece piece = fit_line(all + first, end - first, least_slope);
            double total = cost[first] + PIECE_COST * tolerance * tolerance +
                           squared_error(&piece, all + first, end - first);
            if (total < cost[end]) {
                cost[end] = total;
                start[end] = first;
            }
        }
    }

    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (guint end = n; end > 0; end = start[end]) {
        Piece piece = fit_line(all + start[end], end - start[end], least_slope);
        if (pieces->len > 0)
            g_array_index(pieces, Piece, 0).from = boundary(&piece, (Piece *)pieces->data);
        g_array_prepend_val(pieces, piece);
    }
    return pieces;
}

GArray *piecewise_fit(const GArray *samples, double tolerance)
{
    return piecewise_fit_bounded(samples, tolerance, 0);
}

const Piece *piecewise_find(const GArray *pieces, double bytes)
{
    guint index = pieces->len - 1;
    while (index > 0 && g_array_index(pieces, Piece, index).from > bytes)
        index--;
    return &g_array_index(pieces, Piece, index);
}

double piecewise_time(const GArray *pieces, double bytes)
{
    const Piece *piece = piecewise_find(pieces, bytes);
    return piece->intercept + piece->slope * bytes;
}
