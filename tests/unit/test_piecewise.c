#include "models/calibration/piecewise.h"

#include <math.h>

/* Eager below 8 KiB; above it a handshake and a faster transfer. */
static double two_protocols(double bytes)
{
    return bytes < 8192 ? 1.5 + bytes / 4000 : 7 + bytes / 12000;
}

static GArray *doubling_samples(GRand *random, double noise)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (int power = 0; power <= 22; power++) {
        double factor = 1 + noise * g_rand_double_range(random, -1, 1);
        Sample sample = {ldexp(1, power), two_protocols(ldexp(1, power)) * factor};
        g_array_append_val(samples, sample);
    }
    return samples;
}

static void test_exact_pieces(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) samples = doubling_samples(random, 0);
    g_autoptr(GArray) outliers = piecewise_remove_outliers(samples);
    g_autoptr(GArray) pieces = piecewise_fit(samples, 0.02);
    g_assert_cmpuint(outliers->len, ==, 0);
    g_assert_cmpuint(pieces->len, ==, 2);
    const Piece *eager = piecewise_find(pieces, 0), *large = piecewise_find(pieces, 8192);
    g_assert_cmpfloat(eager->last, ==, 4096);
    g_assert_cmpfloat(large->first, ==, 8192);
    g_assert_cmpfloat_with_epsilon(eager->intercept, 1.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(1 / eager->slope, 4000, 1e-5);
    g_assert_cmpfloat_with_epsilon(large->intercept, 7, 1e-9);
    g_assert_cmpfloat_with_epsilon(1 / large->slope, 12000, 1e-5);
}

static void test_outlier_anywhere(void)
{
    const double factors[] = {0.2, 4, 50};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint index = 0; index <= 22; index++) {
        for (guint i = 0; i < G_N_ELEMENTS(factors); i++) {
            g_autoptr(GArray) samples = doubling_samples(random, 0.02);
            g_array_index(samples, Sample, index).time *= factors[i];
            g_test_message("sample %u times %g", index, factors[i]);
            g_autoptr(GArray) outliers = piecewise_remove_outliers(samples);
            g_autoptr(GArray) pieces = piecewise_fit(samples, 0.02);
            g_assert_cmpuint(outliers->len, ==, 1);
            g_assert_cmpfloat(g_array_index(outliers, Sample, 0).bytes, ==, ldexp(1, (int)index));
            g_assert_cmpuint(pieces->len, ==, 2);
            for (guint k = 0; k < samples->len; k++) {
                double bytes = g_array_index(samples, Sample, k).bytes;
                g_assert_cmpfloat(fabs(piecewise_time(pieces, bytes) / two_protocols(bytes) - 1), <,
                                  0.03);
            }
        }
    }
}

static void test_no_negative_terms(void)
{
    const Sample shapes[][3] = {{{1, 3}, {2, 2.9}, {4, 2.8}}, {{10, 1}, {20, 3}, {40, 7}}};
    for (guint i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
        g_array_append_vals(samples, shapes[i], 3);
        g_autoptr(GArray) pieces = piecewise_fit(samples, 0.02);
        g_assert_cmpfloat(i == 0 ? piecewise_find(pieces, 0)->slope : piecewise_time(pieces, 0), ==,
                          0);
        g_assert_cmpfloat_with_epsilon(piecewise_time(pieces, shapes[i][1].bytes), 2.9, 0.6);
    }
}

static void test_condense(void)
{
    const Sample repeats[] = {{8, 90}, {0, 1}, {8, 2}, {8, 3}};
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_array_append_vals(samples, repeats, G_N_ELEMENTS(repeats));
    g_autoptr(GArray) medians = piecewise_condense(samples);
    g_assert_cmpmem(medians->data, medians->len * sizeof(Sample), ((Sample[]){{0, 1}, {8, 3}}),
                    2 * sizeof(Sample));

    g_array_set_size(samples, 0);
    for (int bytes = 1; bytes < 100000; bytes += 7)
        g_array_append_vals(samples, &(Sample){bytes, two_protocols(bytes)}, 1);
    g_autoptr(GArray) fewer = piecewise_condense(samples);
    g_autoptr(GArray) pieces = piecewise_fit(fewer, 0.02);
    g_assert_cmpuint(pieces->len, ==, 2);
    g_assert_cmpfloat_with_epsilon(piecewise_find(pieces, 1e5)->from, 8192, 400);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/piecewise/exact-pieces", test_exact_pieces);
    g_test_add_func("/piecewise/outlier-anywhere", test_outlier_anywhere);
    g_test_add_func("/piecewise/no-negative-terms", test_no_negative_terms);
    g_test_add_func("/piecewise/condense", test_condense);
    return g_test_run();
}
