#include "models/support/units.h"

static void assert_list(const char *text, ListSteps steps, const gint64 *expected, gsize size)
{
    g_autoptr(GArray) list = units_parse_list(text, steps, 0, G_MAXINT64, NULL);
    g_assert_nonnull(list);
    g_assert_cmpmem(list->data, list->len * sizeof(gint64), expected, size);
}

#define ASSERT_LIST(text, steps, ...)                                                              \
    assert_list(text, steps, (gint64[]){__VA_ARGS__}, sizeof((gint64[]){__VA_ARGS__}))

static void test_lists(void)
{
    ASSERT_LIST("4k,4KB,1KiB, 2 m,1.5G,7B", LIST_EVERY, 4096, 1024, 2097152, 1610612736, 7);
    ASSERT_LIST("5..7,2,6", LIST_EVERY, 5, 6, 7, 2);
    ASSERT_LIST("0..4,24..100", LIST_DOUBLING, 0, 1, 2, 4, 24, 48, 96);
    ASSERT_LIST("8..1M,3..3", LIST_ENDS, 8, 1048576, 3);
    const char *const bad[] = {"",     "1,",  "1.5",   "4Q",      "4Ki", "-1",
                               "0x10", "nan", "1...5", "1..2..3", "..4", NULL};
    for (const char *const *text = bad; *text; text++)
        g_assert_null(units_parse_list(*text, LIST_EVERY, 0, G_MAXINT64, NULL));
}

static void test_times_and_rates(void)
{
    double value;
    g_assert_true(units_parse_time("1.5 us", &value, NULL));
    g_assert_cmpfloat(value, ==, 1.5e-6);
    g_assert_true(units_parse_rate("100Gbps", &value, NULL));
    g_assert_cmpfloat(value, ==, 12.5e9);
    g_assert_true(units_parse_rate("2MiB/s", &value, NULL));
    g_assert_cmpfloat(value, ==, 2097152);
    g_assert_false(units_parse_time("1.5", &value, NULL));
    g_assert_false(units_parse_rate("100G", &value, NULL));
    g_assert_false(units_parse_rate("0Bps", &value, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/units/lists", test_lists);
    g_test_add_func("/units/times-and-rates", test_times_and_rates);
    return g_test_run();
}
