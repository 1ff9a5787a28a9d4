/* Tables of text as people and spreadsheets save them: separated by commas, semicolons, tabs, bars
 * or blanks; with any line ends, quotes, a title, comments, empty rows and repeated headers. */
#pragma once

#include <glib.h>

typedef struct {
    int line;
    GStrv cells; /* one for each column, without quotes or blanks around them */
    guint given; /* the cells that the line had */
} DelimitedRow;

typedef struct {
    char *path;
    /* Only the letters and digits of each name, in lower case: "Time (µs)" is "timeus". Empty
     * strings if the table has no header. */
    GStrv names;
    GStrv units;    /* the same of a row of units below the header; else empty strings */
    GStrv headings; /* each name and its unit, as they were written */
    char separator;
    char decimal_mark; /* '.' or ','; 0 if the file's numbers leave it open */
    gboolean is_ragged;
    GPtrArray *rows; /* of DelimitedRow; never empty */
} Delimited;

/* The header is the first row that has the most of the NULL-terminated column names `expected`,
 * or names that start with them. Without one, the table starts at the first row of numbers. */
Delimited *delimited_parse(const char *text, const char *path, const char *const *expected,
                           GError **error);

/* The same, but rows with too few or too many cells are left to the caller to judge. */
Delimited *delimited_parse_ragged(const char *text, const char *path, const char *const *expected,
                                  GError **error);
void delimited_free(Delimited *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Delimited, delimited_free)

/* The column with the first of these names that the header has: "time_us|median_us". Else -1,
 * and an error unless `error` is NULL. */
int delimited_column(const Delimited *table, const char *names, GError **error);

const char *delimited_text(const Delimited *table, guint row, int column);

/* Finite numbers, with the file's decimal mark and its groups of thousands. Errors name the file,
 * the line and the column. A whole number may carry K, M or G. */
gboolean delimited_number(const Delimited *table, guint row, int column, double *value,
                          GError **error);
gboolean delimited_whole(const Delimited *table, guint row, int column, gint64 min, gint64 max,
                         gint64 *value, GError **error);

/* delimited_number() of `text`, which is the part of that cell before its unit. */
gboolean delimited_number_in(const Delimited *table, guint row, int column, const char *text,
                             double *value, GError **error);

/* Puts "FILE:LINE: " before the message of `error`, and returns FALSE. */
gboolean delimited_locate(const Delimited *table, guint row, GError **error);

/* The lines of `text` without colour codes, and with look-alike characters made plain. */
GStrv delimited_lines(const char *text);

/* The decimal mark that the table's cells show, or 0. */
char delimited_decimal_mark(const Delimited *table);
