/* Runs lists of trials on a pool's workers, many to a request. */
#pragma once

#include "sim/findings/findings.h"
#include "sim/findings/trial.h"
#include "sim/sweep/pool.h"

typedef struct {
    GArray *trials;
    Findings findings; /* with indices into `trials` */
} TrialList;

TrialList trial_list_new(void);
void trial_list_clear(TrialList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialList, trial_list_clear)

/* Fills in the findings of each list. Trials after a crash or an interrupt may be left out. */
gboolean batches_run(Pool *pool, TrialList *lists, guint n_lists, const char *activity,
                     GError **error);

/* Fails if the pool's engine could not hold the trial. */
gboolean batches_check_size(const Pool *pool, const Case *trial, GError **error);
