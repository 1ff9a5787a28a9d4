#include "models/calibration/cut_rows.h"

#include <string.h>

/* Both suites print two decimals unless they are told otherwise, and pad their columns. */
enum { USUAL_DECIMALS = 2 };
#define PADDED_NUMBER "\\s{4}\\d+\\.?\\d?$"

static RowShape shape_of(const char *line, GStrv words)
{
    int count = (int)g_strv_length(words);
    const char *point = strchr(words[count - 1], '.');
    return (RowShape){1, count, point ? (int)strlen(point + 1) : 0, (int)strlen(line)};
}

void row_shape_add(RowShape *shape, const char *line, GStrv words)
{
    RowShape row = shape_of(line, words), above = shape->rows ? *shape : row;
    *shape = (RowShape){shape->rows + 1, row.words == above.words ? row.words : -1,
                        row.decimals == above.decimals ? row.decimals : -1,
                        row.width == above.width ? row.width : -1};
}

gboolean row_is_cut(const RowShape *above, const char *line, GStrv words, int result,
                    gboolean ends_file)
{
    RowShape row = shape_of(line, words);
    if (above->rows == 0)
        return ends_file && result >= row.words - 1 &&
               g_regex_match_simple(PADDED_NUMBER, line, 0, 0);
    gboolean lacks_decimals = row.words == above->words && above->decimals >= USUAL_DECIMALS &&
                              row.decimals < above->decimals;
    /* An editor or the scheduler may have ended the line. It then stops short of the columns. */
    gboolean stops_short = above->rows > 1 && row.width < above->width;
    /* A spreadsheet drops the zeros at the end of a number, and pads nothing. */
    gboolean is_resaved = strpbrk(line, ",;\t") && !strstr(line, "  ") && row.decimals > 0;
    return (ends_file || stops_short) &&
           (row.words < above->words || (lacks_decimals && !is_resaved));
}

static int count_cells(const char *line)
{
    int cells = 1;
    for (gboolean quoted = FALSE; *line; line++) {
        quoted ^= *line == '"';
        cells += *line == ',' && !quoted;
    }
    return cells;
}

/* Whether the last cell of rows[last] is only the start of a word above it, as "cyc" is. */
static gboolean ends_in_stump(char *const *rows, int last)
{
    const char *cell = strrchr(rows[last], ',');
    gboolean starts_another = FALSE;
    for (int i = 0; cell && g_ascii_isalpha(cell[1]) && i < last; i++) {
        const char *other = strrchr(rows[i], ',');
        if (g_strcmp0(other, cell) == 0)
            return FALSE;
        starts_another |= other && g_str_has_prefix(other, cell);
    }
    return starts_another;
}

/* collsim writes all cells of each row, where a user's table may leave the last ones off. */
static gboolean is_own_header(const char *line)
{
    return g_str_has_prefix(line, "collective,algorithm,engine,ranks,count,bytes,");
}

/* A collective's name, or its start, and not a message of the scheduler. */
static gboolean starts_row(const char *line)
{
    return g_regex_match_simple("^[a-z_]+(,|$)", line, 0, 0);
}

void cut_row_remove_from_csv(Measurements *measurements, char **lines, const char *path)
{
    int header = -1, last = -1;
    for (int i = 0; lines[i]; i++) {
        header = is_own_header(lines[i]) ? i : header;
        last = header >= 0 && starts_row(lines[i]) ? i : last;
    }
    if (last <= header)
        return;
    int columns = count_cells(lines[header]);
    gboolean ends_file = !lines[last + 1];
    /* Below a whole row, and not with a quoted cell that goes on in the next line. */
    gboolean is_short = count_cells(lines[last]) < columns &&
                        (last == header + 1 ? ends_file : count_cells(lines[last - 1]) == columns);
    for (int i = last + 1; lines[i]; i++)
        is_short &= !strchr(lines[i], '"');
    if (!is_short && !(ends_file && ends_in_stump(lines + header + 1, last - header - 1)))
        return;
    cut_row_warn(measurements, path, last + 1);
    for (int i = last; lines[i]; i++)
        *lines[i] = '\0';
}

void cut_row_warn(Measurements *measurements, const char *path, int line)
{
    measurements_warn(measurements, "%s:%d: left out, as the row is cut short", path, line);
}
