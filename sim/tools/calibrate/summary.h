/* What a calibration tells its user, and what it records in the platform. */
#pragma once

#include "models/platform/validity.h"
#include "sim/tools/calibrate/search.h"

/* Notes the quantities that were found, and those that the data leave open, with the benchmark
 * that would show each. */
void calibration_note(const Prior *prior, const Calibration *calibration);

/* Notes how near the platform comes to the rows that are not printed, and its validated error. */
void calibration_note_check(const Platform *platform, const Measurements *measurements,
                            const CallSample *sample);

/* `times` are those of `cases`, which are the sample's checked ones if it has any. A platform that
 * has seen only pairs gets their ranges and no error. */
Validity calibration_validity(const Measurements *measurements, const CallSample *sample,
                              const GArray *cases, const GArray *times);
