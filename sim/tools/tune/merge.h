/* Grouping neighbouring spans whose rules are as good as each other's into one row. */
#pragma once

#include "sim/tools/tune/sheet.h"

typedef struct {
    const Sheet *sheet; /* whose rules serve the row */
    int min_ranks, max_ranks;
} Group;

/* A Group for each row. A power of two always has its own. */
GArray *merge_sheets(const GPtrArray *sheets, GError **error);
