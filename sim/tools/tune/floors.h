/* Lower bounds on SMPI's times: LogGP gives the traffic, and the platform its routes. */
#pragma once

#include "sim/sweep/pool.h"

/* Sets `floor_us` and `eager_messages` in each Trial; to 0 where either engine failed. */
gboolean floors_find(Pool *loggp, Pool *smpi, const GPtrArray *trials, GError **error);
