/* The values of UCC's variables: UCC_TL_UCP_TUNE, and radices by size. */
#pragma once

#include "models/library/facts/algorithm.h"

typedef struct {
    gboolean disabled;                 /* by a score of 0 */
    const LibraryAlgorithm *algorithm; /* NULL leaves the default */
} UccChoice;

/* What `tune` chooses for `call`, or with a NULL call only whether UCC accepts it. */
gboolean ucc_tune_choose(const Library *library, const char *tune, const LibraryCall *call,
                         UccChoice *choice, GError **error);

/* The radix that "4" or "0-1023:8,1024-inf:2" gives the call; 0 for "auto" and where none does. */
gint64 ucc_radix_for(const Library *library, const char *value, const LibraryCall *call);

/* "2-8", "8" or, if `sizes`, "4k-inf". */
gboolean ucc_parse_range(const char *text, gboolean sizes, gint64 range[2]);
