/* COLLSIM_REPORT: which algorithms ran, and why the other calls went to the library. */
#pragma once

#include "sim/native/table/live_table.h"

typedef enum {
    LEFT_OUTSIDE_RANKS,
    LEFT_OUTSIDE_SIZES,
    LEFT_WITHOUT_SIZE,
    LEFT_BY_RULE,
    LEFT_NOT_APPLICABLE,
    LEFT_FOR_ARGUMENTS,
    LEFT_ON_DEVICE,
    LEFT_WITHOUT_CHANNEL,
    SERVED
} PreloadFate;

typedef struct {
    PreloadFate fate;
    bool commutative;
    const LiveRule *rule; /* if it is served */
} PreloadOutcome;

void preload_report_start(void);
void preload_report_count(CollCollective collective, PreloadOutcome outcome);

/* Collective over MPI_COMM_WORLD. */
void preload_report_finish(void);
