/* Running the compiler and binutils. */
#pragma once

#include <glib.h>

/* Returns what the program printed, or NULL if it failed. With `quiet`, it prints to standard error
 * only if it fails. */
char *program_output(GStrvBuilder *words, const char *input, gboolean quiet, GError **error);

gboolean program_run(GStrvBuilder *words, const char *input, gboolean quiet, GError **error);
