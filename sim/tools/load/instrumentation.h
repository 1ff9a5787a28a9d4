/* How code is built for a check, so that sim/engines/instrument hears of its loads and stores. */
#pragma once

#include "sim/case/setup.h"

/* Adds the flags for `compiler`. */
void instrumentation_add_flags(GStrvBuilder *words, const char *compiler, Engine engine);

/* Whether the module's calls of `symbol` go to sim/engines/instrument/watcher.c. */
gboolean instrumentation_wraps(const char *symbol);
