#include "models/calibration/possible_times.h"

/* Each is several times beyond the best hardware, so that no real row is refused. */
static const double LEAST_BETWEEN_CORES = 10e-9, LEAST_BETWEEN_NODES = 100e-9;
static const double LEAST_IN_A_STREAM = 0.1e-9;
static const double MOST_BYTES_A_SECOND = 10e12;

static char *too_fast(double bytes, double seconds, double least, const char *what)
{
    if (seconds <= 0)
        return NULL;
    if (seconds < least)
        return g_strdup_printf("no machine does %s in %.3g us", what, seconds * 1e6);
    if (bytes > seconds * MOST_BYTES_A_SECOND)
        return g_strdup_printf("no machine moves a rank's %.0f bytes in %.3g us", bytes,
                               seconds * 1e6);
    return NULL;
}

/* In the other collectives, most ranks may return before any message has arrived. */
static gboolean waits_for_another_node(const MeasuredCall *call)
{
    return call->ranks_per_node > 0 && call->ranks_per_node < call->ranks &&
           (g_str_has_prefix(call->collective, "all") || g_str_equal(call->collective, "barrier"));
}

char *call_impossibility(const MeasuredCall *call)
{
    gboolean is_empty = call->bytes == 0 || call->count == 0;
    if (call->ranks < 2 || (is_empty && !g_str_equal(call->collective, "barrier")))
        return NULL;
    /* A count alone stands for at least as many bytes. */
    double bytes = (double)MAX(call->bytes, call->count) / (call->whole_vector ? call->ranks : 1);
    return waits_for_another_node(call) ? too_fast(bytes, call->seconds, LEAST_BETWEEN_NODES,
                                                   "a collective of several nodes")
                                        : too_fast(bytes, call->seconds, LEAST_BETWEEN_CORES,
                                                   "a collective of several ranks");
}

/* A pair's level is often a guess, so it does not raise the limit. */
char *pair_impossibility(const MeasuredPair *pair)
{
    return too_fast(pair->bytes, pair->seconds,
                    pair->window > 1 ? LEAST_IN_A_STREAM : LEAST_BETWEEN_CORES,
                    "a message between two ranks");
}

char *memory_impossibility(double bytes, double seconds)
{
    return too_fast(bytes, seconds, 0, "a copy");
}
