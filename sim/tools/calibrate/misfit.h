/* Measured collectives that lie many times off their simulation, which no model error explains. */
#pragma once

#include "sim/tools/calibrate/measured_cases.h"

/* In both, `seconds` holds the simulated time of each MeasuredCase, or a negative one for none. */

/* Warns of each file whose times are that far off. */
void misfit_warn(const GArray *cases, const GArray *seconds);

/* Fails if the platform that was fitted to them is of no use. */
gboolean misfit_check(const GArray *cases, const GArray *seconds, GError **error);
