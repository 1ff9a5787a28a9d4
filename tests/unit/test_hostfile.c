#include "models/support/hostfile.h"

static void assert_slots(const char *text, const char *expected)
{
    g_auto(GStrv) slots = hostfile_parse(text, "hosts", 0, NULL);
    g_assert_nonnull(slots);
    g_autofree char *joined = g_strjoinv(" ", slots);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_host_lists(void)
{
    assert_slots("n[01-04,7],gpu[1-2]-ib", "n01 n02 n03 n04 n7 gpu1-ib gpu2-ib");
    assert_slots("r[1-2]n[9-10]", "r1n9 r1n10 r2n9 r2n10");
    assert_slots("n[099-100]", "n099 n100");
    assert_slots("a[1-2], b slots=2 max_slots=4\nc : 2\nd 2", "a1 a1 a2 a2 b b c c d d");
    assert_slots("a:2,b[1-2]:1,c", "a a b1 b2 c");
}

static void test_bad_lists_name_their_line(void)
{
    const char *const bad[] = {"n[4-1]",    "n[1-2",
                               "n1]",       "n[]",
                               "n[a-c]",    "a,,b",
                               "n[1,]",     "n[1[2]]",
                               "a b",       "n[0-999999999999]",
                               "n[1-]",     "a:",
                               "a slots=x", "n[1-2000]m[1-2000]",
                               NULL};
    for (const char *const *line = bad; *line; line++) {
        g_autofree char *text = g_strconcat("good\n", *line, NULL);
        g_autoptr(GError) error = NULL;
        g_assert_null(hostfile_parse(text, "hosts", 0, &error));
        g_assert_true(g_str_has_prefix(error->message, "hosts:2: "));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/hostfile/host-lists", test_host_lists);
    g_test_add_func("/hostfile/bad-lists-name-their-line", test_bad_lists_name_their_line);
    return g_test_run();
}
