#include "sim/engines/timed/ticks.h"

Deadline ticks_deadline = {TICKS_LIMIT, FALSE};

void ticks_overflow(void)
{
    runtime_stop(RUN_TOO_LARGE, "passed the limit of a million simulated seconds");
}

void ticks_pass_deadline(void)
{
    ticks_deadline.passed = ticks_deadline.time < TICKS_LIMIT;
    ticks_overflow();
}
