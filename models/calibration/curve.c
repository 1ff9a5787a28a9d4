#include "models/calibration/curve.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/support/error.h"

/* Messages of this size outlast the burst that a shaper or a buffer lets through. */
enum { SUSTAINED_BYTES = 64 << 10 };

static const double NOISE = 0.015;

static const Sample *last_of(const GArray *samples)
{
    return &g_array_index(samples, Sample, samples->len - 1);
}

GArray *curve_clean_samples(Measurements *measurements, Series series)
{
    GArray *samples = piecewise_condense(measurements->series[series]);
    g_autoptr(GArray) outliers = piecewise_remove_outliers(samples);
    for (guint i = 0; i < outliers->len; i++) {
        const Sample *outlier = &g_array_index(outliers, Sample, i);
        measurements_warn(measurements,
                          "%s: left out %.6g us at %.0f bytes, an outlier among its neighbours",
                          series_titles[series], outlier->time * 1e6, outlier->bytes);
    }
    return samples;
}

static double find_rate(const GArray *samples)
{
    if (last_of(samples)->time < 1.5 * g_array_index(samples, Sample, 0).time)
        return 0;
    g_autoptr(GArray) pieces = piecewise_fit(samples, NOISE);
    const Piece *last = piecewise_find(pieces, INFINITY);
    double rate = last_of(samples)->bytes / last_of(samples)->time;
    for (const Sample *sample = (Sample *)samples->data; sample <= last_of(samples); sample++)
        if (sample->bytes >= SUSTAINED_BYTES)
            rate = fmax(rate, sample->bytes / sample->time);
    /* The slope is the rate without the latency, unless it is too slight to be trusted. */
    return last->slope * last->last > last->intercept / 2 ? fmax(rate, 1 / last->slope) : rate;
}

/* An idle link may let a short message through faster than it could a stream of them. Collectives
 * send streams, so the model keeps to the link's rate. */
static void remove_bursts(Measurements *measurements, Series series, GArray *samples, double rate)
{
    for (guint i = samples->len; i-- > 0;) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        if (sample->bytes / sample->time < 1.1 * rate)
            continue;
        measurements_warn(measurements,
                          "%s: left out %.0f bytes, which passed in a burst at %.1f times the rate "
                          "that large messages sustain",
                          series_titles[series], sample->bytes,
                          sample->bytes / sample->time / rate);
        g_array_remove_index(samples, i);
    }
}

static void warn_of_spread(Measurements *measurements, Series series, const GArray *pieces)
{
    const GArray *all = measurements->series[series];
    guint far = 0;
    for (guint i = 0; i < all->len; i++) {
        const Sample *sample = &g_array_index(all, Sample, i);
        far += fabs(log(piecewise_time(pieces, sample->bytes) / sample->time)) > log(1.2);
    }
    if (4 * far > all->len)
        measurements_warn(measurements,
                          "%s: %u of %u times are more than 20%% from the fit; they are noisy, or "
                          "come from different networks",
                          series_titles[series], far, all->len);
}

static void warn_of_suspects(Measurements *measurements, Series series, const Curve *curve)
{
    const char *title = series_titles[series];
    const Sample *first = (Sample *)curve->samples->data, *last = last_of(curve->samples);
    if (first->time < 30e-9 || first->time > 0.1 || curve->rate > 1e12)
        measurements_warn(measurements,
                          "%s: %.0f bytes take %.3g us and %.0f take %.3g us, unlike any cluster; "
                          "are the times in microseconds?",
                          title, first->bytes, first->time * 1e6, last->bytes, last->time * 1e6);
    else if (series == SERIES_BETWEEN && first->time < 0.8e-6)
        measurements_warn(measurements,
                          "%s: a latency of %.2f us suggests that both ranks shared a node; if so, "
                          "give this file as --within and measure again across two nodes",
                          title, first->time * 1e6);
    if (last->bytes < SUSTAINED_BYTES)
        measurements_warn(measurements,
                          "%s: the largest message has %.0f bytes, so times of large ones are a "
                          "guess; measure up to 4M",
                          title, last->bytes);
    if (first->bytes > 1024)
        measurements_warn(measurements,
                          "%s: the smallest message has %.0f bytes, so the latency is a guess",
                          title, first->bytes);
    warn_of_spread(measurements, series, curve->pieces);
}

