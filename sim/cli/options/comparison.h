/* The two sides of `compare`: two algorithms, two machines or both, over a sweep or a profile. */
#pragma once

#include "sim/cli/options/timed_sweep.h"
#include "sim/profile/cells.h"

typedef enum { BASELINE, CANDIDATE, SIDES } Side;

typedef struct {
    char *profile;
    /* On one machine and without a profile, the first times both sides, and the second is idle. */
    TimedSweep sweeps[SIDES];
    GArray *cells;         /* of the profile, one for each point; or NULL */
    char *machines[SIDES]; /* NULL if both run on one */
    const char *algorithms[SIDES];
    char *labels[SIDES]; /* what sets each side apart */
} Comparison;

void comparison_add_options(Comparison *comparison, GOptionContext *context);
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

/* Times both sides. `arguments` are the command's, and must outlive the comparison. */
gboolean comparison_run(Comparison *comparison, GStrv arguments, GError **error);

guint comparison_points(const Comparison *comparison);

/* The sweep that timed a side, and in `index` the place of the point among its cases. */
const TimedSweep *comparison_sweep(const Comparison *comparison, guint point, Side side,
                                   guint *index);
