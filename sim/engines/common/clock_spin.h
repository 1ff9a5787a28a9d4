/* Reading the clock takes no time, so a loop that waits for MPI_Wtime to change would never end. */
#pragma once

#include <glib.h>

#define CLOCK_TICK 1e-9

typedef struct {
    double last, spun; /* the caller stores each reading that it returns in `last` */
    int repeats;
} ClockSpin;

/* The seconds that a reading at `now` takes. A rank that has read an unchanged time often is
 * waiting, and each further reading then takes a tick, or a small share of the wait so far. */
static inline double clock_spin_step(ClockSpin *spin, double now)
{
    const int free_readings = 10000;
    const double share = 1e-3;
    if (now != spin->last)
        *spin = (ClockSpin){now, 0, 0};
    if (spin->repeats < free_readings) {
        spin->repeats++;
        return 0;
    }
    double step = MAX(CLOCK_TICK, spin->spun * share);
    spin->spun += step;
    return step;
}
