/* Simulated time, in whole picoseconds: sums are exact, and ranks in step have equal times. */
#pragma once

#include "sim/engines/runtime/runtime.h"

typedef gint64 Ticks;

#define TICKS_PER_SECOND 1e12
#define TICKS_PER_MICROSECOND 1e6

/* Low enough that adding a few valid times cannot overflow. */
#define TICKS_LIMIT ((Ticks)1000000000000000000)

G_NORETURN static inline void ticks_overflow(void)
{
    runtime_stop(RUN_TOO_LARGE, "passed the limit of a million simulated seconds");
}

static inline Ticks ticks_checked(Ticks time)
{
    if (G_UNLIKELY(time > TICKS_LIMIT))
        ticks_overflow();
    return time;
}

static inline Ticks ticks_from_seconds(double seconds)
{
    double ticks = seconds * TICKS_PER_SECOND + 0.5;
    if (G_UNLIKELY(ticks > (double)TICKS_LIMIT))
        ticks_overflow();
    return (Ticks)ticks;
}
