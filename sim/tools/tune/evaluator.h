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
    Pool *smpi; /* if not NULL, it decides */
} Engines;

typedef struct {
    double budget;      /* messages on the deciding engine; may be infinite */
    double dearest_run; /* the most messages of one of its simulations */
} Limits;

typedef struct Lab Lab;

/* Adds what it does to `work`. */
Lab *lab_new(const Engines *engines, Limits limits, Work *work);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

Stage engines_deciding_stage(const Engines *engines);

/* Enters a time that was taken elsewhere. */
void lab_record(Lab *lab, const Case *call, double time_us, const char *engine);

/* The lab's one trial of `call`. Without engines, NULL unless it was recorded. `choice` is the
 * parsed algorithm of the call, or NULL for a loaded function. */
Trial *lab_trial(Lab *lab, const Case *call, const CollChoice *choice);

Forecast lab_forecast(const Lab *lab, Trial *trial);

/* Whether the next stage of `trial` only steers, and so costs little. */
gboolean lab_next_is_cheap(const Lab *lab, const Trial *trial);

/* Queues the next stage of an unsettled trial; or, with lab_decide(), the deciding one. */
void lab_advance(Lab *lab, Trial *trial);
void lab_decide(Lab *lab, Trial *trial);

/* Turns the failure of `trial` into an error, for when no other candidate is left. */
gboolean lab_fail(const Trial *trial, GError **error);

gboolean lab_has_queue(const Lab *lab);

/* Runs the queue. A trial that the limits do not allow is settled on its forecast. One
 * that had better wait for another stays unsettled, and has to be queued again. */
gboolean lab_run(Lab *lab, GError **error);
