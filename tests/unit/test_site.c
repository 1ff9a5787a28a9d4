#include "sim/findings/site.h"

/* As after a stack overflow, which may leave no frame to look up. */
static void test_a_mark_without_frames(void)
{
    g_autofree char *mark = site_mark(NULL, 0), *file = NULL;
    int line = -1;
    g_autofree char *text = site_resolve(mark, &(SitePrograms){.worker = "none"}, &file, &line);
    g_assert_cmpstr(text, ==, "an unknown line");
    g_assert_null(file);
    g_assert_cmpint(line, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/site/a-mark-without-frames", test_a_mark_without_frames);
    return g_test_run();
}
