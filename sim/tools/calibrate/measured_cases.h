/* Measured collectives as cases to simulate. */
#pragma once

#include "models/calibration/measurements.h"
#include "models/library/facts/library.h"
#include "sim/case/case.h"

typedef struct {
    const MeasuredCall *measured;
    Case call; /* its algorithm is NULL where collsim cannot tell or simulate what ran */
} MeasuredCase;

/* A MeasuredCase for each of the measured calls, which it borrows. They must come from one system.
 * Each case is what `library`, or if that is NULL the row's own, really runs when asked for the
 * algorithm, and "default" is its own choice. */
GArray *measured_cases_new(Measurements *measurements, const Library *library, GError **error);

/* The Case of each MeasuredCase that has an algorithm. */
GArray *measured_cases_calls(const GArray *cases);

/* How the benchmark of `method` would time the call, with the barrier of `library` or NULL. */
BenchmarkLoop measured_case_loop(const Case *call, TimingMethod method, const Library *library);

/* About how many a simulation of one repeat sends; 0 if the case cannot be simulated. */
double measured_case_messages(const MeasuredCase *entry);

int measured_cases_largest_ppn(const GArray *cases);
