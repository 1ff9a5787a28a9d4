/* Simulated time, in whole picoseconds: sums are exact, and ranks in step have equal times. */
#pragma once

#include "sim/engines/runtime/runtime.h"

typedef gint64 Ticks;

#define TICKS_PER_SECOND 1e12
#define TICKS_PER_MICROSECOND 1e6

/* Low enough that adding a few valid times cannot overflow. */
#define TICKS_LIMIT ((Ticks)1000000000000000000)

/* A run ends as RUN_TOO_LARGE when a clock or a request passes this time. */
typedef struct {
    Ticks time;      /* at most TICKS_LIMIT */
    gboolean passed; /* an earlier one than that ended the run */
} Deadline;

extern Deadline ticks_deadline;

G_NORETURN void ticks_overflow(void);
G_NORETURN void ticks_pass_deadline(void);

static inline Ticks ticks_checked(Ticks time)
{
    if (G_UNLIKELY(time > ticks_deadline.time))
        ticks_pass_deadline();
    return time;
}

static inline Ticks ticks_from_seconds(double seconds)
{
    double ticks = seconds * TICKS_PER_SECOND + 0.5;
    if (G_UNLIKELY(ticks > (double)TICKS_LIMIT))
        ticks_overflow();
    return (Ticks)ticks;
}
