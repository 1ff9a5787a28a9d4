/* Finds a link's segments from simulated timings. Those are exact, so a change of protocol can be
 * narrowed down to the byte. */
#pragma once

#include "models/loggp/loggp.h"

typedef enum {
    QUANTITY_SEND, /* the three overheads */
    QUANTITY_ISEND,
    QUANTITY_RECEIVE,
    QUANTITY_WIRE,      /* one message from leaving to its last byte's arrival */
    QUANTITY_OCCUPANCY, /* what a second one at the same moment adds */
    N_QUANTITIES
} LoggpQuantity;

typedef struct {
    gint64 bytes;
    gboolean eager;
    double seconds[N_QUANTITIES];
    double noise; /* the rounding error in each of `seconds` */
} LoggpSample;

#define LOGGP_FIT_MAX_BYTES ((gint64)1 << 30)

/* Keeps `samples` in the order of size, as the functions below need. */
void loggp_fit_add(GArray *samples, const LoggpSample *sample);

/* The size to measure next; 0 once the samples are enough. */
gint64 loggp_fit_next_size(const GArray *samples);

LoggpLink loggp_fit_link(const GArray *samples);
gint64 loggp_fit_eager_limit(const GArray *samples);
