/* One set of rules for layouts that a file cannot tell apart. */
#pragma once

#include "models/library/export/steps.h"

typedef struct {
    const Library *library;
    const GPtrArray *layouts; /* those that the rules serve */
    const GArray *steps;      /* the StepRanges that they also reach */
    const Table *step_plan;   /* what those were timed with, or NULL for the default */
    gboolean tuned_for_it;
} Audience;

/* Fills the part's two tables. Steps keep what they were timed with. Elsewhere a layout gets its
 * own rule, the default, or another's rule that its timings show to be no slower than the default.
 * Notes what that gives up. */
void compromise_find(const Audience *audience, const char *collective, FilePart *part,
                     Export *export);
