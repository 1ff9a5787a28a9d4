/* Parameters that a library sets once for a whole job, such as Open MPI's k-nomial radix. */
#pragma once

#include "sim/tools/tune/grid.h"

/* Gives each such parameter that the space has not pinned yet the value that is best over `spans`.
 * The library's own value stays unless another clearly gains. */
gboolean pin_job_parameters(Search *search, const GArray *spans, GError **error);
