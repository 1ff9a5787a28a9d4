/* --library, and the listing of what a library has. */
#pragma once

#include "models/library/facts/library.h"

#define LIBRARY_OPTION_HELP                                                                        \
    "openmpi-4.1, openmpi-5.0, openmpi-6.0, mpich-4.0 to 4.3, mpich-5.0 or ucc-1.8"

/* `typed` may be NULL, which is an error too. */
const Library *library_option_parse(const char *typed, GError **error);

/* Prints the library's algorithms for one collective, or for all if that is NULL. */
gboolean library_option_list(const char *typed, const char *collective, GError **error);
