/* The physical quantities that a calibration finds, and what is known of each before any data. */
#pragma once

#include "models/platform/figures.h"

typedef enum {
    FIT_LATENCY,
    FIT_FLOW_RATE,
    FIT_CARD_WIDTH, /* the card's rate over one message's */
    FIT_MESSAGE_RATE,
    FIT_SEND_OVERHEAD,
    FIT_RECEIVE_OVERHEAD,
    FIT_EAGER_RATE,
    FIT_RENDEZVOUS_OVERHEAD,
    FIT_SOCKET_LATENCY,
    FIT_SOCKET_RATE,
    FIT_INTRA_OVERHEAD,
    FIT_INTRA_EAGER_RATE,
    FIT_INTRA_RENDEZVOUS_OVERHEAD,
    FIT_CROSS_SOCKET_LATENCY,
    FIT_CROSS_SOCKET_RATE,
    FIT_CROSS_SOCKET_BANDWIDTH,
    FIT_MEMORY_BANDWIDTH,
    FIT_COPY_RATE,
    FIT_REDUCE_RATE,
    FIT_CACHE_SIZE,
    FIT_CACHE_SPEEDUP,
    FIT_FRESH_RATE,
    N_FIT_QUANTITIES
} FitQuantity;

/* What a call must do for a quantity to have a part in its time. */
typedef enum {
    USES_NETWORK = 1 << 0,
    USES_NODE = 1 << 1,
    USES_REDUCTION = 1 << 2,
    USES_HUGE_BUFFER = 1 << 3,
} Uses;

/* A time is a sum of delays and of bytes over rates. The others scale it. */
typedef enum { FIT_DELAY, FIT_RATE, FIT_FREQUENCY, FIT_SIZE, FIT_RATIO } FitUnit;

typedef struct {
    const char *name;
    FitUnit unit;
    double usual, least, most;
    double spread; /* a cluster is seldom further from the usual value than this factor squared */
    Uses needs;
    const char *benchmark; /* that shows it */
} FitQuantityInfo;

extern const FitQuantityInfo fit_quantities[N_FIT_QUANTITIES];

/* In seconds, bytes and their rates. */
typedef struct {
    double of[N_FIT_QUANTITIES];
} FitValues;

/* With three digits and a unit. */
char *fit_quantity_format(FitQuantity quantity, double value);
