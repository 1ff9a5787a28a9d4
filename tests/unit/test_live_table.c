/* The preload library's reader of tables, held against the commands' reader. */
#include <string.h>

#include "models/support/json.h"
#include "models/table/table.h"
#include "sim/native/table/json_scan.h"
#include "sim/native/table/live_table.h"

#define HEAD "{\"format\": \"collsim-table\", \"format_version\": 2, "
#define ROW(collective, range, rules)                                                              \
    "{\"collective\": \"" collective "\", " range ", \"rules\": [" rules "]}"
#define RULE(bytes, algorithm) "{\"min_bytes\": " #bytes ", \"algorithm\": \"" algorithm "\"}"
#define RANKS(element, min, max)                                                                   \
    "\"element_bytes\": " #element ", \"min_ranks\": " #min ", \"max_ranks\": " #max
#define NODES(ppn, min, max)                                                                       \
    "\"element_bytes\": 8, \"ppn\": " #ppn ", \"min_nodes\": " #min ", \"max_nodes\": " #max
#define ONE_ROW(range, rules) HEAD "\"rows\": [" ROW("allreduce", range, rules) "]}"

typedef struct {
    CollCollective collective;
    int ranks, ppn, element_bytes;
    gint64 bytes;
    bool commutative, cyclic;
} Question;

/* NULL where the call goes to the library. */
static char *answer(const LiveTable *table, Question asked)
{
    g_autofree int *labels = g_new(int, asked.ranks);
    int nodes = (asked.ranks - 1) / asked.ppn + 1;
    for (int rank = 0; rank < asked.ranks; rank++)
        labels[rank] = asked.cyclic ? rank % nodes : rank / asked.ppn;
    CollNodeMap *map = coll_node_map_new(asked.ranks, labels);
    LiveRows rows;
    g_assert_true(live_rows_find(table, asked.ranks, map, &rows));
    const LiveRow *row = live_rows_nearest(&rows, asked.collective, asked.element_bytes);
    const LiveRule *rule = row ? live_row_rule(table, row, asked.bytes) : NULL;
    const CollChoice *choice = rule ? rule->choice[asked.commutative] : NULL;
    char text[COLL_MESSAGE_SIZE];
    if (choice)
        coll_choice_format(choice, text);
    free(rows.rows);
    coll_node_map_free(map);
    return choice ? g_strdup(text) : NULL;
}

static const char *answer_of_commands(const Table *table, Question asked)
{
    const TableRow *row = table_find_row_at(table, coll_collectives[asked.collective].name,
                                            asked.ranks, asked.ppn, asked.element_bytes);
    if (!row)
        return NULL;
    const TableRule *rule = table_row_find_rule(row, asked.bytes);
    const char *name =
        !asked.commutative && rule->ordered_algorithm ? rule->ordered_algorithm : rule->algorithm;
    gboolean outside =
        table_extrapolates(table, row, name, asked.ranks, row->element_bytes, asked.bytes) ||
        table_nodes_differ(table, row, asked.ranks, asked.ppn, asked.cyclic ? "cyclic" : "block");
    return outside || g_str_equal(name, TABLE_LIBRARY_DEFAULT) ? NULL : name;
}

