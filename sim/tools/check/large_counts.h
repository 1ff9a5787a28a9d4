/* The counts beyond the thresholds and segments of real libraries, and beyond an int of bytes. They
 * are sizes, so that a trial's type decides its count. */
#pragma once

#include "sim/tools/check/plan.h"

typedef struct {
    gint64 bytes;
    int excess;            /* elements more than fit in them */
    const CaseType *types; /* the LARGE_N_TYPES that it takes in turn; NULL for any */
    int budget;            /* of messages */
    guint trials;
} LargeSize;

enum { LARGE_N_TYPES = 3 };

/* Those to try at one rank count, by rising size, as LargeSize. */
GArray *large_sizes(const Plan *plan, const Subject *subject, int ranks);

gint64 large_count(const LargeSize *size, CaseType type);
