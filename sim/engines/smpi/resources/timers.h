/* Tasks for a later simulated time. */
#pragma once

#include "sim/engines/smpi/resources/daemon.h"

/* Runs a task, which may not take simulated time, at `time` on SimGrid's clock: within this call
 * if that has come. Those of one picosecond run in the order of their ranks, and then of setting.
 */
void timer_set(double time, int rank, Task task, void *data);

/* Sleeps, and wakes in that order; sg_actor_sleep_for() keeps none. */
void timer_sleep(double seconds, int rank, Signal *signal);
