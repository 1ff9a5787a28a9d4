#include "models/support/delimited.h"

#include <string.h>

static const char *const EXPECTED[] = {"bytes", "time", NULL};

/* Each is the table (8, 1.5), (1048576, 1234.25). */
static const char *const SPELLINGS[] = {
    "bytes,time_us\n8,1.5\n1048576,1234.25\n",
    "Bytes ; Time (µs) \r\n8;1,5\r\n;\r\n1.048.576;1.234,25",
    "bytes\ttime_us\r8\t1.5\r\r1M\t1234.25\r",
    "Time on the new cluster\n\nbytes,time_us\n-,-\n8E+00,1.5\n\"1,048,576\",\"1,234.25\"\n",
    "sep=;\nbytes;time_us\n8.0;1.5\nbytes;time_us\n1\u00a0048\u00a0576;1234.25\n",
    ("```\n\"time_us\", \"note\", \"bytes\",\n1.5,\"a, "
     "\"\"b\"\"\nc\",8,\n1234.25,,1048576,\n,,,\n```"),
    "note,bytes,time_us\n\"slow\" run,8,1.5\n5\" disk,1048576,1234.25\n",
    "bytes note time_us\n8 \"a b\" 1.5\n1048576 \"c\" 1234.25\n",
    "| bytes | time_us |\n|---|---|\n| ８ | 1.5 |\n| 1048576 | 1234.25 |\n",
    "# bytes   time [us]\n# a remark\n  8  1.5\n1048576\t\033[1m1234.25\033[0m \n",
};

static void assert_row(const Delimited *table, guint row, const int columns[2], gint64 bytes,
                       double time)
{
    g_autoptr(GError) error = NULL;
    gint64 read_bytes = 0;
    double read_time = 0;
    delimited_whole(table, row, columns[0], 0, G_MAXINT, &read_bytes, &error);
    g_assert_no_error(error);
    delimited_number(table, row, columns[1], &read_time, &error);
    g_assert_no_error(error);
    g_assert_cmpint(read_bytes, ==, bytes);
    g_assert_cmpfloat(read_time, ==, time);
}

static void test_spellings(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        g_autoptr(GError) error = NULL;
        g_test_message("spelling %u", i);
        g_autoptr(Delimited) table = delimited_parse(SPELLINGS[i], "t.csv", EXPECTED, &error);
        g_assert_no_error(error);
        int columns[] = {delimited_column(table, "size|bytes", &error),
                         delimited_column(table, "time_us", &error)};
        g_assert_no_error(error);
        g_assert_cmpuint(table->rows->len, ==, 2);
        assert_row(table, 0, columns, 8, 1.5);
        assert_row(table, 1, columns, 1048576, 1234.25);
    }
}

static void test_no_header(void)
{
    const char *texts[] = {"8 1.5\n4096 2.125\n", "A title\n8,1.5\n4096,2.125", "8 1,5\n4096 2,125",
                           "8;1,500\n4096;2,125"};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Delimited) table = delimited_parse(texts[i], "t.csv", EXPECTED, NULL);
        g_assert_cmpstrv(table->names, ((const char *[]){"", "", NULL}));
        assert_row(table, 0, (int[]){0, 1}, 8, 1.5);
        assert_row(table, 1, (int[]){0, 1}, 4096, 2.125);
    }
}

static void test_units_row(void)
{
    g_autoptr(Delimited) table = delimited_parse("bytes,time\nB,(ms)\n8,2\n", "t", EXPECTED, NULL);
    g_assert_cmpstrv(table->units, ((const char *[]){"b", "ms", NULL}));
}

static void read_all(const char *text, GError **error)
{
    g_autoptr(Delimited) table = delimited_parse(text, "t.csv", EXPECTED, error);
    int column = table ? delimited_column(table, "time_us", error) : -1;
    gint64 bytes;
    double time;
    for (guint row = 0; column >= 0 && row < table->rows->len; row++)
        if (!delimited_whole(table, row, 0, 0, 1 << 30, &bytes, error) ||
            !delimited_number(table, row, column, &time, error))
            return;
}

static void test_refusals(void)
{
    const char *cases[][2] = {
        {" \n", "t.csv is empty"},
        {"some words\n", "found no table"},
        {"bytes,time_us\n", "no rows"},
        {"bytes,speed\n8,1\n", "no column named time_us"},
        {"bytes,time_us\r\n\r\n8,nan\r\n", "t.csv:3: column timeus: 'nan' is not a number"},
        {"bytes,time_us\n8,1e999\n", "not a number"},
        {"bytes,time_us\n8,\n", "t.csv:2: column timeus: the cell is empty"},
        {"bytes,time_us\n8,1\n#DIV/0!,2\n", "t.csv:3: column bytes"},
        {"bytes,time_us\n8,1,5\n", "t.csv:2: this row has 3 cells"},
        {"bytes time_us\n8\n", "t.csv:2: this row has 1 cells"},
        {"bytes,time_us\n8,\"1\n9,2\n", "t.csv:2: a quote is never closed"},
        {"bytes;time_us\n8;1.234\n", "decimals or thousands"},
        {"bytes\ttime_us\n8\t1,234\n", "decimals or thousands"},
        {"bytes,time_us\n8.5,1\n", "not a whole number"},
        {"bytes,time_us\n-8,1\n", "not a whole number"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        read_all(cases[i][0], &error);
        if (!error || !strstr(error->message, cases[i][1]))
            g_error("expected '%s', got '%s'", cases[i][1], error ? error->message : "success");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/delimited/spellings", test_spellings);
    g_test_add_func("/delimited/no-header", test_no_header);
    g_test_add_func("/delimited/units-row", test_units_row);
    g_test_add_func("/delimited/refusals", test_refusals);
    return g_test_run();
}
