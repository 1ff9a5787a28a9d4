/* MPI's wait and test calls. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"

/* Waits for a started operation from within another call, and deactivates it. */
int completion_wait(Operation *operation, MPI_Status *status);
