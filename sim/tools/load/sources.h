/* The files of --load, compiled, and the functions in them. */
#pragma once

#include "sim/tools/load/compile.h"
#include "sim/tools/load/symbols.h"

typedef struct {
    char *path, *text, *object;
    GHashTable *symbols; /* as they are written */
} Source;

/* Of Source. An entry of `files` may be a list with commas. */
GArray *sources_compile(const Build *build, char *const *files, GError **error);

/* The first file that defines `function`, or NULL. `meanings` gets what the name may stand for
 * there, with namespaces. */
const Source *sources_find(const GArray *sources, const char *function, GPtrArray **meanings);

GStrv sources_public_functions(const GArray *sources);

/* Whether a file has this public function, or calls this one. */
gboolean sources_define(const GArray *sources, const char *function);
gboolean sources_call(const GArray *sources, const char *function);

/* "ring" of "space::ring<4>". */
char *function_plain_name(const char *function);
