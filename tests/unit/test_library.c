/* The data on real libraries: it agrees with the catalogue, and resolves calls as they were seen to
 * run. tests/cli/test_real_libraries.py holds it against the running libraries. */
#include <string.h>

#include "models/library/facts/algorithm.h"
#include "sim/case/case.h"

static CollChoice *parse(const char *collective_name, const char *text)
{
    g_autoptr(GError) error = NULL;
    CollCollective collective = 0;
    g_assert_true(case_parse_collective(collective_name, &collective, NULL));
    CollChoice *choice = case_parse_algorithm(collective, text, &error);
    g_assert_no_error(error);
    return choice;
}

static void assert_shortest_form(const char *collective, const char *text, const char *expected)
{
    g_autoptr(CollChoice) choice = parse(collective, text);
    char shortest[COLL_MESSAGE_SIZE];
    coll_choice_format(choice, shortest);
    g_assert_cmpstr(shortest, ==, expected);
}

static void check_algorithm(const Library *library, const LibraryAlgorithm *algorithm)
{
    const char *collective = algorithm->collective, *equals = algorithm->equals;
    assert_shortest_form(collective, equals, equals);
    for (const LibraryParam *const *param = algorithm->params; *param; param++) {
        g_autofree char *preset =
            g_strdup_printf("%s:%s=%s", equals, (*param)->name, (*param)->preset);
        assert_shortest_form(collective, preset, equals);
        g_assert_true(!(*param)->per_job || param == algorithm->params);
    }
    for (const LibraryRedirect *redirect = algorithm->redirects; redirect->instead; redirect++) {
        if (*redirect->instead && !g_str_has_prefix(redirect->instead, LIBRARY_ACTS_AS) &&
            !g_str_equal(redirect->instead, TABLE_LIBRARY_DEFAULT))
            g_assert_nonnull(library_algorithm_named(library, collective, redirect->instead));
    }
}

static void test_names_are_in_the_catalogue(void)
{
    for (const char *const *name = library_names; *name; name++) {
        const Library *library = library_find(*name);
        const LibraryAlgorithm *algorithm = NULL;
        while ((algorithm = library_next_algorithm(library, NULL, algorithm))) {
            if (algorithm->equals)
                check_algorithm(library, algorithm);
        }
    }
}

static void check_runs(const Library *library, const LibraryCall *call, const char *asked)
{
    g_autofree char *runs = library_resolve(
        &(LibraryJob){.library = library, .ppn = (int)(call->count % 5)}, call, asked);
    gboolean is_default = g_str_equal(asked, TABLE_LIBRARY_DEFAULT);
    if (!runs) {
        g_assert_true(library->family != LIBRARY_OPEN_MPI ||
                      (g_str_equal(asked, "two_proc") && call->ranks > 2));
        return;
    }
    g_autoptr(CollChoice) choice = parse(call->collective, runs);
    CollShape shape = {call->ranks, call->count, call->element_bytes, call->commutative,
                       .equal_blocks = true};
    if (call->commutative ||
        (library->family != LIBRARY_UCC &&
         (is_default || !(library_hazards(library, call->collective, asked, call->ranks) &
                          HAZARD_NONCOMMUTATIVE))))
        g_assert_cmpstr(coll_choice_unmet(choice, &shape), ==, NULL);
}

/* Whatever a library is said to run must be able to run that call. */
static void test_what_runs_applies(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 3000; i++) {
        const Library *library =
            library_find(library_names[i % g_strv_length((GStrv)library_names)]);
        LibraryCall call = {coll_collectives[g_rand_int_range(random, 0, COLL_N_COLLECTIVES)].name,
                            1 + g_rand_int_range(random, 1, 2 << g_rand_int_range(random, 0, 13)),
                            g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 1, 18)),
                            1 << g_rand_int_range(random, 0, 4),
                            .commutative = g_rand_boolean(random)};
        g_auto(GStrv) candidates = library_candidates(library, call.collective);
        for (char **candidate = candidates; *candidate; candidate++)
            check_runs(library, &call, *candidate);
        if (*candidates)
            check_runs(library, &call, TABLE_LIBRARY_DEFAULT);
    }
}

static void test_open_mpi_has_66_algorithms(void)
{
    const struct {
        const char *library;
        guint algorithms;
    } versions[] = {{"openmpi-4.1", 64}, {"openmpi-5.0", 66}, {"openmpi-6.0", 69}};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        guint total = 0;
        for (int collective = 0; collective < COLL_N_COLLECTIVES; collective++) {
            g_auto(GStrv) candidates = library_candidates(library_find(versions[i].library),
                                                          coll_collectives[collective].name);
            total += g_strv_length(candidates);
        }
        g_assert_cmpuint(total, ==, versions[i].algorithms);
    }
}