/* By the medians of the first and last thirds, which a few outliers do not move. */
static gboolean falls(const GArray *measured)
{
    g_autoptr(GArray) samples = piecewise_condense(measured);
    Sample *all = (Sample *)samples->data;
    const size_t stride = sizeof(Sample) / sizeof(double), third = MAX(samples->len / 3, 1);
    return gsl_stats_median(&all[samples->len - third].time, stride, third) <
           gsl_stats_median(&all->time, stride, third) / 2;
}

Curve *curve_fit(Measurements *measurements, Series series, double known_rate, GError **error)
{
    g_autoptr(Curve) curve = g_new0(Curve, 1);
    curve->samples = curve_clean_samples(measurements, series);
    if (curve->samples->len < 2) {
        fail_input(error, "%s: a fit needs at least two message sizes", series_titles[series]);
        return NULL;
    }
    if (falls(measurements->series[series])) {
        fail_input(error, "%s: the times fall as the messages grow", series_titles[series]);
        return NULL;
    }
    curve->rate = fmax(find_rate(curve->samples), known_rate);
    if (curve->rate == 0) {
        fail_input(error,
                   "%s: no message is large enough to show the bandwidth; measure up to 4M%s",
                   series_titles[series], series == SERIES_BETWEEN ? " or give --bandwidth" : "");
        return NULL;
    }
    curve->rate = fmax(curve->rate, last_of(curve->samples)->bytes / last_of(curve->samples)->time);
    if (series == SERIES_BETWEEN)
        remove_bursts(measurements, series, curve->samples, curve->rate);
    for (int step = 0; !curve->pieces || curve->pieces->len > CURVE_MAX_PIECES; step++) {
        g_clear_pointer(&curve->pieces, g_array_unref);
        curve->pieces =
            piecewise_fit_bounded(curve->samples, NOISE * pow(1.3, step), 1 / curve->rate);
    }
    warn_of_suspects(measurements, series, curve);
    return g_steal_pointer(&curve);
}

Curve *curve_new_line(double latency, double rate)
{
    Curve *curve = g_new(Curve, 1);
    *curve = (Curve){g_array_new(FALSE, FALSE, sizeof(Sample)),
                     g_array_new(FALSE, FALSE, sizeof(Piece)), rate};
    g_array_append_vals(curve->pieces, &(Piece){.intercept = latency, .slope = 1 / rate}, 1);
    return curve;
}

void curve_free(Curve *curve)
{
    g_clear_pointer(&curve->samples, g_array_unref);
    g_clear_pointer(&curve->pieces, g_array_unref);
    g_free(curve);
}

gint64 curve_next_break(const Curve *curve, gint64 limit, gint64 bytes)
{
    gint64 next = limit > bytes ? limit : G_MAXINT64;
    for (guint i = 0; i < curve->pieces->len; i++) {
        double from = g_array_index(curve->pieces, Piece, i).from;
        /* SimGrid reads these sizes as int. */
        if (from < 1 << 30 && (gint64)from > bytes)
            next = MIN(next, (gint64)from);
    }
    return next;
}

gint64 curve_find_handshake(const Curve *curve)
{
    const Piece *pieces = (const Piece *)curve->pieces->data;
    /* A handshake is a round trip; but libraries hide part of it behind the first data. */
    double largest = pieces[0].intercept / 2;
    gint64 bytes = 0;
    for (guint i = 1; i < curve->pieces->len; i++) {
        const Piece *before = &pieces[i - 1], *after = &pieces[i];
        double time = before->intercept + before->slope * after->from;
        double jump = fmin(after->intercept + after->slope * after->from - time,
                           after->intercept - before->intercept);
        if (jump > fmax(largest, 0.1 * time) && after->from >= 1024 && after->from <= 512 << 10) {
            largest = jump;
            bytes = (gint64)pieces[i].from;
        }
    }
    return bytes;
}
