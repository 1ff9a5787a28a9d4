/* Results on standard output or in a file, as a table, CSV or JSON. */
#pragma once

#include <json-glib/json-glib.h>

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON } OutputFormat;

/* Adds --format, which output_format() then returns, and -o unless the command has its own already.
 * Parsing then calls output_open(). */
void output_add_option(GOptionContext *context);

/* The same options for a program that calls output_open() itself. */
void output_add_entries(GOptionContext *context, OutputFormat preset);

/* Gathers all standard output from here on for `path`, or if that is NULL for the file of -o. */
gboolean output_open(const char *path, GError **error);

/* Writes that file, unless the command failed before it had any result. */
gboolean output_close(gboolean succeeded, GError **error);

OutputFormat output_format(void);

/* Prints an array of objects. JSON and CSV hold every key; in CSV a nested value is JSON text. The
 * table shows those of the NULL-terminated `columns` that any row has. */
gboolean output_rows(JsonArray *rows, const char *const *columns, GError **error);

/* What output_rows() prints as CSV, whatever format was chosen. */
char *output_csv(JsonArray *rows);

/* CSV columns come in the order in which the rows first show them. The NULL-terminated `keys`,
 * which must stay valid, come after all others, so that older columns keep their places. */
void output_put_last(const char *const *keys);

/* For a long run whose rows must outlast a crash, in place of output_open() and output_rows(). CSV
 * and JSON are written row by row; a table needs them all for its widths. First show each kind of
 * row to output_stream_expect(), for the header. It and output_stream_row() take the row over. */
void output_stream_expect(JsonObject *row);
gboolean output_stream_open(GError **error);
void output_stream_row(JsonObject *row);
gboolean output_stream_close(const char *const *columns, GError **error);
