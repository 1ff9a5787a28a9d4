/* Runs lists of trials on a pool's workers, many to a request. */
#pragma once

#include "sim/findings/findings.h"
#include "sim/findings/trial.h"
#include "sim/sweep/pool.h"

typedef struct {
    GArray *trials;
    Findings findings;  /* with indices into `trials` */
    gboolean is_sample; /* the sweep chose the counts, so a slower engine may take fewer */
} TrialList;

typedef struct {
    char *message; /* NULL if there is none */
    Case trial;
    Engine engine; /* whose marks the message holds */
} Counterexample;

/* The list's first finding of that kind. The caller frees its message. */
Counterexample trial_list_example(const TrialList *list, FindingKind kind);

TrialList trial_list_new(void);
void trial_list_clear(TrialList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialList, trial_list_clear)

/* Some trials of a list, to be run apart from the others. */
typedef struct {
    TrialList list;
    TrialList *whole;
    GArray *indices; /* in the whole */
} TrialPart;

TrialPart trial_part_new(TrialList *whole);
void trial_part_clear(TrialPart *part);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialPart, trial_part_clear)

/* Indices must rise. */
void trial_part_add(TrialPart *part, guint index);

/* Adds the part's findings to those of the whole. */
void trial_part_return(const TrialPart *part);

/* Fills in the list's findings. Trials after a halt or an interrupt may be left out. */
gboolean batches_run(Pool *pool, TrialList *list, const char *activity, GError **error);

/* Fails if the pool's engine could not hold the trial. */
gboolean batches_check_size(const Pool *pool, const Case *trial, GError **error);
