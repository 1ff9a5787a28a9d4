/* Seeded delays. A delay only ever adds time, and occupies nothing that others share. */
#pragma once

#include <math.h>

#include "sim/engines/timed/ticks.h"

typedef struct {
    double mean;   /* as a share of the undisturbed time; 0 for none */
    GRand *random; /* may be NULL if there is neither noise nor skew */
} Noise;

/* Exponentially distributed: mostly short, and now and then long. */
static inline Ticks noise_delay(const Noise *noise, Ticks undisturbed)
{
    double share = -noise->mean * log1p(-g_rand_double(noise->random));
    return ticks_from_seconds(share * (double)undisturbed / TICKS_PER_SECOND);
}
