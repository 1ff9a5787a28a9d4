/* When requests complete and in which order ranks get to run. */
#pragma once

#include "sim/engines/runtime/runtime.h"

typedef enum {
    ORDER_NATURAL,  /* ranks start in rising order and nothing is held back */
    ORDER_REVERSED, /* whatever was held back last goes first */
    ORDER_SHUFFLED, /* and every value above: a seed */
    /* Ranks stop before each send, and the lowest or the highest goes on: it runs far ahead. */
    ORDER_LOWEST_AHEAD = -1,
    ORDER_HIGHEST_AHEAD = -2
} ScheduleOrder;

typedef struct {
    gboolean eager; /* a standard send completes at once; otherwise when its receive is posted */
    int order;
} Schedule;

void schedule_begin(Schedule schedule);

/* Each rank calls this first. */
void schedule_enter(int rank);

void schedule_posted(Request *request);
void schedule_matched(Request *send, Request *receive);

/* Observer.advance */
gboolean schedule_advance(void);
