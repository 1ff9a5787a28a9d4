/* MPI_Reduce_local on real values, for an algorithm that reduces its own bookkeeping. */
#pragma once

#include "sim/engines/runtime/runtime.h"

/* FALSE if this pair of type and operation is not offered. */
gboolean arithmetic_reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);
