/* Pockets: sizes between two points with the same choice, where that choice is not the best. They
 * come from jumps in time, as when one algorithm's messages pass the eager limit before another's.
 */
#pragma once

#include "sim/tools/tune/grid.h"

/* Adds a point wherever the closed forms suggest a pocket. FALSE if they suggest none. */
gboolean pockets_add_points(TimingGrid *grid);
