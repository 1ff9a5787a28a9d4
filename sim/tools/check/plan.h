/* Which trials a sweep runs. The full cross product is too large, so at each rank count and
 * element count it takes a sample in which every other dimension cycles through its values. */
#pragma once

#include "sim/case/circumstances.h"
#include "sim/findings/trial.h"

enum { PLAN_ANY = -1 };

/* What the user fixed: NULL or PLAN_ANY where the sweep chooses. */
typedef struct {
    GArray *ranks; /* of gint64, rising; never NULL */
    GArray *counts, *roots;
    int type, op, in_place, blocks, ppn, placement;
    unsigned circumstances[N_CIRCUMSTANCES]; /* a bit for each value that may be tried */
    gboolean plain;    /* no operation beside the first two, and no nodes for loaded code */
    gint64 most_bytes; /* the large counts that the sweep adds stay below this size */
    int message_budget, tag_limit;
    gboolean has_hostfile; /* whose slots then share the nodes, whatever `ppn` is */
    gboolean default_parameters;
    gboolean dense; /* every small count, for an engine that is fast enough */
} Plan;

void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* The algorithm under test. */
typedef struct {
    CollCollective collective;
    const char *name; /* interned, as typed; parameters given here are not varied */
    gboolean loaded;
} Subject;

/* Appends the trials at one rank count, by rising count. Returns how many more the algorithm's
 * declared restrictions ruled out. */
guint plan_trials(const Plan *plan, const Subject *subject, int ranks, GArray *trials);

/* The counts tried at `ranks` but for the large ones, rising, as gint64. */
GArray *plan_counts(const Plan *plan, const Subject *subject, int ranks);

/* Whether the declared restrictions allow the trial. */
gboolean plan_applies(const Case *trial);
