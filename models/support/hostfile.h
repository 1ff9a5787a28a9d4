/* Hostfiles as mpirun and smpirun take them: "name", "name:4" or "name slots=4" on each line.
 * A Slurm host list may stand for the name. */
#pragma once

#include <glib.h>

enum { HOSTFILE_MAX_SLOTS = 1 << 22 };

/* One entry for each slot. If `ppn` is not 0, every host gets that many whatever the file says. */
GStrv hostfile_parse(const char *text, const char *path, int ppn, GError **error);
