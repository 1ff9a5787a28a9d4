/* The tuner's choices on made-up times, whose best answers follow from arithmetic. */
#include "sim/tools/tune/measured.h"
#include "sim/tools/tune/partition.h"
#include "sim/tools/tune/robust.h"
#include "sim/tools/tune/time_left.h"

/* An algorithm that takes `fixed` + `per_byte` * bytes. */
typedef struct {
    const char *algorithm;
    double fixed, per_byte;
} Line;

static void measure(GArray *times, CollCollective collective, int ranks, const Line *lines)
{
    for (; lines->algorithm; lines++) {
        for (gint64 count = 1; count <= 1 << 17; count *= 2) {
            Measurement measured = {{collective, g_intern_string(lines->algorithm), .ranks = ranks,
                                     .count = count, .type = CASE_TYPE_DOUBLE},
                                    lines->fixed + lines->per_byte * 8 * (double)count,
                                    .engine = "measured"};
            g_array_append_val(times, measured);
        }
    }
}

static GArray *times_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Measurement));
}

static Table *tune(GArray *times, const char *library, gboolean assume_commutative)
{
    TuneOptions options = {.library = library ? library_find(library) : NULL,
                           .assume_commutative = assume_commutative,
                           .budget = -1,
                           .tolerance = 0.02};
    g_autoptr(GArray) subjects = subjects_new();
    g_autoptr(GError) error = NULL;
    measured_group(times, subjects);
    Table *table = table_new();
    tune_run(&options, subjects, table, &error);
    g_assert_no_error(error);
    return table;
}

static Table *tune_lines(CollCollective collective, int ranks, const Line *lines,
                         const char *library, gboolean assume_commutative)
{
    g_autoptr(GArray) times = times_new();
    measure(times, collective, ranks, lines);
    return tune(times, library, assume_commutative);
}

static const TableRule *rule_at(const Table *table, int ranks, gint64 bytes)
{
    const char *collective = ((const TableRow *)table->rows->pdata[0])->collective;
    return table_row_find_rule(table_find_row(table, collective, ranks, 8), bytes);
}

static guint rules_in(const Table *table, guint row)
{
    return ((const TableRow *)table->rows->pdata[row])->rules->len;
}

static void test_crossover(void)
{
    const Line lines[] = {{"recursive_doubling", 10, 0.003}, {"ring", 60, 0.001}, {0}};
    g_autoptr(Table) table = tune_lines(COLL_ALLREDUCE, 6, lines, NULL, FALSE);
    const TableRule *large = rule_at(table, 6, 1 << 20);
    g_assert_cmpuint(rules_in(table, 0), ==, 2);
    g_assert_cmpfloat_with_epsilon(large->min_bytes, 25000, 250);
    g_assert_cmpstr(large->algorithm, ==, "ring");
    g_assert_cmpstr(large->ordered_algorithm, ==, "recursive_doubling");
    g_assert_cmpstr(large->runner_up, ==, "recursive_doubling");
    g_assert_cmpfloat_with_epsilon(large->time_us, 60 + 0.001 * large->bytes, 1e-9);
    g_assert_cmpfloat_with_epsilon(large->runner_up_us, 10 + 0.003 * large->bytes, 1e-9);
}

static void test_near_ties_merge(void)
{
    const Line near[] = {{"binomial", 100, 0.002}, {"pipeline", 101, 0.001}, {0}};
    const Line apart[] = {{"binomial", 100, 0.002}, {"pipeline", 103, 0.001}, {0}};
    g_autoptr(Table) merged = tune_lines(COLL_BCAST, 6, near, NULL, FALSE);
    g_autoptr(Table) kept = tune_lines(COLL_BCAST, 6, apart, NULL, FALSE);
    g_assert_cmpuint(rules_in(merged, 0), ==, 1);
    g_assert_cmpstr(rule_at(merged, 6, 0)->algorithm, ==, "pipeline");
    g_assert_cmpuint(rules_in(kept, 0), ==, 2);
}

