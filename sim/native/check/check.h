/* `collsim-bench check`: the supervisor, which is no MPI process itself. */
#pragma once

#include "models/library/facts/library.h"

/* `title` names the installed library, and `library` is NULL unless collsim knows it. */
gboolean check_library(char **argv, const char *title, const Library *library, GError **error);
