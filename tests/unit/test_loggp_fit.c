/* Fitting recovers a model that is known, from timings computed here. */
#include <math.h>

#include "models/loggp/loggp_fit.h"

typedef LoggpSample (*Machine)(gint64 bytes);

static GArray *measure(Machine machine)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(LoggpSample));
    for (gint64 bytes; (bytes = loggp_fit_next_size(samples)) > 0;) {
        LoggpSample sample = machine(bytes);
        loggp_fit_add(samples, &sample);
    }
    return samples;
}

/* Slower from 777 bytes, with more overhead from 800, and rendezvous from 12,345. */
static LoggpSample three_breaks(gint64 bytes)
{
    double transfer = (double)(bytes - 1) * (bytes < 777 ? 1e-10 : 3e-10);
    double overhead = bytes < 800 ? 1e-7 : 2e-7 + 1e-11 * (double)bytes;
    return (LoggpSample){bytes,
                         bytes < 12345,
                         {overhead, 5e-8, 4e-8, 1e-6 + transfer, 2e-9 + transfer},
                         .noise = 2e-12};
}

static void test_breakpoints(void)
{
    g_autoptr(GArray) samples = measure(three_breaks);
    LoggpLink link = loggp_fit_link(samples);
    g_assert_cmpint(samples->len, <, 80);
    g_assert_cmpint(loggp_fit_eager_limit(samples), ==, 12344);
    g_assert_cmpint(link.sharing, ==, LOGGP_SHARED);
    g_assert_cmpint(link.n_segments, ==, 4);
    const gint64 starts[] = {0, 777, 800, 12345};
    for (int i = 0; i < 4; i++) {
        const LoggpSegment *segment = &link.segments[i];
        g_assert_cmpint(segment->min_bytes, ==, starts[i]);
        g_assert_cmpfloat_with_epsilon(segment->L, 1e-6, 1e-12);
        g_assert_cmpfloat_with_epsilon(segment->g, 2e-9, 1e-12);
        g_assert_cmpfloat_with_epsilon(segment->G, i == 0 ? 1e-10 : 3e-10, 1e-16);
        g_assert_cmpfloat_with_epsilon(segment->send.per_byte, i < 2 ? 0 : 1e-11, 1e-16);
    }
}

static LoggpSample bends_at_a_sample(gint64 bytes)
{
    double wire = 1e-6 + 1e-9 * (double)bytes - 5e-10 * (double)MAX(bytes - 4096, 0);
    return (LoggpSample){bytes, TRUE, {[QUANTITY_WIRE] = wire}, .noise = 2e-12};
}

static void test_bend(void)
{
    g_autoptr(GArray) samples = measure(bends_at_a_sample);
    LoggpLink link = loggp_fit_link(samples);
    g_assert_cmpint(link.n_segments, ==, 2);
    g_assert_cmpint(link.segments[1].min_bytes, ==, 4096);
}

static LoggpSample no_straight_part(gint64 bytes)
{
    double wire = 1e-6 + 1e-9 * pow((double)bytes, 0.9);
    return (LoggpSample){bytes, TRUE, {[QUANTITY_WIRE] = wire}, .noise = 2e-12};
}

static void test_curve(void)
{
    g_autoptr(GArray) samples = measure(no_straight_part);
    LoggpModel model = {.inter_node = loggp_fit_link(samples),
                        .eager_limit = loggp_fit_eager_limit(samples)};
    g_assert_cmpint(model.inter_node.sharing, ==, LOGGP_UNLIMITED);
    g_assert_cmpint(model.eager_limit, ==, LOGGP_NO_EAGER_LIMIT);
    for (gint64 bytes = 1; bytes < LOGGP_FIT_MAX_BYTES; bytes *= 3) {
        double time = loggp_message_time(&model, &model.inter_node, (double)bytes, TRUE);
        g_assert_cmpfloat_with_epsilon(time / no_straight_part(bytes).seconds[QUANTITY_WIRE], 1,
                                       0.02);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fit/breakpoints", test_breakpoints);
    g_test_add_func("/fit/bend", test_bend);
    g_test_add_func("/fit/curve", test_curve);
    return g_test_run();
}
