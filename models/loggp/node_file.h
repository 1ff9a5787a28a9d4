/* The "node" object of a model's file. */
#pragma once

#include "models/loggp/loggp.h"

JsonObject *node_to_json(const LoggpModel *model);

gboolean node_from_json(JsonObject *object, LoggpModel *model, GError **error);
