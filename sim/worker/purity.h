/* Whether what a --load module does follows from its own bytes and the worker's, which hold its
 * headers and static libraries. Only then may its results be cached. */
#pragma once

#include <glib.h>

/* NULL if so. Else the name of a library that the worker does not have, or of a function that may
 * reach a file, the environment or a clock. Call it before the module is loaded. */
char *purity_find_breach(const char *module);
