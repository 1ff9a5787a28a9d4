/* Writing and reading Open MPI's rules, on random tables and on damaged files. */
#include "models/library/export/export.h"
#include "models/library/rules/rules.h"

enum { MAX_RANKS = 40, MAX_COUNT = 64, ELEMENT = 8 };

static const char *const collectives[] = {
    "allgather",      "allreduce",           "alltoall", "bcast", "reduce",
    "reduce_scatter", "reduce_scatter_block"};

static void add_random_row(Table *table, const Library *library, const char *collective, int low,
                           int high, GRand *random)
{
    g_auto(GStrv) names = library_candidates(library, collective);
    TableRow *row = table_add_row(table, collective, ELEMENT, low, high);
    for (int bytes = 0; bytes < MAX_COUNT * ELEMENT; bytes += g_rand_int_range(random, 1, 200)) {
        const char *name = names[g_rand_int_range(random, 0, (int)g_strv_length(names))];
        g_autofree char *cut = g_strdup_printf("%s:segment=%d", name, 1 + bytes);
        table_row_add_rule(row, bytes,
                           g_str_equal(name, "two_proc")                   ? TABLE_LIBRARY_DEFAULT
                           : library_can_express(library, collective, cut) ? cut
                                                                           : name);
    }
}

static Table *random_table(const Library *library, GRand *random)
{
    Table *table = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(collectives); i++) {
        for (int high = 1; high < MAX_RANKS;) {
            int low = high + 1;
            high = g_rand_int_range(random, low, MAX_RANKS + 1);
            add_random_row(table, library, collectives[i], low, high, random);
        }
    }
    return table;
}

static Export *export_all(const Library *library, const Table *table)
{
    ExportOptions options = {library, "file", .assume_commutative = TRUE,
                             .assume_uniform_types = TRUE};
    Export *result = export_table(table, &options, NULL);
    g_assert_nonnull(result);
    return result;
}

static LibraryCall random_call(GRand *random)
{
    return (LibraryCall){collectives[g_rand_int_range(random, 0, G_N_ELEMENTS(collectives))],
                         g_rand_int_range(random, 2, MAX_RANKS + 1),
                         g_rand_int_range(random, 0, MAX_COUNT), ELEMENT, .commutative = TRUE};
}

static void test_rules_read_back_as_the_table(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 9; round++) {
        const Library *library = library_find(library_names[round % 3]);
        g_autoptr(Table) table = random_table(library, random);
        g_autoptr(Export) result = export_all(library, table);
        g_autoptr(Rules) rules = rules_parse(library, result->text->str, result->text->len);
        for (guint i = 0; i < rules->findings->len; i++)
            g_assert_cmpint(g_array_index(rules->findings, RulesFinding, i).kind, ==,
                            FINDING_CAUTION);
        RulesFiles files = {rules, NULL};
        LibraryJob from_table = library_job_for_table(library, table);
        LibraryJob from_file = rules_files_job(library, &files);
        for (int i = 0; i < 500; i++) {
            LibraryCall call = random_call(random);
            g_autofree char *meant = library_resolve(&from_table, &call, NULL);
            g_autofree char *read = library_resolve(&from_file, &call, NULL);
            g_assert_nonnull(meant);
            g_assert_cmpstr(read, ==, meant);
        }
    }
}

/* A dropped file leaves no rules, and no file loses all its rules without a finding. */
static void test_damaged_files(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    const char damage[] = "0123456789-x#k{}[]\",: \n";
    for (int version = 0; version < 3; version++) {
        const Library *library = library_find(library_names[version]);
        g_autoptr(Table) table = table_new();
        add_random_row(table, library, "bcast", 2, 9, random);
        add_random_row(table, library, "allgather", 2, 3, random);
        g_autoptr(Export) result = export_all(library, table);
        for (int round = 0; round < 400; round++) {
            g_autoptr(GString) text = g_string_new(result->text->str);
            for (int i = 0; i < 3; i++)
                text->str[g_rand_int_range(random, 0, (int)text->len)] =
                    damage[g_rand_int_range(random, 0, sizeof damage)];
            g_autoptr(Rules) rules = rules_parse(library, text->str, text->len);
            gboolean dropped = FALSE;
            for (guint i = 0; i < rules->findings->len; i++)
                dropped |= g_array_index(rules->findings, RulesFinding, i).kind == FINDING_DROPPED;
            g_assert_true(dropped ? rules->blocks->len == 0
                                  : rules->blocks->len + rules->findings->len > 0);
            RulesFiles files = {rules, NULL};
            LibraryJob job = rules_files_job(library, &files);
            LibraryCall call = random_call(random);
            g_free(library_resolve(&job, &call, NULL));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/library/rules-read-back-as-the-table", test_rules_read_back_as_the_table);
    g_test_add_func("/library/damaged-files", test_damaged_files);
    return g_test_run();
}
