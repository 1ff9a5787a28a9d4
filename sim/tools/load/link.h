/* Makes the module that sim/engines/common/module.c loads. */
#pragma once

#include "sim/tools/load/sources.h"

/* Links the sources' objects with collsim's own C `text`. Returns the module's path, which its
 * content decides. */
char *link_module(const Build *build, const GArray *sources, const char *text, GError **error);