static void test_rows(void)
{
    const Line usual[] = {{"binomial", 10, 0}, {"pipeline", 20, 0}, {0}};
    const Line other[] = {{"binomial", 30, 0}, {"pipeline", 20, 0}, {0}};
    const int expected[][2] = {{4, 11}, {12, 13}};
    g_autoptr(GArray) times = times_new();
    for (int ranks = 4; ranks <= 13; ranks++)
        measure(times, COLL_BCAST, ranks, ranks < 12 ? usual : other);
    g_autoptr(Table) table = tune(times, NULL, FALSE);
    g_assert_cmpuint(table->rows->len, ==, G_N_ELEMENTS(expected));
    for (guint i = 0; i < table->rows->len; i++) {
        const TableRow *row = table->rows->pdata[i];
        g_assert_cmpint(row->min_ranks, ==, expected[i][0]);
        g_assert_cmpint(row->max_ranks, ==, expected[i][1]);
    }
}

static void test_restricted_winner_stays_where_it_runs(void)
{
    const Line lines[] = {{"neighbor", 2, 0}, {"ring", 3, 0}, {0}};
    g_autoptr(GArray) times = times_new();
    measure(times, COLL_ALLGATHER, 4, lines);
    measure(times, COLL_ALLGATHER, 16, lines);
    g_autoptr(Table) table = tune(times, NULL, FALSE);
    for (int ranks = 1; ranks <= 40; ranks++) {
        const TableRule *rule = rule_at(table, ranks, 64);
        gboolean measured = ranks == 4 || ranks == 16;
        g_assert_cmpstr(rule->algorithm, ==, measured || ranks == 8 ? "neighbor" : "ring");
        g_assert_cmpint(rule->confirmed, ==, measured);
    }
}

static void test_safety(void)
{
    const Line lines[] = {{"default", 40, 0}, {"rabenseifner", 30, 0}, {"ring", 10, 0}, {0}};
    g_autoptr(Table) safe = tune_lines(COLL_ALLREDUCE, 6, lines, "openmpi-4.1", FALSE);
    g_autoptr(Table) bold = tune_lines(COLL_ALLREDUCE, 6, lines, "openmpi-4.1", TRUE);
    g_assert_cmpstr(rule_at(safe, 6, 4096)->algorithm, ==, "rabenseifner");
    g_assert_cmpstr(rule_at(bold, 6, 4096)->algorithm, ==, "ring");
    /* Open MPI swaps both out when there are few elements, so no rule may name them there. */
    g_assert_cmpstr(rule_at(bold, 6, 8)->algorithm, ==, "default");

    JsonObject *gains =
        json_array_get_object_element(json_object_get_array_member(safe->source, "gains"), 0);
    JsonObject *gain = json_object_get_object_member(gains, "if_commutative");
    g_assert_cmpfloat(json_object_get_double_member(gain, "largest"), ==, 3);
}

static void test_default_keeps_near_ties(void)
{
    const Line lines[] = {{"default", 100, 0.001}, {"binomial", 99, 0.0009}, {0}};
    g_autoptr(Table) table = tune_lines(COLL_BCAST, 6, lines, "openmpi-4.1", FALSE);
    /* 100 + 0.001 n = 1.02 (99 + 0.0009 n) at n = 11951 */
    g_assert_cmpstr(rule_at(table, 6, 11700)->algorithm, ==, "default");
    g_assert_cmpstr(rule_at(table, 6, 12200)->algorithm, ==, "binomial");
}

static void test_one_rule_where_the_library_sees_no_size(void)
{
    const Line lines[] = {{"linear", 20, 0.001}, {"recursive_doubling", 10, 0.0011}, {0}};
    g_autoptr(Table) free_to_choose = tune_lines(COLL_SCAN, 6, lines, NULL, FALSE);
    g_autoptr(Table) bound = tune_lines(COLL_SCAN, 6, lines, "openmpi-4.1", FALSE);
    g_assert_cmpuint(rules_in(free_to_choose, 0), ==, 2);
    g_assert_cmpuint(rules_in(bound, 0), ==, 1);
    g_assert_cmpstr(rule_at(bound, 6, 1 << 20)->algorithm, ==, "recursive_doubling");
}

