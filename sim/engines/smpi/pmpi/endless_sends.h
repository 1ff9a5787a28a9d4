/* Ends a loaded function that would send for ever. SMPI is slow, so its limit is far below the
 * runtime's, and grows with what an algorithm could need. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* Call before each send. Never returns from an endless loop. */
void endless_sends_count(const Operation *send);
