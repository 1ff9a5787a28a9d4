/* The machine that the catalogue's closed forms guide a search with. */
#pragma once

#include "sim/case/formula.h"
#include "sim/cli/options/machine_options.h"

/* From the model of `setup`. If that is simulated otherwise, one is fitted. */
gboolean closed_forms_start(ClosedForms *forms, MachineOptions *options, const Setup *setup,
                            GError **error);
