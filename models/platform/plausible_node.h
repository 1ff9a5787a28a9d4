/* A node like those of today's clusters, for what the user did not state. */
#pragma once

#include "models/platform/figures.h"

/* Gives `platform`, whose links and rates are set, the node that was `given`, if any, and fills in
 * the rest. Nothing that is filled in keeps a stated figure from holding. */
void plausible_node_add(const Figures *given, Platform *platform);

/* The first size that such a node sends within itself as a rendezvous. */
gint64 plausible_intra_eager_limit(const Figures *given);
