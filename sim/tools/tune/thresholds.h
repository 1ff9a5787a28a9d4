/* Where, between two sampled sizes, one rule gives way to the next. */
#pragma once

#include "sim/tools/tune/choose.h"

/* Sets the `min_count` of each Stretch. */
gboolean thresholds_find(GArray *stretches, GError **error);
