/* Timings from `collsim-bench` or `run --format csv`, as subjects for the tuner. */
#pragma once

#include "models/calibration/measurements.h"
#include "sim/tools/tune/tune.h"

/* A Measurement for each usable row that meets the selections of `options`. Rows that do
 * not show their element size are of `type`. */
GArray *measured_read(char *const *paths, const MeasurementOptions *options, CaseType type,
                      GError **error);

/* Fails if times that would compete were taken under different conditions, or with another family
 * of library than `given`, which may be NULL. */
gboolean measured_check_alike(const GArray *measurements, const Library *given, GError **error);

/* Writes their ppn, placement and in_place into a table's `source`. Fails if they have more than
 * one ppn or placement. */
gboolean measured_record_nodes(const GArray *measurements, JsonObject *source, GError **error);

/* Adds a TuneSubject for each collective and element size. Repeats of a call count as their median.
 */
void measured_group(GArray *measurements, GArray *subjects);
