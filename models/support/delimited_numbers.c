/* Numbers in a table, where 1,234 and 1.234 each mean one of two things. */
#include <math.h>
#include <string.h>

#include "models/support/delimited.h"
#include "models/support/error.h"
#include "models/support/units.h"

#define NUMBER(mark, group)                                                                        \
    "^[+-]?([1-9]\\d?\\d?(" group "\\d{3})+|\\d*)(" mark "\\d*)?([eE][+-]?\\d+)?$"

/* Reads `text` with this decimal mark. The other mark, a blank or an apostrophe may group whole
 * thousands. */
static gboolean read_number(const char *text, char mark, double *value)
{
    static GRegex *forms[2];
    GRegex **form = &forms[mark == ','];
    if (!*form)
        *form = g_regex_new(mark == '.' ? NUMBER("[.]", "[, ']") : NUMBER(",", "[. ']"),
                            G_REGEX_RAW, 0, NULL);
    if (!g_regex_match(*form, text, 0, NULL))
        return FALSE;
    g_autoptr(GString) plain = g_string_new(NULL);
    for (; *text; text++)
        if (*text == mark || !strchr("., '", *text))
            g_string_append_c(plain, *text == mark ? '.' : *text);
    char *end;
    *value = g_ascii_strtod(plain->str, &end);
    return end != plain->str && !*end && isfinite(*value);
}

char delimited_decimal_mark(const Delimited *table)
{
    gint64 lead_of_point = 0;
    gboolean ungrouped = FALSE, open_comma = FALSE;
    for (guint row = 0; row < table->rows->len; row++) {
        for (int column = 0; table->names[column]; column++) {
            const char *cell = delimited_text(table, row, column);
            double unused;
            int by_point = read_number(cell, '.', &unused);
            int by_comma = read_number(cell, ',', &unused);
            lead_of_point += by_point - by_comma;
            open_comma |= by_point && by_comma && strchr(cell, ',');
            ungrouped |= by_point && strspn(cell, "0123456789") > 3;
        }
    }
    if (lead_of_point != 0)
        return lead_of_point > 0 ? '.' : ',';
    /* A file that writes 4096 has no groups, so any mark in it is the decimal one. */
    if (ungrouped)
        return open_comma ? ',' : '.';
    return open_comma || table->separator == ';' ? 0 : '.';
}

static gboolean blame_cell(const Delimited *table, guint row, int column, GError **error)
{
    if (*table->names[column])
        g_prefix_error(error, "column %s: ", table->names[column]);
    else
        g_prefix_error(error, "column %d: ", column + 1);
    return delimited_locate(table, row, error);
}

gboolean delimited_number(const Delimited *table, guint row, int column, double *value,
                          GError **error)
{
    return delimited_number_in(table, row, column, delimited_text(table, row, column), value,
                               error);
}

gboolean delimited_number_in(const Delimited *table, guint row, int column, const char *text,
                             double *value, GError **error)
{
    if (!read_number(text, table->decimal_mark ? table->decimal_mark : '.', value))
        fail_input(error, *text ? "'%.80s' is not a number" : "the cell is empty%s", text);
    else if (!table->decimal_mark && strpbrk(text, ".,"))
        fail_input(error,
                   "the mark in '%s' may set off decimals or thousands; save the file with "
                   "decimal points, no groups of thousands, and commas between cells",
                   text);
    else
        return TRUE;
    return blame_cell(table, row, column, error);
}

gboolean delimited_whole(const Delimited *table, guint row, int column, gint64 min, gint64 max,
                         gint64 *value, GError **error)
{
    const char *text = delimited_text(table, row, column);
    double number = 0;
    if (*text && g_ascii_isalpha(text[strlen(text) - 1]) && units_parse_size(text, value, NULL))
        number = (double)*value;
    else if (!delimited_number(table, row, column, &number, error))
        return FALSE;
    if (number != floor(number) || number < (double)min || number > (double)max ||
        fabs(number) >= 0x1p53) {
        fail_input(error,
                   "'%s' is not a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                   text, min, max);
        return blame_cell(table, row, column, error);
    }
    *value = (gint64)number;
    return TRUE;
}
