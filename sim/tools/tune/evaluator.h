/* Runs the tuner's trials of one collective and type: each once, in batches, within a budget. */
#pragma once

#include "sim/sweep/pool.h"
#include "sim/tools/tune/forecast.h"

/* Simulations and their messages, by stage, and those that failed. */
typedef struct {
    gint64 runs[N_STAGES], messages[N_STAGES];
    JsonArray *failed; /* objects with collective, algorithm, ranks, count, bytes, type and note */
} Work;

/* All NULL when the times come from measurements. */
typedef struct {
    const CollMachine *machine;
    Pool *loggp;
    Pool *smpi;      /* or flow; if not NULL, it decides */
    Mapping mapping; /* of every case */
} Engines;

typedef struct {
    double budget;      /* messages on the deciding engine; may be infinite */
    double dearest_run; /* the most messages of one of its simulations */
} Limits;

typedef struct Evaluator Evaluator;

/* Adds what it does to `work`. */
Evaluator *evaluator_new(const Engines *engines, Limits limits, Work *work);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

Stage engines_deciding_stage(const Engines *engines);
gboolean engines_use_flow(const Engines *engines);

/* Enters a time that was taken elsewhere. */
void evaluator_record(Evaluator *evaluator, const Case *call, double time_us, const char *engine);

/* The evaluator's one trial of `call`. Without engines, NULL unless it was recorded. `choice` is
 * the parsed algorithm of the call, or NULL for a loaded function. */
TuneTrial *evaluator_trial(Evaluator *evaluator, const Case *call, const CollChoice *choice);

Forecast evaluator_forecast(const Evaluator *evaluator, TuneTrial *trial);

/* Whether the next stage of `trial` only steers, and so costs little. */
gboolean evaluator_next_is_cheap(const Evaluator *evaluator, const TuneTrial *trial);

/* Queues the next stage of an unsettled trial; or, with evaluator_decide(), the deciding one. */
void evaluator_advance(Evaluator *evaluator, TuneTrial *trial);
void evaluator_decide(Evaluator *evaluator, TuneTrial *trial);

/* Turns the failure of `trial` into an error, for when no other candidate is left. */
gboolean evaluator_fail(const TuneTrial *trial, GError **error);

gboolean evaluator_has_queue(const Evaluator *evaluator);

/* Runs the queue. A trial that the limits do not allow is settled on its forecast. One
 * that had better wait for another stays unsettled, and has to be queued again. */
gboolean evaluator_run(Evaluator *evaluator, GError **error);
