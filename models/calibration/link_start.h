/* What can be read off the curves of one pair between nodes, before any fit. */
#pragma once

#include "models/calibration/curve.h"
#include "models/platform/figures.h"

typedef enum { TRANSPORT_AUTO, TRANSPORT_TCP, TRANSPORT_RDMA } Transport;
extern const char *const transport_names[];

/* Sets the links, ranges and protocols of `platform`, and the figures that were `given`. Returns
 * the ping-pong's curve, or a line from a stated latency. */
Curve *link_start(Measurements *measurements, const Figures *given, Transport transport,
                  Platform *platform, GError **error);
