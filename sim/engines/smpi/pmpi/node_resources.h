/* Builds the platform's node in SimGrid: cores, memories, cards and the links of further ports. */
#pragma once

#include "sim/engines/smpi/pmpi/simulation.h"

/* Call once, before the simulation runs. */
void node_resources_add(Simulation *simulation, const CollNodeMap *nodes);
