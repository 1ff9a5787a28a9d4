#include "models/loggp/loggp_fit.h"

#include <math.h>

enum { MAX_SAMPLES = 1500 };

#define FINEST_TOLERANCE 1e-7
#define ROUNDING_STEPS_PER_SECOND 1e13

static const LoggpSample *sample_at(const GArray *samples, guint index)
{
    return &g_array_index(samples, LoggpSample, index);
}

void loggp_fit_add(GArray *samples, const LoggpSample *sample)
{
    guint index = samples->len;
    while (index > 0 && sample_at(samples, index - 1)->bytes > sample->bytes)
        index--;
    g_array_insert_vals(samples, index, sample, 1);
}

static double allowance(const LoggpSample *first, const LoggpSample *last, const LoggpSample *at,
                        double tolerance)
{
    return first->noise + last->noise + at->noise + tolerance * at->seconds[QUANTITY_WIRE];
}

static double slope(const LoggpSample *first, const LoggpSample *last, LoggpQuantity quantity)
{
    double rise = last->seconds[quantity] - first->seconds[quantity];
    return fabs(rise) <= first->noise + last->noise ? 0
                                                    : rise / (double)(last->bytes - first->bytes);
}

/* Whether samples `from` to `to` follow one protocol, with every quantity on a straight line. */
static gboolean are_in_line(const GArray *samples, guint from, guint to, double tolerance)
{
    const LoggpSample *first = sample_at(samples, from), *last = sample_at(samples, to);
    for (const LoggpSample *at = first + 1; at <= last; at++) {
        if (at->eager != first->eager)
            return FALSE;
        for (LoggpQuantity quantity = 0; quantity < N_QUANTITIES; quantity++) {
            double expected = first->seconds[quantity] +
                              slope(first, last, quantity) * (double)(at->bytes - first->bytes);
            if (fabs(at->seconds[quantity] - expected) > allowance(first, last, at, tolerance))
                return FALSE;
        }
    }
    return TRUE;
}

/* Sizes double, and a gap that continues the line on neither of its sides is halved. Small sizes
 * are settled first, before large ones have cost the simulated clock its precision. */
gint64 loggp_fit_next_size(const GArray *samples)
{
    if (samples->len == 0)
        return 1;
    gint64 largest = sample_at(samples, samples->len - 1)->bytes;
    gboolean at_end = largest >= LOGGP_FIT_MAX_BYTES;
    for (guint i = 0; i + (at_end ? 1 : 2) < samples->len && samples->len < MAX_SAMPLES; i++) {
        gint64 low = sample_at(samples, i)->bytes, high = sample_at(samples, i + 1)->bytes;
        if (high - low > 1 && !(i > 0 && are_in_line(samples, i - 1, i + 1, FINEST_TOLERANCE)) &&
            !(i + 2 < samples->len && are_in_line(samples, i, i + 2, FINEST_TOLERANCE)))
            return low + (high - low) / 2;
    }
    return at_end ? 0 : 2 * largest;
}

static double tidy(double seconds)
{
    return MAX(round(seconds * ROUNDING_STEPS_PER_SECOND) / ROUNDING_STEPS_PER_SECOND, 0);
}

/* The line from `first` to `last`, held to a slope and a value at size `origin` of at least 0. */
static LoggpOverhead line(const LoggpSample *first, const LoggpSample *last, LoggpQuantity quantity,
                          int origin)
{
    double per_byte = MAX(slope(first, last, quantity), 0);
    double at_origin = first->seconds[quantity] - per_byte * (double)(first->bytes - origin);
    return (LoggpOverhead){tidy(at_origin), per_byte};
}

static LoggpSegment segment_through(const LoggpSample *first, const LoggpSample *last)
{
    LoggpOverhead wire = line(first, last, QUANTITY_WIRE, 1);
    double transfer = wire.per_byte * (double)(first->bytes - 1);
    return (LoggpSegment){
        .min_bytes = first->bytes,
        .L = wire.fixed,
        .G = wire.per_byte,
        .g = CLAMP(tidy(first->seconds[QUANTITY_OCCUPANCY] - transfer), 0, wire.fixed),
        .send = line(first, last, QUANTITY_SEND, 0),
        .isend = line(first, last, QUANTITY_ISEND, 0),
        .receive = line(first, last, QUANTITY_RECEIVE, 0)};
}

/* Two neighbours across a step are in line too, but the model cannot express that line. */
static gboolean reproduces(const LoggpSample *first, const LoggpSample *last, double tolerance)
{
    LoggpSegment segment = segment_through(first, last);
    double bytes = (double)last->bytes;
    const double modelled[] = {[QUANTITY_SEND] = loggp_overhead(segment.send, bytes),
                               [QUANTITY_ISEND] = loggp_overhead(segment.isend, bytes),
                               [QUANTITY_RECEIVE] = loggp_overhead(segment.receive, bytes),
                               [QUANTITY_WIRE] = segment.L + loggp_transfer(&segment, bytes)};
    /* The slope's noise grows with the distance back to size 0. */
    double leverage = bytes / (double)(last->bytes - first->bytes);
    for (LoggpQuantity quantity = 0; quantity < G_N_ELEMENTS(modelled); quantity++) {
        if (fabs(modelled[quantity] - last->seconds[quantity]) >
            allowance(first, last, last, tolerance) * MIN(leverage, 4))
            return FALSE;
    }
    return TRUE;
}

static guint segment_end(const GArray *samples, guint from, double tolerance)
{
    guint to = from;
    while (to + 1 < samples->len && are_in_line(samples, from, to + 1, tolerance))
        to++;
    while (to > from && !reproduces(sample_at(samples, from), sample_at(samples, to), tolerance))
        to--;
    return to;
}

/* Sizes that were not measured lie on the line that leaves the last sample. */
static guint next_start(const GArray *samples, guint from, guint to)
{
    gboolean gap_follows = to + 1 < samples->len &&
                           sample_at(samples, to + 1)->bytes > sample_at(samples, to)->bytes + 1;
    return gap_follows && to > from ? to : to + 1;
}

static gboolean split(const GArray *samples, double tolerance, LoggpLink *link)
{
    link->n_segments = 0;
    for (guint from = 0, to; from < samples->len; from = next_start(samples, from, to)) {
        if (link->n_segments == LOGGP_MAX_SEGMENTS)
            return FALSE;
        to = segment_end(samples, from, tolerance);
        link->segments[link->n_segments++] =
            segment_through(sample_at(samples, from), sample_at(samples, to));
    }
    return TRUE;
}

LoggpLink loggp_fit_link(const GArray *samples)
{
    const LoggpSample *largest = sample_at(samples, samples->len - 1);
    gboolean shared = largest->seconds[QUANTITY_OCCUPANCY] > largest->seconds[QUANTITY_WIRE] / 100;
    LoggpLink link = {.sharing = shared ? LOGGP_SHARED : LOGGP_UNLIMITED};
    double tolerance = 4 * FINEST_TOLERANCE;
    while (!split(samples, tolerance, &link) && tolerance < 1)
        tolerance *= 2;
    link.segments[0].min_bytes = 0;
    return link;
}

gint64 loggp_fit_eager_limit(const GArray *samples)
{
    for (guint i = 0; i < samples->len; i++) {
        if (!sample_at(samples, i)->eager)
            return i == 0 ? -1 : sample_at(samples, i - 1)->bytes;
    }
    return LOGGP_NO_EAGER_LIMIT;
}
