/* A network whose costs are scaled, to see how much a result depends on them. */
#pragma once

#include "sim/engines/timed/network.h"
#include "sim/worker/jobs.h"

/* `network` itself if nothing changes. Valid until the next call. */
const Network *perturbed_network(const Network *network, const Perturbation *perturbation);
