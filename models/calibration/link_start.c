#include "models/calibration/link_start.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/calibration/node_ranges.h"
#include "models/support/error.h"

const char *const transport_names[] = {"auto", "tcp", "rdma", NULL};

enum { LARGE_BYTES = 256 << 10 };

/* No RDMA network is this slow, and a kernel's TCP is seldom faster. */
static const double TCP_LATENCY = 8e-6;

/* Each side's part of a small message's time, where no stream was measured. */
static const double OVERHEAD_SHARE = 0.15;

/* Sets what a ping-pong cannot show, because it never loads both directions at once. */
static void apply_transport(Transport transport, double small_message_time, Platform *platform)
{
    gboolean tcp =
        transport == TRANSPORT_AUTO ? small_message_time > TCP_LATENCY : transport == TRANSPORT_TCP;
    platform->cross_traffic = tcp;
    platform->serial_exchange = tcp ? platform->eager_limit : PLATFORM_NEVER;
}

typedef struct {
    double gap;  /* between small messages; 0 if unknown */
    double rate; /* the best; 0 if unknown */
} Throughput;

static Throughput summarise_stream(Measurements *measurements)
{
    g_autoptr(GArray) samples = curve_clean_samples(measurements, SERIES_STREAM);
    double gaps[PIECEWISE_MAX_SAMPLES], rate = 0;
    guint n = 0;
    for (guint i = 0; i < samples->len; i++) {
        Sample sample = g_array_index(samples, Sample, i);
        if (sample.bytes <= 64)
            gaps[n++] = sample.time;
        if (sample.bytes >= 16 << 10)
            rate = fmax(rate, sample.bytes / sample.time);
    }
    return (Throughput){n > 0 ? gsl_stats_median(gaps, 1, n) : 0, rate};
}

/* The size from which an exchange is nearer to two ping-pong times than to one, by the cut that the
 * most samples agree with. Leaves `platform` as it is if no large exchange was measured. */
static void fit_exchange(Measurements *measurements, const Curve *between, Platform *platform)
{
    g_autoptr(GArray) samples = piecewise_condense(measurements->series[SERIES_EXCHANGE]);
    double lead = 0, best = 0;
    for (guint i = samples->len; i-- > 0;) {
        Sample sample = g_array_index(samples, Sample, i);
        if (sample.bytes < (double)platform->eager_limit)
            break;
        if (i == samples->len - 1)
            platform->serial_exchange = PLATFORM_NEVER;
        lead += sample.time > 1.5 * piecewise_time(between->pieces, sample.bytes) ? 1 : -1;
        if (lead > best) {
            best = lead;
            platform->serial_exchange = (gint64)sample.bytes;
        }
    }
}

static Overheads choose_overheads(const Figures *given, Throughput stream,
                                  double small_message_time)
{
    double each = OVERHEAD_SHARE * small_message_time;
    if (stream.gap > 0)
        each = fmin(stream.gap, 0.4 * small_message_time);
    gboolean firm = given->stated[FIGURE_SEND_OVERHEAD] || given->stated[FIGURE_RECEIVE_OVERHEAD];
    return (Overheads){figures_get(given, FIGURE_SEND_OVERHEAD, each),
                       figures_get(given, FIGURE_RECEIVE_OVERHEAD, each), firm,
                       !firm && stream.gap == 0};
}

static Curve *fit_between(Measurements *measurements, const Figures *given, Throughput stream,
                          int links, GError **error)
{
    double stated_rate = figures_get(given, FIGURE_BANDWIDTH, 0);
    double rate = fmax(stated_rate, stream.rate);
    if (measurements->series[SERIES_BETWEEN]->len > 0) {
        /* One message may be slower than the link, but only a large one can show that. */
        g_autoptr(GArray) samples = piecewise_condense(measurements->series[SERIES_BETWEEN]);
        gboolean shows_rate = g_array_index(samples, Sample, samples->len - 1).bytes >= LARGE_BYTES;
        Curve *curve = curve_fit(measurements, SERIES_BETWEEN, shows_rate ? 0 : rate, error);
        if (curve && given->stated[FIGURE_LATENCY])
            measurements_warn(measurements, "--latency is not used, as the latency was measured");
        if (curve && stated_rate > 0 &&
            curve->rate > 1.02 * stated_rate * node_get(&given->node, NODE_PORTS, 1))
            measurements_warn(measurements,
                              "--bandwidth is not used, as messages were measured to be faster");
        return curve;
    }
    if (rate == 0 || !given->stated[FIGURE_LATENCY]) {
        fail_input(error,
                   "nothing shows the latency between nodes: add the output of osu_latency "
                   "or another ping-pong, or give --latency%s",
                   rate == 0 ? " and --bandwidth" : "");
        return NULL;
    }
    double wire = links * given->value[FIGURE_LATENCY];
    Overheads overheads = choose_overheads(given, stream, wire / (1 - 2 * OVERHEAD_SHARE));
    return curve_new_line(wire + overheads.send + overheads.receive, rate);
}

static double port_bandwidth(const Figures *given, Throughput stream, const Curve *between)
{
    double ports = node_get(&given->node, NODE_PORTS, 1);
    if (given->stated[FIGURE_BANDWIDTH])
        return fmax(given->value[FIGURE_BANDWIDTH], between->rate / ports);
    return fmax(between->rate, stream.rate / ports);
}

Curve *link_start(Measurements *measurements, const Figures *given, Transport transport,
                  Platform *platform, GError **error)
{
    Throughput stream = summarise_stream(measurements);
    Curve *between =
        fit_between(measurements, given, stream, platform->topology.nearest_links, error);
    if (!between)
        return NULL;
    double latency = piecewise_time(between->pieces, 0);
    gint64 handshake = curve_find_handshake(between);
    Overheads overheads = choose_overheads(given, stream, latency);
    if (overheads.send + overheads.receive > 0.9 * latency)
        measurements_warn(measurements,
                          "the overheads are cut to fit in the %.3g us of a small message",
                          latency * 1e6);
    platform->eager_limit = handshake > 0 ? handshake : platform->eager_limit;
    figures_apply_one(given, FIGURE_EAGER_LIMIT, platform);
    apply_transport(transport, latency, platform);
    fit_exchange(measurements, between, platform);
    for (Figure figure = FIGURE_SERIAL_EXCHANGE; figure < N_FIGURES; figure++)
        figures_apply_one(given, figure, platform);
    platform->bandwidth = port_bandwidth(given, stream, between);
    platform->node = given->node;
    node_ranges_between(between, overheads, platform->eager_limit, platform);
    return between;
}
