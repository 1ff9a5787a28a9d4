/* Starts sends and receives: matches them, counts the traffic, and hands them to SMPI without their
 * payload. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* A send that `blocks` costs what MPI_Send does, and may be complete on return. Returns an MPI
 * error code. */
int transport_start(Operation *operation, gboolean blocks);

/* Call when SMPI has completed its request, or the node model has it ready. */
void transport_finish(Operation *operation);

/* Completes a receive as cancelled, unless it has been matched. */
void transport_cancel(Operation *receive);
