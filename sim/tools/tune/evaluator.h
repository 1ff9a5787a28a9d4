/* Runs the tuner's trials of one subject: each once, in batches, within a budget. */
#pragma once

#include "sim/case/formula.h"
#include "sim/sweep/pool.h"
#include "sim/tools/tune/corrections.h"

/* Simulations and their messages, by engine, and those that failed. */
typedef struct {
    gint64 runs[N_ENGINES], messages[N_ENGINES];
    gint64 estimated;  /* trials that were too dear */
    JsonArray *failed; /* objects with collective, algorithm, ranks, count, bytes, type and note */
} Work;

/* All NULL when the times come from measurements. */
typedef struct {
    const ClosedForms *forms;
    Pool *deciding;
    Pool *reference; /* SMPI, to confirm a sample of the rules on; or NULL */
} Engines;

typedef struct {
    double budget;      /* messages; may be infinite */
    double dearest_run; /* the most messages of one simulation */
} Limits;

/* The messages of about a second of flow. */
#define USUAL_DEAREST_RUN 1.5e6

typedef struct Evaluator Evaluator;

/* Adds what it does to `work`. Without a pool it only knows what is recorded. */
Evaluator *evaluator_new(Pool *pool, const ClosedForms *forms, Limits limits, Work *work);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

/* NULL without a pool. */
const Setup *evaluator_setup(const Evaluator *evaluator);

/* Makes all later trials follow the measurements. `ppn` is the one that a hostfile may fix. */
void evaluator_correct(Evaluator *evaluator, Corrections *corrections, int ppn);

/* Enters a time that was taken elsewhere. */
void evaluator_record(Evaluator *evaluator, const Case *call, double time_us, const char *engine);

/* The evaluator's one trial of `call`. Without a pool, NULL unless it was recorded. `choice` is
 * the parsed algorithm of the call, or NULL for a loaded function. */
TuneTrial *evaluator_trial(Evaluator *evaluator, const Case *call, const CollChoice *choice);

/* The same for a call that the library's default makes. It is another trial only if the default was
 * measured, as the real one may not run what collsim expects. */
TuneTrial *evaluator_default_trial(Evaluator *evaluator, const Case *call,
                                   const CollChoice *choice);

/* Settles a trial that may not be simulated. */
void evaluator_estimate(Evaluator *evaluator, TuneTrial *trial, double time_us);

/* The messages that a trial is expected to send, going by earlier runs of its algorithm. */
double evaluator_messages(const Evaluator *evaluator, const TuneTrial *trial);

/* Whether the limits allow so many runs of the trial. One that is `essential` may be dearer. */
gboolean evaluator_affords(const Evaluator *evaluator, const TuneTrial *trial, int runs,
                           gboolean essential);

/* Queues an unsettled trial. If it passes a deadline other than 0, it stays unsettled and only its
 * `least_us` rises. */
void evaluator_queue(Evaluator *evaluator, TuneTrial *trial, double deadline_us);

/* Queues a trial's runs on the perturbed machines. */
void evaluator_queue_perturbed(Evaluator *evaluator, TuneTrial *trial,
                               const Perturbation machines[N_PERTURBED]);

gboolean evaluator_has_queue(const Evaluator *evaluator);
gboolean evaluator_run(Evaluator *evaluator, GError **error);

/* Turns the failure of `trial` into an error, for when no other candidate is left. */
gboolean evaluator_fail(const TuneTrial *trial, GError **error);

/* A new object with the keys that say which call this is. */
JsonObject *evaluator_describe_call(const Case *call, const char *algorithm);