static void test_resolve(void)
{
    const struct {
        const char *library;
        LibraryCall call;
        const char *asked, *runs;
    } cases[] = {
        {"openmpi-4.1", {"bcast", 128, 2048, 8, .commutative = TRUE}, "default", "basic_linear"},
        {"openmpi-4.1", {"bcast", 127, 2048, 8, .commutative = TRUE}, "default", "knomial"},
        {"openmpi-5.0",
         {"allreduce", 7, 6, 8, .commutative = TRUE},
         "segmented_ring",
         "recursive_doubling"},
        {"openmpi-5.0", {"allreduce", 7, 7, 8, .commutative = TRUE}, "segmented_ring", "ring"},
        {"openmpi-5.0",
         {"allreduce", 7, 3, 8, .commutative = TRUE},
         "rabenseifner",
         "basic_linear"},
        {"openmpi-6.0",
         {"allreduce", 7, 3, 8, .commutative = TRUE},
         "rabenseifner",
         "rabenseifner"},
        {"openmpi-6.0",
         {"allreduce", 7, 99, 8, .commutative = FALSE},
         "rabenseifner",
         "basic_linear"},
        {"openmpi-6.0", {"allgather", 6, 1, 8, .commutative = TRUE}, "recursive_doubling", "bruck"},
        {"openmpi-6.0", {"reduce", 4, 1024, 8, .commutative = TRUE}, "default", "chain:fanout=2"},
        {"openmpi-4.1", {"allgather", 3, 1, 8, .commutative = TRUE}, "two_proc", NULL},
        {"openmpi-4.1", {"allgather", 3, 1, 8, .commutative = TRUE}, "sparbit", NULL},
        {"openmpi-4.1", {"allreduce", 4, 1, 8, .commutative = TRUE}, "sra_knomial", NULL},
        {"openmpi-4.1",
         {"bcast", 4, 9, 8, .commutative = TRUE},
         "scatter_allgather:proxy=isend",
         NULL},
        {"openmpi-5.0",
         {"reduce_scatter_block", 4, 1 << 29, 1, .commutative = TRUE},
         "recursive_doubling",
         "basic_linear:reduce=linear:scatter=basic_linear"},
        {"openmpi-5.0",
         {"allreduce", 8, 1003, 8, .commutative = TRUE},
         "nonoverlapping",
         "nonoverlapping:reduce=binary:bcast=binary_tree"},
        {"openmpi-5.0",
         {"allgather", 13, 3120, 8, .commutative = TRUE},
         "linear",
         "linear:gather=binomial:bcast=basic_linear"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        LibraryJob job = {.library = library_find(cases[i].library)};
        g_autofree char *runs = library_resolve(&job, &cases[i].call, cases[i].asked);
        g_assert_cmpstr(runs, ==, cases[i].runs);
    }
}

static void test_inner_calls_follow_the_table(void)
{
    g_autoptr(Table) table = table_new();
    TableRow *bcast = table_add_row(table, "bcast", 8, 2, 100);
    table_row_add_rule(bcast, 0, "default");
    table_row_add_rule(bcast, 1024, "knomial:radix=8:segment=2K");
    table_row_add_rule(table_add_row(table, "reduce", 8, 2, 100), 0, "chain:fanout=2");
    LibraryJob job = library_job_for_table(library_find("openmpi-4.1"), table);
    g_autofree char *large = library_resolve(
        &job, &(LibraryCall){"allreduce", 64, 128, 8, .commutative = TRUE}, "nonoverlapping");
    g_assert_cmpstr(large, ==,
                    "nonoverlapping:reduce=chain:reduce.fanout=2:bcast=knomial:bcast.radix=8:"
                    "bcast.segment=2K");
    g_autofree char *small =
        library_resolve(&job, &(LibraryCall){"bcast", 64, 1, 8, .commutative = TRUE}, NULL);
    g_assert_cmpstr(small, ==, "knomial:radix=8");
}

/* A rule for 8 ranks fires on a node of 8 and on 8 nodes alike. */
static void test_rules_reach_the_steps_of_a_composition(void)
{
    g_autoptr(Table) table = table_new();
    table_row_add_rule(table_add_row(table, "bcast", 8, 2, 8), 0, "pipeline");
    table_row_add_rule(table_add_row(table, "bcast", 8, 9, 99), 0, "knomial");
    table_row_add_rule(table_add_row(table, "allreduce", 8, 2, 8), 0, "ring");
    table_row_add_rule(table_add_row(table, "allreduce", 8, 9, 99), 0, "smp");
    LibraryJob job = library_job_for_table(library_find("openmpi-5.0"), table);
    LibraryCall call = {"allreduce", 64, 128, 8, TRUE, .nodes = library_nodes(64, 8, FALSE)};
    g_autofree char *runs = library_resolve(&job, &call, NULL);
    g_assert_cmpstr(runs, ==, "smp:reduce=binary:allreduce=ring:bcast=pipeline");
    call.nodes = library_nodes(64, 64, FALSE);
    g_autofree char *on_one_node = library_resolve(&job, &call, NULL);
    g_assert_cmpstr(on_one_node, ==, "recursive_doubling");
}

static void test_parameters_the_file_can_give(void)
{
    const Library *old = library_find("openmpi-5.0"), *new = library_find("openmpi-6.0");
    g_assert_true(library_can_express(old, "bcast", "chain:fanout=32:segment=8K"));
    g_assert_false(library_can_express(old, "bcast", "chain:fanout=33"));
    g_assert_false(library_can_express(old, "alltoall", "linear_sync:max_requests=4"));
    g_assert_false(library_can_express(old, "allgather", "bruck:radix=4"));
    g_assert_true(library_can_express(new, "allgather", "bruck:radix=4"));
    g_assert_cmpstr(library_job_parameter(old, "bcast", "knomial"), ==, "radix");
    g_assert_null(library_job_parameter(new, "reduce", "knomial"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/library/names-are-in-the-catalogue", test_names_are_in_the_catalogue);
    g_test_add_func("/library/what-runs-applies", test_what_runs_applies);
    g_test_add_func("/library/open-mpi-has-66-algorithms", test_open_mpi_has_66_algorithms);
    g_test_add_func("/library/resolve", test_resolve);
    g_test_add_func("/library/inner-calls-follow-the-table", test_inner_calls_follow_the_table);
    g_test_add_func("/library/rules-reach-the-steps", test_rules_reach_the_steps_of_a_composition);
    g_test_add_func("/library/parameters-the-file-can-give", test_parameters_the_file_can_give);
    return g_test_run();
}
