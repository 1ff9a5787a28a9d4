/* Options that a command line gives more than once. */
#pragma once

#include <glib.h>

/* A copy of `argv` in which each option that the `help` text shows as =LIST stands once, with all
 * its values. Warns of any other repeated value, unless the option's help says "may repeat". */
GStrv repeated_options_merge(const char *help, char *const *argv);
