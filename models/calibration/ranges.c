/* On a platform without a node, a message of m bytes takes
 *
 *     overheads(m) + latency_factor(m) * latency + m / (bandwidth_factor(m) * bandwidth)
 *
 * where only the latency and the bandwidth depend on the route. So one set of factors must serve
 * both curves. Between nodes they are solved for exactly. What is left free, how much of each piece
 * is overhead and how the loopback link compares with the network, is chosen for the other curve.
 */
#include "models/calibration/ranges.h"

#include <math.h>

G_STATIC_ASSERT(2 * CURVE_MAX_PIECES <= PLATFORM_MAX_RANGES);

/* SimGrid needs some latency on the wire. */
static const double MOST_OVERHEAD = 0.9;

typedef struct {
    double fixed, per_byte;
} LinearCost;

typedef struct {
    const Curve *between, *within;
    Overheads overheads;
    gint64 eager_limit;
    int n_ranges;
    gint64 starts[PLATFORM_MAX_RANGES];
    LinearCost loopback; /* each term of the loopback link's time, over the network's */
} RangeProblem;

static LinearCost line_at(const Curve *curve, double bytes)
{
    const Piece *piece = piecewise_find(curve->pieces, bytes);
    return (LinearCost){piece->intercept, piece->slope};
}

/* The x with x + wire = between and x + ratio * wire = within, kept from 0 to `most`. */
static double common_part(double between, double within, double ratio, double most)
{
    return fmax(0, fmin((within - ratio * between) / (1 - ratio), most));
}

/* Both sides' overheads together. SMPI charges a blocking rendezvous none, so it gets none. */
static LinearCost overhead_in(const RangeProblem *problem, int range)
{
    double bytes = (double)problem->starts[range];
    if (bytes >= (double)problem->eager_limit)
        return (LinearCost){0, 0};
    LinearCost between = line_at(problem->between, bytes);
    double most = MOST_OVERHEAD * between.fixed;
    /* What a byte costs beyond the link's rate is the copying of eager messages, on both sides. */
    LinearCost overhead = {fmin(problem->overheads.send + problem->overheads.receive, most),
                           fmax(between.per_byte - 1 / problem->between->rate, 0)};
    if (problem->overheads.firm)
        return (LinearCost){overhead.fixed, 0};
    if (!problem->within)
        return overhead;
    LinearCost within = line_at(problem->within, bytes);
    LinearCost ratio = problem->loopback;
    double per_byte =
        common_part(between.per_byte, within.per_byte, ratio.per_byte, overhead.per_byte);
    /* The fixed part makes up for a slope that is out of reach, in the middle of the range. */
    double middle = sqrt(fmax(bytes, 1) * (double)problem->starts[range + 1]);
    double slope = per_byte + ratio.per_byte * (between.per_byte - per_byte);
    double wanted = within.fixed + (within.per_byte - slope) * middle;
    return (LinearCost){common_part(between.fixed, wanted, ratio.fixed, most), per_byte};
}

static double miss_within(const RangeProblem *problem)
{
    const GArray *samples = problem->within->samples;
    double miss = 0;
    int range = 0;
    for (guint i = 0; i < samples->len; i++) {
        Sample sample = g_array_index(samples, Sample, i);
        while (range + 1 < problem->n_ranges && (double)problem->starts[range + 1] <= sample.bytes)
            range++;
        LinearCost between = line_at(problem->between, sample.bytes);
        LinearCost overhead = overhead_in(problem, range);
        double fixed = overhead.fixed + problem->loopback.fixed * (between.fixed - overhead.fixed);
        double per_byte =
            overhead.per_byte + problem->loopback.per_byte * (between.per_byte - overhead.per_byte);
        /* Concave, so that most sizes are met well even if a few are out of reach. */
        double error = fabs((fixed + per_byte * sample.bytes) / sample.time - 1);
        miss += 0.1 * log1p(error / 0.05) / samples->len;
    }
    /* Of fits that are about as good, take the one with the overhead that was expected. */
    double expected = problem->overheads.send + problem->overheads.receive;
    return miss + 0.02 * fabs(overhead_in(problem, 0).fixed - expected) /
                      fmax(line_at(problem->between, 0).fixed, 1e-9);
}

/* Tries ratios from 1/3000 to 20, 3% apart. None is 1, which common_part() could not take. */
static LinearCost find_loopback(RangeProblem problem)
{
    LinearCost best = {0.5, 0.5};
    double least = INFINITY;
    for (int fixed = -270; fixed < 100; fixed++) {
        for (int per_byte = -270; per_byte < 100; per_byte++) {
            problem.loopback = (LinearCost){pow(1.03, fixed + 0.5), pow(1.03, per_byte + 0.5)};
            double miss = miss_within(&problem);
            if (miss < least) {
                least = miss;
                best = problem.loopback;
            }
        }
    }
    return best;
}

/* The next size above `bytes` at which something changes; G_MAXINT64 if there is none. */
static gint64 next_change(const RangeProblem *problem, gint64 bytes)
{
    gint64 next = curve_next_break(problem->between, problem->eager_limit, bytes);
    return problem->within ? curve_next_break(problem->within, next, bytes) : next;
}

static PlatformRange range_at(const RangeProblem *problem, int range, double wire_latency)
{
    gint64 bytes = problem->starts[range];
    LinearCost between = line_at(problem->between, (double)bytes);
    LinearCost overhead = overhead_in(problem, range);
    double both = problem->overheads.send + problem->overheads.receive;
    double sender = both > 0 ? problem->overheads.send / both : 0.5;
    return (PlatformRange){
        .min_bytes = bytes,
        .latency_factor = fmax((between.fixed - overhead.fixed) / wire_latency, 0.01),
        .bandwidth_factor = 1 / (problem->between->rate * (between.per_byte - overhead.per_byte)),
        .send = {overhead.fixed * sender, overhead.per_byte / 2},
        .receive = {overhead.fixed * (1 - sender), overhead.per_byte / 2},
    };
}

void ranges_fit(const Curve *between, const Curve *within, Overheads overheads, Platform *platform)
{
    RangeProblem problem = {between, within, overheads, platform->eager_limit, .n_ranges = 0};
    for (gint64 bytes = 0; bytes < G_MAXINT64; bytes = next_change(&problem, bytes))
        problem.starts[problem.n_ranges++] = bytes;
    if (within)
        problem.loopback = find_loopback(problem);
    double wire_latency = fmax(line_at(between, 0).fixed - overhead_in(&problem, 0).fixed, 1e-9);
    platform->bandwidth = between->rate;
    platform->latency = wire_latency / platform->topology.nearest_links;
    if (within) {
        platform->loopback_latency = problem.loopback.fixed * wire_latency;
        platform->loopback_bandwidth = between->rate / problem.loopback.per_byte;
    }
    platform->n_ranges = problem.n_ranges;
    for (int range = 0; range < problem.n_ranges; range++)
        platform->ranges[range] = range_at(&problem, range, wire_latency);
}
