/* Finding the separator, the header and the rows; libcsv splits them. Numbers are in
 * delimited_numbers.c. */
#include "models/support/delimited.h"

#include <csv.h>
#include <string.h>

#include "models/support/error.h"

enum { HEADER_SEARCH_LINES = 500, MAX_COLUMNS = 4096 };

/* A comma comes late because it may be a decimal mark. A blank stands for any run of blanks. */
static const char SEPARATORS[] = ";\t|, ";

GStrv delimited_lines(const char *text)
{
    g_autofree char *normal = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    g_auto(GStrv) uncoloured =
        g_regex_split_simple("\033\\[[0-9;]*[a-zA-Z]?", normal, G_REGEX_RAW, 0);
    g_autofree char *plain = g_strjoinv("", uncoloured);
    return g_regex_split_simple("\r\n?|\n", plain, G_REGEX_RAW, 0);
}

typedef struct {
    GStrvBuilder *cells;
    gboolean ended; /* by the end of a line, outside quotes */
} Record;

static void take_cell(void *text, G_GNUC_UNUSED size_t length, void *record)
{
    g_strv_builder_add(((Record *)record)->cells, g_strstrip(text));
}

static void end_record(G_GNUC_UNUSED int end, void *record)
{
    ((Record *)record)->ended = TRUE;
}

/* Rewrites two things that libcsv does not know: runs of blanks as separators, where a unit in
 * brackets stays with its name; and text after a closing quote, which belongs inside. A raw \s
 * would also match a byte within a letter. */
static char *as_csv(const char *line, char separator)
{
    static GRegex *rewrites[128];
    g_autofree char *pattern = g_strdup_printf(
        separator == ' ' ? "\"[^\"]*\"(*SKIP)(*F)|(?<=[^ \t])[ \t]++(?=[^([])"
                         : "(?<![^%c]) *\"((?:[^\"]|\"\")*+)(?:$(*SKIP)(*F)|\")([^%c\"]*)",
        separator, separator);
    GRegex **rewrite = &rewrites[(int)separator];
    *rewrite = *rewrite ? *rewrite : g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(*rewrite, line, -1, 0, separator == ' ' ? "\v" : "\"\\1\\2\"", 0, NULL);
}

/* The cells of the record that starts at line `*at`, which moves on to its last line. NULL if a
 * quote is never closed. */
static GStrv split_record(char *const *lines, int *at, char separator)
{
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    Record record = {cells, FALSE};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, separator == ' ' ? '\v' : separator);
    g_autofree char *first = as_csv(lines[*at], separator);
    for (const char *line = first; line; line = record.ended ? NULL : lines[++*at]) {
        csv_parse(&parser, line, strlen(line), take_cell, end_record, &record);
        csv_parse(&parser, "\n", 1, take_cell, end_record, &record);
    }
    csv_free(&parser);
    return record.ended ? g_strv_builder_end(cells) : NULL;
}

/* One line, which has no cells if it leaves a quote open. */
static GStrv split_line(const char *line, char separator)
{
    GStrv cells = split_record((char *[]){(char *)line, NULL}, &(int){0}, separator);
    return cells ? cells : g_new0(char *, 1);
}

static char *bare_name(const char *text)
{
    GString *name = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_unichar_tolower(g_utf8_get_char(at));
        if (g_unichar_isalnum(letter))
            g_string_append_unichar(name, letter == 0x3bc ? 'u' : letter);
    }
    return g_string_free(name, FALSE);
}

static GStrv bare_names(char *const *cells, guint columns)
{
    GStrv names = g_new0(char *, columns + 1);
    for (guint i = 0; i < columns; i++)
        names[i] = bare_name(*cells ? *cells++ : "");
    return names;
}

static GStrv split_header(const char *line, char separator)
{
    return split_line(line + strspn(line, "# "), separator);
}

/* A whole name counts for more than its start, so that a header beats a title. */
static int header_score(const char *line, char separator, const char *const *expected)
{
    g_auto(GStrv) cells = split_header(line, separator);
    g_auto(GStrv) names = bare_names(cells, g_strv_length(cells));
    int score = 0;
    for (char **name = names; names[0] && names[1] && *name; name++) {
        int best = 0;
        if (g_ascii_isdigit(**name))
            return 0;
        for (const char *const *wanted = expected; *wanted; wanted++) {
            g_autofree char *start = bare_name(*wanted);
            if (g_str_has_prefix(*name, start))
                best = MAX(best, strcmp(*name, start) == 0 ? 3 : 2);
        }
        score += best;
    }
    /* Any title splits at its blanks, so those must show more. */
    return separator == ' ' ? MAX(score - 3, 0) : score;
}

static gboolean is_row_of_numbers(const char *line, char separator)
{
    g_auto(GStrv) cells = split_line(line, separator);
    int numbers = 0;
    for (char **cell = cells; *cell; cell++) {
        if (**cell && !g_ascii_isdigit(**cell))
            return FALSE;
        /* In "8 1,5" the comma is a decimal mark, and the blank is the separator. */
        if (separator == ',' && strpbrk(*cell, " \t"))
            return FALSE;
        numbers += **cell != '\0';
    }
    return numbers >= 2;
}

typedef struct {
    int line; /* of the header, or else of the first row; -1 if there is no table */
    char separator;
    gboolean has_header;
} Layout;

