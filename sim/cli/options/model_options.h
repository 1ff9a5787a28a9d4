/* What the machine options mean for a model that --model names. */
#pragma once

#include "sim/cli/options/machine_options.h"

/* The document of --model, with the overheads, rates and eager limit that other options give. The
 * values must have been checked. */
JsonObject *model_options_read(const MachineOptions *options, GError **error);
