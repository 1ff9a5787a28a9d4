/* Reading and writing users' files: bounded on the way in, whole or not at all on the way out. */
#pragma once

#include <glib.h>

#define FILES_MAX_BYTES (256 << 20)

/* The bytes of a file or pipe, with a zero after them. `length` may be NULL. */
char *files_read(const char *path, gsize *length, GError **error);

/* The same for UTF-8 text, without a byte-order mark. */
char *files_read_text(const char *path, GError **error);

/* The number of the line, from 1, that holds `place`. */
int files_line_at(const char *text, const char *place);

/* Lets a command refuse an output path before hours of work. */
gboolean files_check_writable(const char *path, GError **error);

/* A negative `length` means text that ends with a zero. */
gboolean files_write(const char *path, const char *contents, gssize length, GError **error);
