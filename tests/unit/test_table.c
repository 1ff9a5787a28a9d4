#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "models/support/error.h"
#include "models/table/table.h"

static char *scratch_file(const char *text)
{
    char *path = NULL;
    close(g_file_open_tmp("table-XXXXXX.json", &path, NULL));
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

/* `members` is JSON with ' for ". */
static Table *load_members(const char *members, GError **error)
{
    g_autofree char *text =
        g_strdup_printf("{'format': 'collsim-table', 'format_version': 1, %s}", members);
    g_autofree char *path = scratch_file(g_strdelimit(text, "'", '"'));
    Table *table = table_load(path, error);
    g_unlink(path);
    return table;
}

static Table *example(void)
{
    Table *table = table_new();
    TableRow *row = table_add_row(table, "bcast", 8, 4, 4);
    table_row_add_rule(row, 0, "small");
    table_row_add_rule(row, 1024, "large");
    table_row_add_rule(table_add_row(table, "bcast", 8, 5, 7), 0, "between");
    table_row_add_rule(table_add_row(table, "bcast", 2, 4, 7), 0, "shorts");
    return table;
}

static const char *choice(const Table *table, int ranks, int element_bytes, gint64 bytes)
{
    return table_row_find_rule(table_find_row(table, "bcast", ranks, element_bytes), bytes)
        ->algorithm;
}

static void test_lookup(void)
{
    g_autoptr(Table) table = example();
    g_assert_cmpstr(choice(table, 4, 8, 0), ==, "small");
    g_assert_cmpstr(choice(table, 4, 8, 1023), ==, "small");
    g_assert_cmpstr(choice(table, 4, 8, 1024), ==, "large");
    g_assert_cmpstr(choice(table, 5, 8, 1024), ==, "between");
    g_assert_cmpstr(choice(table, 1, 8, 1024), ==, "large");
    g_assert_cmpstr(choice(table, 1000, 8, 1024), ==, "between");
    g_assert_cmpstr(choice(table, 4, 1, 0), ==, "shorts");
    g_assert_cmpstr(choice(table, 4, 4, 0), ==, "small");
    g_assert_null(table_find_row(table, "reduce", 4, 8));
}

static void test_round_trip(void)
{
    g_autoptr(Table) table = example();
    table->library = g_strdup("openmpi-4.1");
    TableRule *rule = ((TableRow *)table->rows->pdata[0])->rules->pdata[1];
    *rule = (TableRule){(gint64)1 << 33,
                        rule->algorithm,
                        g_strdup("ordered"),
                        4,
                        2048,
                        10,
                        g_strdup("second"),
                        12.5,
                        g_strdup("smpi"),
                        TRUE,
                        1.5,
                        1.25,
                        1.125};
    g_autofree char *path = scratch_file("");
    g_assert_true(table_save(table, path, NULL));
    g_autoptr(Table) loaded = table_load(path, NULL);
    g_unlink(path);

    const TableRow *row = table_find_row(loaded, "bcast", 4, 8);
    const TableRule *read = table_row_find_rule(row, G_MAXINT64);
    g_assert_cmpstr(loaded->library, ==, "openmpi-4.1");
    g_assert_cmpint(read->min_bytes, ==, (gint64)1 << 33);
    g_assert_cmpstr(read->ordered_algorithm, ==, "ordered");
    g_assert_cmpstr(read->runner_up, ==, "second");
    g_assert_cmpfloat(table_rule_margin(read), ==, 25);
    g_assert_true(read->confirmed);
    g_assert_true(read->expected_gain == 1.5 && read->worst_gain == 1.25 &&
                  read->worst_slowdown == 1.125);
    g_assert_null(table_row_find_rule(row, 0)->engine);
}

#define ROW(min, max, rules)                                                                       \
    "{'collective': 'bcast', 'element_bytes': 8, 'min_ranks': " #min ", 'max_ranks': " #max        \
    ", 'rules': [" rules "]}"
#define RULE(bytes, name) "{'min_bytes': " #bytes ", 'algorithm': '" name "'}"
#define ROWS(rows) "'rows': [" rows "]"
#define NODES(ppn, min, max, name)                                                                 \
    "{'collective': 'bcast', 'element_bytes': 8, 'ppn': " #ppn ", 'min_nodes': " #min              \
    ", 'max_nodes': " #max ", 'rules': [" RULE(0, name) "]}"

static const char *choice_at(const Table *table, int ranks, int ppn)
{
    return table_row_find_rule(table_find_row_at(table, "bcast", ranks, ppn, 8), 0)->algorithm;
}

static void test_nodes(void)
{
    g_autoptr(Table) table =
        load_members(ROWS(NODES(8, 2, 3, "few") "," NODES(1, 2, 9, "alone") "," NODES(
                         8, 4, 9, "many") "," NODES(32, 1, 9, "full")),
                     NULL);
    g_assert_cmpstr(choice_at(table, 24, 8), ==, "few");
    g_assert_cmpstr(choice_at(table, 25, 8), ==, "many"); /* a partial fourth node */
    g_assert_cmpstr(choice_at(table, 24, 1), ==, "alone");
    g_assert_cmpstr(choice_at(table, 24, 2), ==, "alone");
    g_assert_cmpstr(choice_at(table, 24, 3), ==, "few");
    g_assert_cmpstr(choice_at(table, 64, 16), ==, "many");
    g_assert_cmpstr(choice_at(table, 64, 17), ==, "full");
    g_assert_cmpstr(choice_at(table, 4, 4), ==, "full"); /* the only row for a single node */
    g_autofree char *nodes = table_describe_nodes(table);
    g_assert_cmpstr(nodes, ==, "1, 8 and 32 ranks a node (block)");
}

static void test_version_1_gets_its_ppn_in_every_row(void)
{
    g_autoptr(Table) old =
        load_members("'source': {'settings': {'ppn': 4}, 'platform': 'a/b*.xml'}, " ROWS(
                         ROW(2, 9, RULE(0, "a"))),
                     NULL);
    g_autofree char *path = scratch_file(""), *text = NULL, *scope = table_describe_scope(old);
    g_assert_true(table_save(old, path, NULL) && g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(Table) new = table_load(path, NULL);
    g_unlink(path);
    g_assert_nonnull(strstr(text, "\"format_version\": 2"));
    g_assert_nonnull(strstr(text, "\"max_nodes\": 3"));
    const TableRow *row = table_find_row_at(new, "bcast", 5, 1, 8);
    g_assert_true(row->ppn == 4 && row->min_ranks == 2 && row->max_ranks == 9);
    g_assert_cmpstr(scope, ==, "4 ranks a node (block), simulated on b_.xml");
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"'library': 'x'", "\"rows\" is missing"},
        {ROWS(""), "\"rows\" is empty"},
        {ROWS("1"), "must be an object"},
        {ROWS(ROW(2, 4, "")), "row 1: \"rules\" is empty"},
        {ROWS(ROW(4, 2, RULE(0, "a"))), "\"max_ranks\""},
        {ROWS(ROW(2, 4, RULE(0, "a")) "," ROW(6, 7, RULE(0, "a"))), "row 2: it starts at 6"},
        {ROWS(ROW(2, 4, RULE(0, "a")) "," ROW(4, 7, RULE(0, "a"))), "row 2: it starts at 4"},
        {ROWS(ROW(2, 4, RULE(8, "a"))), "rule 1: the first rule"},
        {ROWS(ROW(2, 4, RULE(0, "a") "," RULE(0, "b"))), "rule 2: \"min_bytes\" must be above"},
        {ROWS(ROW(2, 4, RULE('4K', "a"))), "whole number"},
        {ROWS(ROW(2, 4, RULE(0, "a b"))), "must be a name"},
        {ROWS(ROW(2, 4, RULE(0, "default"))), "needs the table's \"library\""},
        {ROWS(ROW(2, 4, "{'min_bytes': 0, 'algorithm': 'a', 'ordered': 'b'}")), "unknown key"},
        {ROWS(ROW(2, 4, "{'min_bytes': 0, 'algorithm': 'a', 'evidence': {}}")),
         "\"ranks\" is missing"},
        {"'timings': [{}], " ROWS(ROW(2, 4, RULE(0, "a"))), "timing 1: "},
        {"'format_version': 3", "needs a later collsim"},
        {ROWS(NODES(4, 1, 2, "a") "," NODES(4, 4, 5, "a")), "row 2: it starts at 13"},
        {ROWS(NODES(4, 1, 2, "a") "," ROW(9, 9, RULE(0, "a"))), "every row has a \"ppn\""},
        {ROWS(NODES(0, 1, 2, "a")), "\"ppn\""},
        {ROWS(NODES(4, 3, 2, "a")), "below the row's start"},
        {ROWS("{'collective': 'bcast', 'element_bytes': 8, 'min_nodes': 2}"), "needs the row's"},
        {ROWS("{'collective': 'bcast', 'element_bytes': 8, 'ppn': 4, 'min_nodes': 2, "
              "'min_ranks': 9}"),
         "9 ranks occupy 3 nodes"},
    };
    g_autoptr(Table) good = load_members(ROWS(ROW(2, 4, RULE(0, "a"))), NULL);
    g_assert_nonnull(good);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(load_members(cases[i][0], &error));
        g_assert_error(error, COLLSIM_ERROR, COLLSIM_ERROR_INPUT);
        if (!strstr(error->message, cases[i][1]))
            g_test_fail_printf("'%s' lacks '%s'", error->message, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/table/lookup", test_lookup);
    g_test_add_func("/table/round-trip", test_round_trip);
    g_test_add_func("/table/nodes", test_nodes);
    g_test_add_func("/table/version-1", test_version_1_gets_its_ppn_in_every_row);
    g_test_add_func("/table/refusals", test_refusals);
    return g_test_run();
}
