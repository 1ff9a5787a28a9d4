/* The values of an algorithm's parameters that are most likely to break it. */
#pragma once

#include "sim/case/case.h"

/* How many values the sweep has for `param`. Value 0 is the default. */
guint parameters_n_values(const CollParam *param);

/* Appends ":name=value" to `text`, or nothing for the default. A default segment that would cut a
 * huge count into millions of messages gives way to a larger one. */
void parameters_append(GString *text, const CollAlgorithm *algorithm, int which, guint index,
                       const Case *call);
