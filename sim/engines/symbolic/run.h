/* One run of one trial under one schedule. */
#pragma once

#include "sim/engines/symbolic/checker.h"
#include "sim/engines/symbolic/schedule.h"

typedef struct {
    RunEnd end;
    gboolean declined;    /* every rank returned an error before it communicated */
    gboolean made_choice; /* another schedule could give another outcome */
    gboolean is_wrong;
    ResultByte wrong; /* the first wrong byte, if there is one */
    guint busiest;    /* the most messages of one rank */
} RunSummary;

/* Adds what it finds to `findings`. `watched` is NULL, or the wrong byte of an equal run, which
 * this one then explains. */
RunSummary symbolic_run(const Invocation *invocation, Schedule schedule, const ResultByte *watched,
                        Findings *findings);