static void test_one_radix_for_a_job(void)
{
    const Line lines[] = {{"knomial:radix=8", 10, 0.002}, {"knomial:radix=2", 30, 0.0015}, {0}};
    g_autoptr(Table) free_to_choose = tune_lines(COLL_BCAST, 12, lines, NULL, FALSE);
    g_autoptr(Table) bound = tune_lines(COLL_BCAST, 12, lines, "openmpi-4.1", FALSE);
    g_assert_cmpstr(rule_at(free_to_choose, 12, 1 << 20)->algorithm, ==, "knomial:radix=2");
    g_assert_cmpstr(rule_at(bound, 12, 1 << 20)->algorithm, ==, "knomial:radix=8");
}

static double message_time(G_GNUC_UNUSED const CollMachine *machine, double bytes)
{
    return 2 + bytes / 1e4;
}

static double gap_time(G_GNUC_UNUSED const CollMachine *machine, double bytes)
{
    return 0.2 + bytes / 1e4;
}

static GArray *list_of(const gint64 *values, guint length)
{
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(gint64)), values, length);
}

static void assert_spans(const GArray *listed, int unit, SpanDensity density, const char *expected)
{
    g_autoptr(GArray) spans = spans_plan(listed, unit, density);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < spans->len; i++) {
        const RankSpan *span = &g_array_index(spans, RankSpan, i);
        g_string_append_printf(text, "%d-%d@%d ", span->min, span->max, span->sample);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_spans(void)
{
    g_autoptr(GArray) ranks = list_of((gint64[]){15, 28, 33}, 3);
    g_autoptr(GArray) nodes = list_of((gint64[]){20, 80}, 2);
    assert_spans(
        ranks, 1, (SpanDensity){16, 2, FALSE},
        "15-15@15 16-16@16 17-17@17 18-23@21 24-27@25 28-28@28 29-31@31 32-32@32 33-33@33 ");
    assert_spans(ranks, 1, (SpanDensity){4, 2, TRUE},
                 "15-15@15 16-16@16 17-17@17 18-23@21 24-24@24 25-27@27 28-28@28 29-31@31 32-32@32 "
                 "33-33@33 ");
    assert_spans(nodes, 10, (SpanDensity){4, 1, FALSE},
                 "20-20@20 21-39@30 40-40@40 41-79@70 80-80@80 ");
}

/* Two rows of two points. The first candidate loses 0.1 at one point, and 0.5 at another. */
static void test_fewest_rules_within_the_allowance(void)
{
    double loss[] = {0, 9, 0.1, 0, 0, 9, 0.5, 0};
    LossMap map = {2, 2, 2, loss, (Cut[]){CUT_REQUIRED, CUT_ALLOWED}, FALSE};
    int chosen[4];
    gboolean starts_row[2];
    g_assert_true(partition_find(&map, 0.7, chosen, starts_row));
    g_assert_true(chosen[1] == 0 && chosen[3] == 0 && !starts_row[1]);
    g_assert_true(partition_find(&map, 0.5, chosen, starts_row));
    g_assert_true(chosen[0] == 0 && chosen[1] == 1 && chosen[3] == 1 && !starts_row[1]);
    loss[3] = INFINITY;
    g_assert_true(partition_find(&map, 0.2, chosen, starts_row));
    g_assert_true(chosen[1] == 0 && chosen[3] == 1 && starts_row[1]);
    map.cuts[1] = CUT_FORBIDDEN;
    g_assert_true(partition_find(&map, 0.2, chosen, starts_row));
    g_assert_true(chosen[3] == 0 && !starts_row[1]);
    loss[2] = INFINITY;
    g_assert_false(partition_find(&map, 9, chosen, starts_row));
}

static void test_any_two_costs_err_both_ways(void)
{
    for (guint32 seed = 0; seed < 9; seed++) {
        Perturbation machines[N_PERTURBED];
        robust_machines(0.25, 7, seed, machines);
        double opposed[5][5] = {0}, skew = 0;
        for (const Perturbation *m = machines; m < machines + N_PERTURBED; skew += m++->skew_us) {
            const double costs[] = {m->latency, m->transfer, m->overhead, m->copy, m->reduce};
            for (int i = 0; i < 25; i++)
                opposed[i / 5][i % 5] = MAX(opposed[i / 5][i % 5], costs[i / 5] - costs[i % 5]);
        }
        for (int i = 0; i < 25; i++)
            g_assert_cmpfloat(opposed[i / 5][i % 5], ==, i / 5 == i % 5 ? 0 : 0.5);
        g_assert_cmpfloat(skew, ==, 14);
    }
}

static void test_time_left(void)
{
    const TimeLeft quarter = {.total = 8, .done = 2};
    g_autofree char *early = time_left_describe(&quarter, 1000);
    g_autofree char *later = time_left_describe(&quarter, (gint64)60 * G_USEC_PER_SEC);
    g_assert_cmpstr(early, ==, "25%");
    g_assert_cmpstr(later, ==, "25%, about 3 min left");
}

static gboolean space_tries(const Space *space, const char *text, gint64 bytes)
{
    g_autoptr(GPtrArray) candidates = space_candidates(space, 64);
    CollShape shape = space_shape(space, 64, bytes / 8);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        if (g_str_equal(candidate->text, text))
            return space_covers(space, candidate, &shape);
    }
    return FALSE;
}

