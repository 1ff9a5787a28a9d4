/* One call that the tuner wants the time of, and how far it has got in finding out. */
#pragma once

#include "sim/worker/jobs.h"

/* Ever dearer and truer ways to a time. The flow engine may take SMPI's place. */
typedef enum { STAGE_FORMULA, STAGE_LOGGP, STAGE_SMPI, N_STAGES } Stage;

/* The most similar call that went from the stage before to this one. */
typedef struct {
    guint scanned; /* how much of the algorithm's history was searched for it */
    double distance;
    double log_ratio; /* of its time at this stage to that at the one before */
} Precedent;

typedef struct History History;

typedef struct {
    Case call;
    Stage stage;           /* the last one that it went through */
    double us[N_STAGES];   /* NAN where a stage gave no time */
    double messages;       /* estimated until a simulation has counted them */
    gboolean pipelined;    /* cut into segments: many messages between few pairs of ranks */
    double floor_us;       /* what its busiest link needs on SMPI; NAN unless it was looked up */
    gint64 eager_messages; /* counted along with the floor */
    gboolean queued;

    gboolean settled;   /* nothing more will be learnt, and `time_us` stands */
    gboolean confirmed; /* by the deciding engine, rather than forecast */
    double time_us;     /* infinite if the function declined the call, or failed */
    Spread spread;      /* on the deciding engine */
    const char *engine;
    const char *failure; /* interned: why the deciding engine gave no time; or NULL */

    History *history; /* one for an algorithm and all its variants */
    double place[2];  /* rank count and size, on the scale of Precedent.distance */
    Precedent precedents[N_STAGES];
} TuneTrial;

/* Whether a link that LogGP does not know of holds the call back. */
static inline gboolean trial_is_jammed(const TuneTrial *trial)
{
    return trial->floor_us > trial->us[STAGE_LOGGP];
}
