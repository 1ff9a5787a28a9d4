/* The figures of a platform that a user can state. */
#pragma once

#include "models/platform/platform.h"

typedef enum {
    FIGURE_BANDWIDTH,
    FIGURE_LATENCY,
    FIGURE_SEND_OVERHEAD,
    FIGURE_RECEIVE_OVERHEAD,
    FIGURE_EAGER_LIMIT,
    /* The rest have no part in a ping-pong between hosts. */
    FIGURE_SERIAL_EXCHANGE, /* infinite for never */
    FIGURE_SEND_QUEUE,      /* 0 or 1 */
    FIGURE_LOOPBACK_BANDWIDTH,
    FIGURE_LOOPBACK_LATENCY,
    FIGURE_COPY_RATE,
    FIGURE_REDUCE_RATE,
    FIGURE_CACHE_SIZE,
    FIGURE_CACHE_SPEEDUP,
    FIGURE_FRESH_RATE,
    N_FIGURES
} Figure;

/* In seconds, bytes and bytes per second. */
typedef struct {
    gboolean stated[N_FIGURES];
    double value[N_FIGURES];
    gboolean has_node; /* or else the platform is a plain SimGrid file */
    NodeModel node;    /* what was stated of it */
} Figures;

static inline double figures_get(const Figures *figures, Figure figure, double otherwise)
{
    return figures->stated[figure] ? figures->value[figure] : otherwise;
}

/* States a figure, unless it is stated already. */
void figures_offer(Figures *figures, Figure figure, double value);

/* Puts a stated figure into `platform`; an overhead then holds for every size. */
void figures_apply_one(const Figures *figures, Figure figure, Platform *platform);
void figures_apply(const Figures *figures, Platform *platform);
