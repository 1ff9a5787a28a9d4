/* Commands that are printed for users to paste. */
#pragma once

#include <glib.h>

/* `text` as one word of a shell command, in quotes only if it needs them. */
char *shell_word(const char *text);
