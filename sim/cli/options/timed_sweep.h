/* What `run` and `compare` share: their options, and timing every selection at every point. */
#pragma once

#include "sim/cli/options/job_sizes.h"
#include "sim/cli/options/load_options.h"
#include "sim/cli/options/machine_options.h"
#include "sim/cli/options/selection.h"
#include "sim/sweep/timing.h"

typedef struct {
    SweepOptions sweep;
    MachineOptions machine;
    LoadOptions load;
    char *nodes, *root;
    gboolean in_place;

    JobSizes sizes;
    GPtrArray *selections;
    Setup *setup;
    Pool *pool;
    /* Both by point of the sweep (by ppn, ranks and size), and within a point by selection. */
    GArray *cases;
    GArray *timings;
} TimedSweep;

void timed_sweep_add_options(TimedSweep *sweep, GOptionContext *context);
void timed_sweep_clear(TimedSweep *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimedSweep, timed_sweep_clear)

/* Fills in `selections` and `cases`. NULL for `algorithms` is the loaded function, or all. */
gboolean timed_sweep_plan(TimedSweep *sweep, const char *collective, const char *algorithms,
                          GError **error);

/* Fills in `pool` and `timings`. */
gboolean timed_sweep_run(TimedSweep *sweep, TimingExtras extras, GError **error);

/* Adds the keys that say which call case `index` is: its engine, ranks, nodes, size and so on. */
void timed_sweep_describe_case(const TimedSweep *sweep, guint index, JsonObject *row);

/* Records the platform and settings in each row, prints the rows, and fails if a case did. A table
 * shows those of the `columns`, which stand between blanks, that matter to this sweep. */
gboolean timed_sweep_report(const TimedSweep *sweep, JsonArray *rows, const char *columns,
                            GError **error);
