/* The engines of one check. What the first cannot judge goes on to one with real data. */
#pragma once

#include "sim/tools/check/batches.h"

typedef struct {
    Pool *first;
    /* Starts the engine with real data when a trial first needs it. NULL if there is to be none. */
    Pool *(*start_second)(gpointer data, GError **error);
    gpointer data;
    const char *library; /* one that the code is linked with, beside libc and libm; or NULL */
    Pool *second;
    char *second_failure; /* why it could not take its trials */
} Judges;

void judges_clear(Judges *judges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judges, judges_clear)

/* As batches_run(). The first engine's finding of FINDING_UNDECIDED stays, as the reason for the
 * second's work; the records say what is still undecided. */
gboolean judges_run(Judges *judges, TrialList *list, const char *activity, GError **error);

/* The module that `engine` runs, or NULL. */
const char *judges_module(const Judges *judges, Engine engine);
