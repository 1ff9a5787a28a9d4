#include "sim/case/block_file.h"

#include <string.h>

#include "models/support/delimited.h"
#include "models/support/error.h"

#define SOURCES "source|src|sender|from"
#define DESTINATIONS "destination|dest|dst|receiver|target|to"
#define SIZES "bytes|size|sizebytes|sizeb"
#define RANKS "rank|process|peer"

/* The cells that hold sizes. */
typedef struct {
    const Delimited *table;
    int first_row, rows, first_column, columns;
} Area;

typedef struct {
    int element_bytes, ranks;
    int *counts;
    gint64 rounded;
} Sizes;

static gboolean matches(const char *pattern, const char *line)
{
    return g_regex_match_simple(pattern, line, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* A table has two columns at least, so a single one gets the ranks put before it. */
static char *with_two_columns(char *const *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int rank = 0;
    for (char *const *line = lines; *line; line++) {
        g_autofree char *cell = g_strstrip(g_strdelimit(g_strdup(*line), "\"", ' '));
        for (gsize end = strlen(cell); end > 0 && strchr(";|,", cell[end - 1]); end--)
            cell[end - 1] = '\0';
        gboolean is_size = *cell && strchr("+-.0123456789", *cell);
        if (is_size && strpbrk(cell, ";|,\t ") && (rank > 0 || !matches("[a-z]{4}", cell)))
            return g_strjoinv("\n", (GStrv)lines);
        if (rank == 0 && matches("^(" RANKS ")\\b[;|,\t ]*(" SIZES ")?$", cell))
            return g_strjoinv("\n", (GStrv)lines);
        if ((is_size && !strchr(cell, ' ')) || (rank > 0 && *cell && *cell != '#'))
            g_string_append_printf(text, "%d;", rank++);
        g_string_append_printf(text, "%s\n", cell);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

/* What stands above the table is taken for a title, which a bad first row must not be. */
static gboolean check_title(char *const *lines, const char *path, int lines_above, GError **error)
{
    static const char *const bad_rows[] = {
        "^[-+.,;|\"\\s]*\\d[-+.,;|\"\\s\\dkmgib]*$",             /* nothing but sizes */
        "[,;|\\t][\"\\s]*\\d[\\d.kmgib]*[,;|\"\\s]*$",           /* a size in the last cell */
        "^\"?([a-z]+ |[~<>])\\d[\\d.kmgib]*\"?$",                /* a size with a remark */
        "^\"?(\"|-|nan|inf|infinity|#?n/?a|null|#\\S+[!?])\"?$", /* no value */
        NULL};
    for (int i = 0; i < lines_above && lines[i]; i++)
        for (const char *const *pattern = bad_rows; *pattern; pattern++)
            if (matches(*pattern, lines[i]))
                return fail_input(error,
                                  "%s:%d: this is no row of sizes in bytes; if it is a title, "
                                  "remove it",
                                  path, i + 1);
    return TRUE;
}

static const char *cell_at(const Area *area, int row, int column)
{
    return delimited_text(area->table, area->first_row + row, area->first_column + column);
}

static gboolean is_empty_column(const Area *area, int column)
{
    for (int row = 0; row < area->rows; row++)
        if (*cell_at(area, row, column))
            return FALSE;
    return TRUE;
}

/* Whether the first column, or the first row, numbers the ranks from `first`: "3" or "rank 3". */
static gboolean numbers_ranks(const Area *area, gboolean down, int first)
{
    for (int i = 0; i < (down ? area->rows : area->columns); i++) {
        const char *cell = down ? cell_at(area, i, 0) : cell_at(area, 0, i);
        g_autofree char *rank = g_strdup_printf("%d", first + i);
        if (!g_str_equal(cell + strcspn(cell, "-0123456789"), rank))
            return FALSE;
    }
    return TRUE;
}

static gboolean has_labels(const Area *area, gboolean down, gboolean from_one_too)
{
    return numbers_ranks(area, down, 0) || (from_one_too && numbers_ranks(area, down, 1));
}

static Area find_sizes(const Delimited *table, gboolean is_matrix)
{
    Area area = {table, 0, (int)table->rows->len, 0, (int)g_strv_length(table->names)};
    for (; area.columns > 1 && is_empty_column(&area, 0); area.columns--)
        area.first_column++;
    while (area.columns > 1 && is_empty_column(&area, area.columns - 1))
        area.columns--;
    Area right = {table, 0, area.rows, area.first_column + 1, area.columns - 1};
    Area below = {table, 1, area.rows - 1, area.first_column, area.columns};
    Area inner = {table, 1, below.rows, right.first_column, right.columns};
    if (area.rows > 1 && !*cell_at(&area, 0, 0) && has_labels(&right, FALSE, TRUE))
        return inner;
    if ((is_matrix ? right.columns == area.rows : right.columns == 1 && area.rows > 1) &&
        has_labels(&area, TRUE, is_matrix || *table->names[area.first_column]))
        return right;
    if (below.rows == (is_matrix ? area.columns : 1) && has_labels(&area, FALSE, is_matrix))
        return below;
    return area;
}

static gboolean read_count(const Delimited *table, int row, int column, Sizes *sizes, int *count,
                           GError **error)
{
    gint64 bytes = 0, size = sizes->element_bytes;
    if (!delimited_whole(table, row, column, 0, G_MAXINT * size, &bytes, error))
        return FALSE;
    sizes->rounded += bytes % size != 0;
    *count = (int)((bytes + size - 1) / size);
    return TRUE;
}

static gboolean read_area(const Delimited *table, const Case *call, gboolean is_matrix,
                          Sizes *sizes, GError **error)
{
    Area area = find_sizes(table, is_matrix);
    if (is_matrix ? area.rows != area.columns : area.rows > 1 && area.columns > 1)
        return fail_input(error, "%s has %d rows of %d sizes, but %s takes %s", table->path,
                          area.rows, area.columns, coll_collectives[call->collective].name,
                          is_matrix ? "as many rows as columns, or columns named source, "
                                      "destination and bytes"
                                    : "one row or one column");
    sizes->ranks = MAX(area.rows, area.columns);
    if (sizes->ranks > CASE_MAX_RANKS)
        return fail_input(error, "%s has more than the limit of %d ranks", table->path,
                          CASE_MAX_RANKS);
    int *count = sizes->counts = g_new0(int, (gsize)area.rows *area.columns);
    for (int row = 0; row < area.rows; row++)
        for (int column = 0; column < area.columns; column++)
            if (!read_count(table, area.first_row + row, area.first_column + column, sizes, count++,
                            error))
                return FALSE;
    return TRUE;
}

/* Each row names its rank, or in a matrix its pair, in the `n_keys` columns `keys`. Those that are
 * not listed send nothing. */
static gboolean read_named(const Delimited *table, const int *keys, gsize n_keys, Sizes *sizes,
                           GError **error)
{
    int bytes = delimited_column(table, SIZES, error);
    int most_ranks = n_keys == 2 ? BLOCK_FILE_MAX_MATRIX_RANKS : CASE_MAX_RANKS;
    gsize rows = table->rows->len;
    gboolean names_zero = FALSE;
    g_autofree gint64 *ranks = g_new0(gint64, n_keys * rows);
    for (gsize i = 0; i < n_keys * rows; i++) {
        if (bytes < 0 || !delimited_whole(table, (int)(i / n_keys), keys[i % n_keys], 0,
                                          most_ranks - 1, &ranks[i], error))
            return FALSE;
        sizes->ranks = (int)MAX(sizes->ranks, ranks[i] + 1);
        names_zero |= ranks[i] == 0;
    }
    if (!names_zero) {
        fail_input(error, "%s: ranks count from 0; list rank 0, with 0 bytes if it has none",
                   table->path);
        return FALSE;
    }
    sizes->counts = g_new0(int, (gsize)sizes->ranks *(n_keys == 2 ? sizes->ranks : 1));
    for (gsize row = 0; row < rows; row++) {
        const gint64 *key = &ranks[row * n_keys];
        int *count = &sizes->counts[n_keys == 2 ? key[0] * sizes->ranks + key[1] : key[0]];
        if (*count > 0) {
            fail_input(error, "this %s has a size already", n_keys == 2 ? "pair of ranks" : "rank");
            return delimited_locate(table, row, error);
        }
        if (!read_count(table, (int)row, bytes, sizes, count, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_symmetry(const Sizes *sizes, const char *path, GError **error)
{
    gsize ranks = sizes->ranks;
    for (gsize from = 0; from < ranks; from++)
        for (gsize to = from + 1; to < ranks; to++)
            if (sizes->counts[from * ranks + to] != sizes->counts[to * ranks + from])
                return fail_input(error,
                                  "%s: in place, ranks %zu and %zu must send each other the same "
                                  "number of bytes",
                                  path, from, to);
    return TRUE;
}

static void list_counts(const Sizes *sizes, gboolean is_matrix, Case *call)
{
    g_autoptr(GString) text = g_string_new(NULL);
    call->count = 0;
    for (gsize i = 0; i < (gsize)sizes->ranks * (is_matrix ? sizes->ranks : 1); i++) {
        g_string_append_printf(text, "%d ", sizes->counts[i]);
        call->count = MAX(call->count, sizes->counts[i]);
    }
    call->ranks = sizes->ranks;
    call->blocks = CASE_BLOCKS_LISTED;
    call->listed_counts = g_intern_string(text->str);
}

gboolean block_file_parse(const char *text, const char *path, Case *call, gint64 *rounded,
                          GError **error)
{
    static const char *const headings[] = {"rank", "bytes", "size",   "source",   "src", "from",
                                           "dest", "dst",   "sender", "receiver", NULL};
    gboolean is_matrix = call->collective == COLL_ALLTOALLV;
    g_auto(GStrv) lines = delimited_lines(text);
    g_autofree char *wide = with_two_columns(lines);
    g_autoptr(Delimited) table = delimited_parse(wide, path, headings, error);
    if (!table ||
        !check_title(lines, path, ((DelimitedRow *)table->rows->pdata[0])->line - 1, error))
        return FALSE;
    int keys[] = {delimited_column(table, is_matrix ? SOURCES : RANKS, NULL),
                  is_matrix ? delimited_column(table, DESTINATIONS, NULL) : 0};
    Sizes sizes = {.element_bytes = case_types[call->type].size};
    gboolean read = keys[0] >= 0 && keys[1] >= 0
                        ? read_named(table, keys, is_matrix ? 2 : 1, &sizes, error)
                        : read_area(table, call, is_matrix, &sizes, error);
    read = read && (!is_matrix || !call->in_place || check_symmetry(&sizes, path, error));
    if (read)
        list_counts(&sizes, is_matrix, call);
    *rounded = sizes.rounded;
    g_free(sizes.counts);
    return read;
}
