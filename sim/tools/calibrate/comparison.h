/* Measured times beside simulated ones, as rows of output. */
#pragma once

#include "models/platform/platform.h"
#include "sim/sweep/pool.h"
#include "sim/tools/calibrate/measured_cases.h"

/* A negative `simulated` means that there is no simulated time. */
JsonObject *comparison_add_case(JsonArray *rows, const MeasuredCase *entry, double simulated);

/* Adds what else tells two cases apart: ppn, placement, in_place and type. With `briefly`, only
 * what is unusual. */
void comparison_add_conditions(JsonObject *row, const MeasuredCase *entry, gboolean briefly);

/* Simulates a ping-pong on `platform` at each size that was measured, between and within nodes. */
gboolean comparison_add_pingpongs(JsonArray *rows, const Measurements *measurements,
                                  const Platform *platform, const PoolOptions *workers,
                                  GError **error);

/* A line on the errors of each ping-pong series, and one on all collectives. */
GString *comparison_summary(JsonArray *rows);
