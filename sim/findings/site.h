/* Places in the algorithm's source. A worker marks code addresses in its messages, and the parent
 * turns the marks into files and lines: that takes another program, and few are ever shown. */
#pragma once

#include <glib.h>

/* In a worker: a mark for a backtrace, innermost frame first. */
char *site_mark(void *const *frames, int length);

/* Whether `address` is in the module built from --load. */
gboolean site_in_module(const void *address);

/* Whether it is in any other shared library. */
gboolean site_in_library(const void *address);

/* The programs that marks refer to. `module` may be NULL. */
typedef struct {
    const char *worker, *module;
} SitePrograms;

/* `message` with its marks resolved. Sets `file` and `line` from the first, or to NULL and 0. */
char *site_resolve(const char *message, const SitePrograms *programs, char **file, int *line);

/* The name of a module, by which a worker knows its frames. */
#define SITE_MODULE_SUFFIX ".collsim.so"
