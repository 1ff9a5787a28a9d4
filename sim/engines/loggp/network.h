/* The network of a LogGP model: a link for each node, and nothing of the switches behind it. */
#pragma once

#include "sim/engines/timed/engine.h"

/* Its run's `model` is a LoggpModel. */
extern const Network loggp_network;
