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
    gboolean is_slow; /* a rank that polls finds nothing for very long */
} Schedule;

void schedule_begin(Schedule schedule);

/* Each rank calls this first. */
void schedule_enter(int rank);

/* Whether it is a send that completes without its receive. */
gboolean schedule_buffers(const Request *request);

void schedule_posted(Request *request);
void schedule_matched(Request *send, Request *receive);

/* The hooks of an Observer. */
gboolean schedule_prolongs_polling(void);
gboolean schedule_advance(void);
