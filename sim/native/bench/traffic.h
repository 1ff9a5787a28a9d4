/* Counts this rank's point-to-point sends, through MPI's profiling interface. A library's own
 * collectives do not pass that way. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 messages, bytes;
} BenchTraffic;

void bench_traffic_start(void);
BenchTraffic bench_traffic_stop(void);
