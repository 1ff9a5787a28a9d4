/* What measurements of a machine say about its simulated times. */
#pragma once

#include "sim/sweep/pool.h"
#include "sim/tools/calibrate/measured_cases.h"
#include "sim/tools/tune/trial.h"

typedef struct Corrections Corrections;

/* Simulates each MeasuredCase, all of which have an algorithm, as it was run. `uncertainty` is the
 * platform's, as a fraction. Fails if one collective was timed by several methods. */
Corrections *corrections_new(const GArray *measured, Pool *pool, const Library *library,
                             double uncertainty, GError **error);
void corrections_free(Corrections *corrections);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corrections, corrections_free)

/* The calls of the collective that were measured, each once, as Case. */
GArray *corrections_calls(const Corrections *corrections, CollCollective collective);

/* Whether a measurement of `measured` is one of `call` too, if their algorithms agree. */
gboolean corrections_same_call(const Case *measured, const Case *call);

/* Whether the library's own choice was measured, apart from the algorithms that it picks. */
gboolean corrections_have_default(const Corrections *corrections, CollCollective collective);

TimingMethod corrections_method(const Corrections *corrections, CollCollective collective);

/* Gives a new trial its correction and its benchmark's loop, and settles it if it was measured.
 * `ppn` is the call's, or its hostfile's. */
void corrections_apply(Corrections *corrections, gboolean by_default, int ppn, TuneTrial *trial);

/* An object for each measured call, with "measured_us" and any "simulated_us". */
JsonArray *corrections_describe(const Corrections *corrections);
