/* Where collsim's own files are, in the build tree and once installed. */
#pragma once

#include <glib.h>

/* A helper program, such as "collsim-smpi". */
char *paths_program(const char *name);

/* A file that ships with collsim, by its path in the source tree: "platforms/torus.xml". */
char *paths_data(const char *relative);

/* A folder under XDG_CACHE_HOME, created if need be. */
char *paths_cache(const char *relative, GError **error);

/* `name` if that file exists, else the bundled platform of that name. */
char *paths_platform(const char *name, GError **error);
