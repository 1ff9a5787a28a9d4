/* Timing cases on a platform that is not yet a file. */
#pragma once

#include "models/platform/platform.h"
#include "sim/sweep/pool.h"

/* The seconds of each Case on the flow engine, as a GArray of double. Fails if one does not run. */
GArray *trial_times(const Platform *platform, const GArray *cases, const PoolOptions *workers,
                    GError **error);
