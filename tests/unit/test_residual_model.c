#include <math.h>

#include "models/calibration/residual_model.h"

/* With two measurements, the normal equations can be solved by Cramer's rule. */
static void test_two_measurements(void)
{
    ResidualSite one = residual_site("ring", FALSE, 8, 4, 1024);
    ResidualSite two = residual_site("chain:fanout=2", TRUE, 4, 4, 65536);
    ResidualSite asked = residual_site("chain", FALSE, 32, 4, 4096);
    g_autoptr(ResidualModel) model = residual_model_new(0.2);
    g_assert_cmpfloat(residual_model_predict(model, &asked).mean, ==, 0);
    residual_model_add(model, &one, 0.5);
    residual_model_predict(model, &asked);
    residual_model_add(model, &two, -0.3);

    double own = 1 + RESIDUAL_NOISE, mutual = residual_correlation(&one, &two);
    double first = residual_correlation(&one, &asked), second = residual_correlation(&two, &asked);
    double determinant = own * own - mutual * mutual;
    double weights[] = {(own * first - mutual * second) / determinant,
                        (own * second - mutual * first) / determinant};
    Residual found = residual_model_predict(model, &asked);
    g_assert_cmpfloat_with_epsilon(found.mean, 0.5 * weights[0] - 0.3 * weights[1], 1e-12);
    g_assert_cmpfloat_with_epsilon(pow(1 - found.settled, 2),
                                   1 - first * weights[0] - second * weights[1], 1e-12);
}

/* Far more measurements than a prediction uses, of two algorithms that err in opposite ways. */
static void test_many_measurements(void)
{
    g_autoptr(ResidualModel) model = residual_model_new(0.2);
    for (int ranks = 2; ranks < 200; ranks += 2) {
        for (gint64 bytes = 1; bytes < 1 << 24; bytes *= 4) {
            ResidualSite slow = residual_site("ring", FALSE, ranks, 1, bytes);
            ResidualSite fast = residual_site("bruck", FALSE, ranks, 1, bytes);
            residual_model_add(model, &slow, bytes < 4096 ? 0 : 1);
            residual_model_add(model, &fast, -0.5);
        }
    }
    const struct {
        const char *algorithm;
        gint64 bytes;
        double residual;
    } cases[] = {{"ring", 8, 0}, {"ring", 1 << 19, 1}, {"bruck", 1 << 19, -0.5}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        ResidualSite site = residual_site(cases[i].algorithm, FALSE, 51, 1, cases[i].bytes);
        g_assert_cmpfloat_with_epsilon(residual_model_predict(model, &site).mean, cases[i].residual,
                                       0.05);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/residual-model/two-measurements", test_two_measurements);
    g_test_add_func("/residual-model/many-measurements", test_many_measurements);
    return g_test_run();
}