static void compare_readers(const char *text)
{
    enum { QUESTIONS = 20000 };
    char message[COLL_MESSAGE_SIZE];
    LiveTable *live = live_table_parse(text, message);
    g_assert_cmpstr(message, ==, "");
    g_autoptr(JsonNode) root = json_parse_text(text, "table", NULL);
    g_autoptr(Table) table = table_from_json(root, "table", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(18);
    int served = 0;
    for (int i = 0; i < QUESTIONS; i++) {
        const LiveRow *row = &live->rows[g_rand_int_range(random, 0, live->n_rows)];
        gint64 edge = i % 2 ? row->rules[g_rand_int_range(random, 0, row->n_rules)].min_bytes
                            : 1 << g_rand_int_range(random, 0, 26);
        Question asked = {row->collective, g_rand_int_range(random, 2, 18),
                          g_rand_int_range(random, 1, 5),
                          .element_bytes = g_rand_int_range(random, 1, 17)};
        asked.bytes = edge - (edge > 0 && g_rand_boolean(random));
        asked.commutative = g_rand_boolean(random);
        /* With a partial node, a cyclic placement has another ppn than it was asked for. */
        asked.cyclic = asked.ranks % asked.ppn == 0 && g_rand_boolean(random);
        g_autofree char *found = answer(live, asked);
        g_assert_cmpstr(found, ==, answer_of_commands(table, asked));
        served += found != NULL;
    }
    g_assert_true(0 < served && served < QUESTIONS);
    live_table_free(live);
}

static void test_released_tables(void)
{
    const char *const names[] = {"table.json", "table-nodes.json"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_test_build_filename(G_TEST_DIST, "release", names[i], NULL);
        g_autofree char *text = NULL;
        g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
        compare_readers(text);
    }
}

// clang-format off
static void test_nodes_and_element_sizes(void)
{
    compare_readers(HEAD "\"library\": \"mpich-4.0\", \"rows\": ["
        ROW("allreduce", NODES(1, 2, 5), RULE(0, "default") "," RULE(1.5e3, "ring")) ","
        ROW("allreduce", NODES(1, 6, 9), RULE(0, "dbt")) ","
        ROW("allreduce", NODES(4, 1, 3), RULE(0, "smp") "," RULE(4096.0, "rabenseifner")) "]}");
    compare_readers(HEAD "\"rows\": ["
        ROW("bcast", RANKS(2, 3, 9), RULE(0, "chain")) ","
        ROW("bcast", RANKS(8, 3, 9), RULE(0, "binomial")) "]}");
}

static const struct {
    const char *text, *message;
} bad_tables[] = {
    {"", "line 1 is not valid JSON"},
    {"{\n\"format\": \"collsim-table\",\n}", "line 3 is not valid JSON"},
    {ONE_ROW(RANKS(8, 2, 4), RULE(0, "ring")) "{}", "not valid JSON"},
    {"[]", "it has no \"format\""},
    {"{\"format\": \"collsim-table\", \"format_version\": 99}", "version 99 needs a later collsim"},
    {HEAD "\"rows\": []}", "\"rows\" must be a list that is not empty"},
    {HEAD "\"rows\": [7]}", "row 1: \"collective\" must be a name"},
    {HEAD "\"rows\": [" ROW("allred", RANKS(8, 2, 4), "") "]}", "unknown collective 'allred'"},
    {ONE_ROW(RANKS(8, 2, 4), RULE(0, "rng")), "row 1: rule 1: unknown allreduce algorithm 'rng'"},
    {ONE_ROW(RANKS(8, 2, 4), RULE(8, "ring")), "must start at 0 and rise"},
    {ONE_ROW(RANKS(8, 2, 4), RULE(0, "ring") "," RULE(0, "dbt")), "rule 2: \"min_bytes\" must"},
    {ONE_ROW(RANKS(8, 4, 2), RULE(0, "ring")), "below the row's start"},
    {ONE_ROW(RANKS(8, 2.5, 4), RULE(0, "ring")), "\"min_ranks\" must be a whole number"},
    {ONE_ROW(NODES(2, 1, 2) ", \"max_ranks\": 9", RULE(0, "ring")), "disagree"},
    {HEAD "\"rows\": [" ROW("bcast", RANKS(8, 2, 4), RULE(0, "chain")) ","
                        ROW("bcast", RANKS(8, 4, 8), RULE(0, "chain")) "]}", "row 2: rows must rise"}};

static void test_what_is_passed_over(void)
{
    char message[COLL_MESSAGE_SIZE];
    LiveTable *table = live_table_parse(
        "\xEF\xBB\xBF" HEAD "\"later\": [{\"rows\": \"\\\"]\"}],\r\n\"source\": {\"loaded\": [\"mine\"]},"
        "\"rows\": [" ROW("bcast", RANKS(8, 2, 4) ", \"ppn\": null",
            RULE(0, "mine") ", {\"min_bytes\": 9, \"algorithm\": \"ch\\u0061in\", \"later\": 1}") "]}",
        message);
    g_assert_cmpstr(message, ==, "");
    g_assert_null(answer(table, (Question){COLL_BCAST, 3, 1, 8, 8, true, false}));
    g_autofree char *found = answer(table, (Question){COLL_BCAST, 3, 1, 8, 9, true, false});
    g_assert_cmpstr(found, ==, "chain");
    live_table_free(table);
}
// clang-format on

static void test_bad_tables(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(bad_tables); i++) {
        char message[COLL_MESSAGE_SIZE];
        g_assert_null(live_table_parse(bad_tables[i].text, message));
        if (!strstr(message, bad_tables[i].message))
            g_assert_cmpstr(message, ==, bad_tables[i].message);
    }
}

static void test_whole_numbers(void)
{
    const struct {
        const char *text;
        gint64 value;
    } numbers[] = {
        {"0", 0},     {"120e-1", 12}, {"1.25E2,", 125}, {"9223372036854775807", G_MAXINT64},
        {"-1", -1},   {"1.5", -1},    {"1e-1", -1},     {"9223372036854775808", -1},
        {"1e99", -1}, {"\"1\"", -1}};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        int64_t value;
        g_assert_cmpint(json_scan_whole(numbers[i].text, &value) ? value : -1, ==,
                        numbers[i].value);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/live-table/released", test_released_tables);
    g_test_add_func("/live-table/nodes-and-element-sizes", test_nodes_and_element_sizes);
    g_test_add_func("/live-table/passed-over", test_what_is_passed_over);
    g_test_add_func("/live-table/bad", test_bad_tables);
    g_test_add_func("/live-table/whole-numbers", test_whole_numbers);
    return g_test_run();
}
