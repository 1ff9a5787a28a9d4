/* The values of an algorithm's parameters that are most likely to break it. */
#pragma once

#include "sim/case/case.h"

/* How many values the sweep has for `param`. Value 0 is the default. */
guint parameters_n_values(const CollParam *param);

/* Appends ":name=value" to `text`, or nothing for the default. */
void parameters_append(GString *text, const CollParam *param, guint index, const Case *call);
