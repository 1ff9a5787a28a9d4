/* One of a real library's own algorithms, and the settings that force it on every call. */
#pragma once

#include "models/library/facts/algorithm.h"
#include "sim/case/case.h"

typedef struct {
    const Library *library;
    const LibraryAlgorithm *algorithm; /* NULL if the library decides */
    const char *spec;                  /* interned: the collsim algorithm that it equals */
} Forced;

/* The library before the first colon of LIBRARY:NAME; NULL if `text` has another form. */
const Library *forced_library_in(const char *text);

/* `text` is the library's name of the algorithm or collsim's, with any parameters. */
gboolean forced_parse(const Library *library, CollCollective collective, const char *text,
                      Forced *forced, GError **error);

/* The library's name of it, with the parameters that were given; or "default". Interned. */
const char *forced_name(const Forced *forced);

/* NAME=VALUE for each of the library's control variables that it takes. */
GStrv forced_settings(const Forced *forced);

/* The same as environment variables, which must be set before MPI_Init(). */
GStrv forced_environment(const Forced *forced);

/* What Open MPI needs in its environment before any setting of coll/tuned counts. */
#define FORCED_OPEN_MPI_SWITCH "OMPI_MCA_coll_tuned_use_dynamic_rules"
