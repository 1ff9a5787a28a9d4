/* Checks an algorithm over a plan, and shrinks what fails. */
#pragma once

#include "sim/sweep/forecast.h"
#include "sim/tools/check/judges.h"
#include "sim/tools/check/verdict.h"

/* Refuses at the start what would be too large at the end. */
gboolean check_fits(const Judges *judges, const Plan *plan, const Subject *subject,
                    Forecast *forecast, GError **error);

/* Fills in a new verdict; after a deferred interrupt, with what it has. */
gboolean check_sweep(Judges *judges, const Plan *plan, Verdict *verdict, GError **error);
