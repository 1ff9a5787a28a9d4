/* --profile, which takes the place of a sweep's collectives, ranks, ppn and sizes. */
#pragma once

#include "sim/cli/common/sweep_options.h"
#include "sim/cli/options/machine_options.h"
#include "sim/profile/cells.h"

/* The other options narrow the profile. --ranks or --nodes with one value, and --ppn, stand in
 * where it does not say. */
typedef struct {
    const char *path;
    char *const *collectives; /* all if empty */
    const SweepOptions *sweep;
    const char *nodes;
    gboolean assume_commutative; /* refused if the profile shows otherwise */
} ProfileScope;

/* Merged ProfileCells, at least one. Sets the `fullest_ppn` of `machine`. */
GArray *profile_option_read(const ProfileScope *scope, MachineOptions *machine, GError **error);
