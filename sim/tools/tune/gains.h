/* What a table gains over a library's default, and what safety costs it. */
#pragma once

#include "sim/tools/tune/grid.h"

/* An object with "collective", "type" and, where they are known, "ppn", "over_default",
 * "if_commutative" and "if_uniform_types". Each of those is a speed-up over the sampled grid: its
 * "geometric_mean", and the "largest" with its "ranks", "bytes" and "algorithm". */
JsonObject *gains_of(const GPtrArray *grids);