static void test_space(void)
{
    g_autoptr(GArray) counts = list_of((gint64[]){1, 1 << 21}, 2);
    const CollMachine machine = {message_time, gap_time, 2e-4, .copy_per_byte = 1e-4};
    Space space = {COLL_BCAST, 8, counts, .machine = &machine, .max_segments = 256};
    g_assert_true(space_tries(&space, "scatter_allgather:proxy=isend", 8));
    g_assert_true(space_tries(&space, "knomial:radix=16", 8));
    g_assert_true(space_tries(&space, "pipeline:segment=8K", 2 << 20));
    g_assert_false(space_tries(&space, "pipeline:segment=8K", 4 << 20));
    g_assert_false(space_tries(&space, "pipeline:segment=8K", 8 << 10));
    space.collective = COLL_ALLREDUCE;
    g_assert_true(space_tries(&space, "segmented_ring:segment=8K", 1 << 20));
    g_assert_false(space_tries(&space, "segmented_ring:segment=32K", 1 << 20));
}

/* A row's first and last rules serve all smaller and larger sizes, which needs this to hold. */
static void test_no_restriction_concerns_the_size(void)
{
    for (const CollAlgorithm *const *entry = coll_catalog; *entry; entry++) {
        g_autoptr(CollChoice) choice =
            case_parse_algorithm((*entry)->collective, (*entry)->name, NULL);
        const char *usual =
            coll_choice_unmet(choice, &(CollShape){16, 16, 1, true, .equal_blocks = true});
        g_assert_cmpstr(
            coll_choice_unmet(choice, &(CollShape){16, 0, 1, true, .equal_blocks = true}), ==,
            usual);
        g_assert_cmpstr(
            coll_choice_unmet(choice, &(CollShape){16, G_MAXINT, 8, true, .equal_blocks = true}),
            ==, usual);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tune/crossover", test_crossover);
    g_test_add_func("/tune/near-ties-merge", test_near_ties_merge);
    g_test_add_func("/tune/rows", test_rows);
    g_test_add_func("/tune/restricted-winner", test_restricted_winner_stays_where_it_runs);
    g_test_add_func("/tune/safety", test_safety);
    g_test_add_func("/tune/default-keeps-near-ties", test_default_keeps_near_ties);
    g_test_add_func("/tune/one-rule", test_one_rule_where_the_library_sees_no_size);
    g_test_add_func("/tune/one-radix", test_one_radix_for_a_job);
    g_test_add_func("/tune/spans", test_spans);
    g_test_add_func("/tune/fewest-rules", test_fewest_rules_within_the_allowance);
    g_test_add_func("/tune/perturbed-machines", test_any_two_costs_err_both_ways);
    g_test_add_func("/tune/time-left", test_time_left);
    g_test_add_func("/tune/space", test_space);
    g_test_add_func("/tune/no-size-restriction", test_no_restriction_concerns_the_size);
    return g_test_run();
}
