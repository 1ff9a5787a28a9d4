/* Forecasts of what the deciding engine will say, from a cheaper stage and from how wrong that
 * stage was on similar calls of the same algorithm. */
#pragma once

#include "sim/tools/tune/trial.h"

typedef struct Forecaster Forecaster;

/* Sizes far below `flat_bytes` all take the same time, and so count as similar. */
Forecaster *forecaster_new(Stage deciding, double flat_bytes);
void forecaster_free(Forecaster *forecaster);

void forecaster_enrol(Forecaster *forecaster, TuneTrial *trial);

/* Call when `trial` has got a time from its current stage. */
void forecaster_learn(const TuneTrial *trial);

typedef struct {
    double expected;
    double optimistic; /* the further off the precedent and the larger its error, the lower */
} Forecast;

Forecast forecaster_predict(const Forecaster *forecaster, TuneTrial *trial);

/* The time of a jammed trial, from a similar one with the very same parameters; NAN without one. */
double forecaster_extrapolate_jam(const TuneTrial *trial);

/* The messages of `trial`, extrapolated from a simulation on fewer ranks; infinite without one. */
double forecaster_messages(const TuneTrial *trial);
