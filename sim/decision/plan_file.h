/* A plan: the calls that `collsim-bench --plan` is to measure, one a row. */
#pragma once

#include "sim/decision/forced.h"

typedef struct {
    int line;
    /* Its algorithm is collsim's, "default" or "default:LIBRARY". A ppn of 0 asks for none. */
    Case call;
    Forced forced; /* without a library, unless the row names one */
} PlanRow;

/* Of PlanRow. Sizes are rounded up to whole elements of `type`. */
GArray *plan_file_parse(const char *text, const char *path, CaseType type, GError **error);
