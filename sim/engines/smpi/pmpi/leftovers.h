/* A function that returns with messages under way has not done its work yet. */
#pragma once

#include "sim/engines/smpi/pmpi/simulation.h"

/* Once all ranks have returned: a request that was never completed, or else a message that was
 * never received, in words. NULL if there is neither. */
char *leftovers_describe(const Simulation *simulation);
