/* Faults in the libraries' own algorithms, as `collsim-bench check` shows them. They strike calls
 * that no tuning file can tell from others. */
#pragma once

#include "models/library/facts/library.h"

typedef struct {
    LibraryFamily family;
    int until; /* the last version that is not known to be mended; 0 sets no limit */
    const char *collective, *algorithm; /* collsim's name */
    const char *calls;                  /* as it follows "fails for" */
    /* Only a user's operation meets it, and a file names the algorithm only if the user has vouched
     * for the operations with --assume-commutative. So it is a warning, not a hazard. */
    gboolean under_assumption;
} LibraryFault;

/* NULL if `algorithm`, with any parameters, has none. */
const LibraryFault *library_fault(const Library *library, const char *collective,
                                  const char *algorithm);
