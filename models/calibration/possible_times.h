/* Times that no machine could have. They come from a column in another unit than it is read in. */
#pragma once

#include "models/calibration/measurements.h"

/* Each says why its row cannot have been measured, or returns NULL. A time of zero passes, as it
 * shows no unit. */
char *call_impossibility(const MeasuredCall *call);
char *pair_impossibility(const MeasuredPair *pair);
char *memory_impossibility(double bytes, double seconds);
