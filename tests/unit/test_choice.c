#include <glib.h>

#include "algorithms/catalog.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CollChoice, coll_choice_free)

static CollChoice *parse(CollCollective collective, const char *text)
{
    char message[COLL_MESSAGE_SIZE];
    CollChoice *choice = coll_choice_parse(collective, text, message);
    g_assert_cmpstr(message, ==, "");
    g_assert_nonnull(choice);
    return choice;
}

static void assert_reads_as(CollCollective collective, const char *typed, const char *expected)
{
    char text[COLL_MESSAGE_SIZE];
    g_autoptr(CollChoice) choice = parse(collective, typed);
    coll_choice_format(choice, text);
    g_assert_cmpstr(text, ==, expected);
}

static void assert_refused(CollCollective collective, const char *typed, const char *pattern)
{
    char message[COLL_MESSAGE_SIZE];
    g_assert_null(coll_choice_parse(collective, typed, message));
    if (!g_pattern_match_simple(pattern, message))
        g_error("'%s' gave: %s", typed, message);
}

static void test_values(void)
{
    g_autoptr(CollChoice) choice = parse(COLL_BCAST, "chain:segment=8K");
    g_assert_cmpint(choice->values[0], ==, 4);
    g_assert_cmpint(choice->values[1], ==, 8192);
}

static void test_spellings(void)
{
    assert_reads_as(COLL_BCAST, " Chain : SEGMENT = 8192 :fanout=02\r\n",
                    "chain:fanout=2:segment=8K");
    assert_reads_as(COLL_BCAST, "chain:fanout=4:segment=0k", "chain");
    assert_reads_as(COLL_BCAST, "pipeline:segment=1024kib", "pipeline:segment=1M");
    assert_reads_as(COLL_BCAST, "pipeline:segment=1 GB", "pipeline:segment=1G");
    assert_reads_as(COLL_BCAST, "pipeline:segment=1000B", "pipeline:segment=1000");
    assert_reads_as(COLL_BCAST, "scatter_allgather:proxy=ISEND", "scatter_allgather:proxy=isend");
}

static void test_inner_algorithms(void)
{
    assert_reads_as(COLL_ALLREDUCE, "nonoverlapping:reduce.fanout=2:reduce=chain",
                    "nonoverlapping:reduce=chain:reduce.fanout=2");
    assert_reads_as(COLL_ALLREDUCE, "nonoverlapping:bcast=binomial:bcast.segment=1024",
                    "nonoverlapping:bcast.segment=1K");
    const char *nested = "allgather_reduce:allgather=linear:allgather.bcast=knomial:"
                         "allgather.bcast.radix=3";
    assert_reads_as(COLL_ALLREDUCE, nested, nested);
}

static void test_refusals(void)
{
    assert_refused(COLL_ALLREDUCE, "rnig",
                   "unknown allreduce algorithm 'rnig'; did you mean 'ring'?");
    assert_refused(COLL_ALLREDUCE, "raben", "*did you mean 'rabenseifner'?");
    assert_refused(COLL_SCAN, "", "*choose from linear, recursive_doubling*");
    assert_refused(COLL_ALLREDUCE, "ring:radix=2", "*no parameter 'radix'; it takes none");
    assert_refused(COLL_BCAST, "chain:fanuot=2", "*did you mean 'fanout'?");
    assert_refused(COLL_BCAST, "chain:fanout=2:fanout=3", "fanout is given twice");
    assert_refused(COLL_BCAST, "chain:fanout.x=2", "fanout is not an algorithm*");
    assert_refused(COLL_BCAST, "scatter_allgather:proxy=ssend", "unknown proxy 'ssend'*");
    assert_refused(COLL_ALLREDUCE, "nonoverlapping:reduce=ring", "unknown reduce algorithm*");
    assert_refused(COLL_ALLREDUCE, "nonoverlapping:reduce.fanout=2", "reduce binomial has no*");

    const char *malformed[] = {"chain:", "chain:2", "chain:fanout=", "chain:=2", "chain::fanout=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        assert_refused(COLL_BCAST, malformed[i], "*NAME=VALUE");

    const char *radices[] = {
        "1", "-2", "2.5", "2K", "0x4", "2147483648", "99999999999999999999999"};
    for (size_t i = 0; i < G_N_ELEMENTS(radices); i++) {
        g_autofree char *text = g_strconcat("knomial:radix=", radices[i], NULL);
        assert_refused(COLL_BCAST, text,
                       "radix must be a whole number from 2 to 2147483647, not *");
    }
    assert_refused(COLL_BCAST, "pipeline:segment=17179869184G", "segment must be*");
    assert_refused(COLL_BCAST, "pipeline:segment=8Kx", "segment must be*");
}

static void test_long_texts(void)
{
    g_autoptr(GString) text = g_string_new("");
    while (text->len + 4 < COLL_MESSAGE_SIZE)
        g_string_append(text, ":a=b");
    assert_refused(COLL_BCAST, text->str, "unknown bcast algorithm*");
    g_string_append(text, ":a=b");
    assert_refused(COLL_BCAST, text->str, "*longer than 511 characters");
}

static const char *unmet(CollCollective collective, const char *text, int ranks, bool commutative)
{
    g_autoptr(CollChoice) choice = parse(collective, text);
    return coll_choice_unmet(choice, &(CollShape){ranks, 10, 8, commutative, .equal_blocks = true});
}

static void test_restrictions(void)
{
    g_assert_null(unmet(COLL_ALLREDUCE, "ring", 5, true));
    g_assert_cmpstr(unmet(COLL_ALLREDUCE, "ring", 5, false), ==, "a commutative operation");
    g_assert_nonnull(unmet(COLL_ALLREDUCE, "nonoverlapping:reduce=binomial", 5, false));
    g_assert_null(unmet(COLL_ALLREDUCE, "nonoverlapping:reduce=linear", 5, false));
    g_assert_cmpstr(unmet(COLL_ALLREDUCE, "allgather_reduce:allgather=neighbor", 5, true), ==,
                    "an even number of ranks");
    g_assert_cmpstr(unmet(COLL_BARRIER, "two_proc", 4, true), ==, "exactly two ranks");
}

static void test_catalog_is_complete(void)
{
    for (const CollAlgorithm *const *entry = coll_catalog; *entry; entry++) {
        const CollAlgorithm *algorithm = *entry;
        g_assert_true(coll_algorithm_find(algorithm->collective, algorithm->name) == algorithm);
        g_assert_true(algorithm->summary && algorithm->cost_formula && algorithm->cost);
        g_assert_true(!entry[1] || entry[1]->collective >= algorithm->collective);
        assert_reads_as(algorithm->collective, algorithm->name, algorithm->name);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/choice/values", test_values);
    g_test_add_func("/choice/spellings", test_spellings);
    g_test_add_func("/choice/inner-algorithms", test_inner_algorithms);
    g_test_add_func("/choice/refusals", test_refusals);
    g_test_add_func("/choice/long-texts", test_long_texts);
    g_test_add_func("/choice/restrictions", test_restrictions);
    g_test_add_func("/choice/catalog-is-complete", test_catalog_is_complete);
    return g_test_run();
}
