/* `tune --measured` together with a platform. */
#pragma once

#include "sim/cli/options/tune_subjects.h"

/* Reads the rows of `paths` that bear on the subjects, and simulates them on the deciding engine.
 */
Corrections *tune_corrections_read(const TuneScope *scope, char *const *paths,
                                   const GArray *subjects, const TuneOptions *options,
                                   GError **error);
