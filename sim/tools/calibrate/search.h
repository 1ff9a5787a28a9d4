/* The one fit: the estimate that explains pairs, memory rates and collectives together. */
#pragma once

#include "models/calibration/prior.h"
#include "sim/sweep/pool.h"
#include "sim/tools/calibrate/sample.h"

typedef struct {
    Estimate estimate;
    FitValues doubt; /* see posterior_doubt() */
} Calibration;

gboolean calibration_search(const Prior *prior, const Measurements *measurements,
                            const CallSample *sample, const PoolOptions *workers,
                            Calibration *calibration, GError **error);
