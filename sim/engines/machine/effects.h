/* What real machines do and plain SimGrid does not. Each effect is a setting for the whole machine,
 * and is off unless the platform or an option gives it. */
#pragma once

#include <json-glib/json-glib.h>

#include "models/loggp/loggp.h"
#include "models/platform/conditions.h"

/* Ends with NULL. */
const char *const *effect_keys(void);

/* Reads those in `settings`, for an engine to apply. SimGrid must be configured. */
gboolean effects_read(JsonObject *settings, int cores, GError **error);

const MemoryModel *effects_memory(void);

/* All that are on, as a fitted model carries them. */
const LoggpEffects *effects_enabled(void);

/* The CPU time at one `end` of a message within a node: NODE_INTRA_SEND_OVERHEAD or its fellow. */
double effects_intra_overhead(NodeQuantity end, gint64 bytes, double between_nodes);

const Conditions *effects_conditions(void);