static Layout find_layout(char *const *lines, const char *const *expected)
{
    Layout layout = {.line = -1};
    int best = 0;
    for (int i = 0; lines[i] && i < HEADER_SEARCH_LINES; i++) {
        for (const char *separator = SEPARATORS; *separator; separator++) {
            int score = header_score(lines[i], *separator, expected);
            if (score > best || (layout.line < 0 && is_row_of_numbers(lines[i], *separator))) {
                layout = (Layout){i, *separator, score > 0};
                best = score;
            }
        }
    }
    return layout;
}

static void row_free(gpointer row)
{
    g_strfreev(((DelimitedRow *)row)->cells);
    g_free(row);
}

void delimited_free(Delimited *table)
{
    g_free(table->path);
    g_strfreev(table->names);
    g_strfreev(table->units);
    g_strfreev(table->headings);
    g_ptr_array_unref(table->rows);
    g_free(table);
}

static gboolean add_row(Delimited *table, char *const *cells, int line, GError **error)
{
    guint columns = g_strv_length(table->names), used = g_strv_length((GStrv)cells);
    g_autofree char *all = g_strjoinv("", (GStrv)cells);
    if (!strpbrk(all, "0123456789")) {
        g_auto(GStrv) names = bare_names(cells, columns);
        if (!g_regex_match_simple("[^\\W_]", all, 0, 0) ||
            g_strv_equal((const char **)names, (const char **)table->names))
            return TRUE;
        if (table->rows->len == 0) {
            g_strfreev(table->units);
            table->units = g_steal_pointer(&names);
            for (guint i = 0; i < MIN(used, columns); i++) {
                g_autofree char *name = table->headings[i];
                table->headings[i] = g_strjoin(" ", name, cells[i], NULL);
            }
            return TRUE;
        }
    }
    while (used > columns && !*cells[used - 1])
        used--;
    if (!table->is_ragged && (used > columns || (table->separator == ' ' && used < columns)))
        return fail_input(error, "%s:%d: this row has %u cells, but the table has %u columns",
                          table->path, line, used, columns);
    DelimitedRow *row = g_new(DelimitedRow, 1);
    *row = (DelimitedRow){line, g_new0(char *, columns + 1), used};
    for (guint i = 0; i < columns; i++)
        row->cells[i] = g_strdup(i < used ? cells[i] : "");
    g_ptr_array_add(table->rows, row);
    return TRUE;
}

static gboolean add_rows(Delimited *table, char *const *lines, Layout layout, GError **error)
{
    for (int i = layout.line + layout.has_header; lines[i]; i++) {
        const char *start = lines[i] + strspn(lines[i], " \t");
        if ((start[0] == '#' && !g_ascii_isupper(start[1])) || g_str_has_prefix(start, "```"))
            continue;
        int first = i + 1;
        g_auto(GStrv) cells = split_record(lines, &i, layout.separator);
        if (!cells)
            return fail_input(error, "%s:%d: a quote is never closed", table->path, first);
        if (!add_row(table, cells, first, error))
            return FALSE;
    }
    return table->rows->len > 0 || fail_input(error, "%s: the table has no rows", table->path);
}

static Delimited *parse(const char *text, const char *path, const char *const *expected,
                        gboolean is_ragged, GError **error)
{
    g_auto(GStrv) lines = delimited_lines(text);
    Layout layout = find_layout(lines, expected);
    if (layout.line < 0) {
        g_autofree char *names = g_strjoinv(", ", (GStrv)expected);
        if (text[strspn(text, " \t\r\n")])
            fail_input(error, "%s: found no table of two or more columns such as %s", path, names);
        else
            fail_input(error, "%s is empty", path);
        return NULL;
    }
    g_auto(GStrv) first = split_header(lines[layout.line], layout.separator);
    guint columns = g_strv_length(first);
    if (columns > MAX_COLUMNS) {
        fail_input(error, "%s has more than the limit of %d columns", path, MAX_COLUMNS);
        return NULL;
    }
    g_autoptr(Delimited) table = g_new0(Delimited, 1);
    table->path = g_strdup(path);
    table->separator = layout.separator;
    table->is_ragged = is_ragged;
    table->names = bare_names(layout.has_header ? first : first + columns, columns);
    table->units = bare_names(first + columns, columns);
    table->headings = g_strdupv(first);
    table->rows = g_ptr_array_new_with_free_func(row_free);
    if (!add_rows(table, lines, layout, error))
        return NULL;
    table->decimal_mark = delimited_decimal_mark(table);
    return g_steal_pointer(&table);
}

Delimited *delimited_parse(const char *text, const char *path, const char *const *expected,
                           GError **error)
{
    return parse(text, path, expected, FALSE, error);
}

Delimited *delimited_parse_ragged(const char *text, const char *path, const char *const *expected,
                                  GError **error)
{
    return parse(text, path, expected, TRUE, error);
}

int delimited_column(const Delimited *table, const char *names, GError **error)
{
    g_auto(GStrv) choices = g_strsplit(names, "|", -1);
    for (char **choice = choices; *choice; choice++) {
        g_autofree char *name = bare_name(*choice);
        for (int column = 0; table->names[column]; column++)
            if (strcmp(table->names[column], name) == 0)
                return column;
    }
    g_autofree char *list = g_strjoinv(" or ", choices);
    fail_input(error, "%s has no column named %s", table->path, list);
    return -1;
}

const char *delimited_text(const Delimited *table, guint row, int column)
{
    return ((DelimitedRow *)table->rows->pdata[row])->cells[column];
}

gboolean delimited_locate(const Delimited *table, guint row, GError **error)
{
    g_prefix_error(error, "%s:%d: ", table->path, ((DelimitedRow *)table->rows->pdata[row])->line);
    return FALSE;
}
