/* MPI_Reduce_local on real values, for an algorithm that reduces its own bookkeeping. */
#pragma once

#include "sim/engines/runtime/runtime.h"

/* FALSE if the operation is neither the function's own nor defined on this type. */
gboolean arithmetic_reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);
