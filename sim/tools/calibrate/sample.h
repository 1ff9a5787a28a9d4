/* Which timings of collectives a calibration can afford to simulate. */
#pragma once

#include "models/calibration/quantities.h"
#include "sim/tools/calibrate/measured_cases.h"

typedef struct {
    GArray *fitted;  /* of MeasuredCase, to simulate many times */
    GArray *weights; /* of double: how much each of those counts */
    GArray *checked; /* of MeasuredCase, to simulate once; the fit sees none of them */
} CallSample;

/* Takes the cheap ones of `all`, and a share of the others. */
CallSample call_sample_take(const GArray *all);
void call_sample_clear(CallSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallSample, call_sample_clear)

Uses call_uses(const Case *call);
