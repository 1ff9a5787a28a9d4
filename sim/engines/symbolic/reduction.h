/* MPI_Reduce_local on provenance. */
#pragma once

#include "sim/engines/symbolic/payload.h"

void reduction_begin(void);
void reduction_apply(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op);

/* What `rank`'s own input is, at offsets that equal its positions. */
Content reduction_input(int rank);

/* Why content is poisoned. Known only in a run that is repeated to explain. */
const char *reduction_explain(const Content *poisoned);
