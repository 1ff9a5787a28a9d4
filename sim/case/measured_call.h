/* From a row of measurements to the call that it timed. */
#pragma once

#include "models/calibration/measurements.h"
#include "sim/case/case.h"

/* Fills in all of `call` but its algorithm. Where the row shows no type, its elements are of
 * `assumed`, or if that is NULL of the widest type that divides its size. */
gboolean measured_call_shape(const MeasuredCall *measured, const CaseType *assumed, Case *call,
                             GError **error);

/* Interned: a built-in in its shortest spelling, or TABLE_LIBRARY_DEFAULT. For default:LIBRARY it
 * also sets `library_name`. */
const char *measured_call_algorithm(const MeasuredCall *measured, CollCollective collective,
                                    const char **library_name, GError **error);

/* Puts "FILE:LINE: " before the message of `error`, and returns FALSE. */
gboolean measured_call_locate(const MeasuredCall *measured, GError **error);
