/* Without a node, every engine makes ranks that share one look faster than they are. */
#pragma once

#include "models/loggp/node.h"
#include "sim/worker/serve.h"

/* By --ppn or by its hostfile. */
gboolean setup_has_shared_nodes(const Setup *setup);

/* Adds the warning to the reply's notes, if it applies. */
void node_warning_add(const Setup *setup, const NodeModel *node, SetupReply *reply);
