/* COLLSIM_PROFILE: the program's collective calls and their time, as one CSV file. */
#pragma once

#include "sim/native/preload/call.h"

/* Collective over MPI_COMM_WORLD. The rank `writer` opens its `path` now, so that the user learns
 * early if it cannot. All ranks return whether it could. */
bool preload_profile_start(const char *path, int writer);

void preload_profile_count(const PreloadCall *call, double seconds);

/* Collective over MPI_COMM_WORLD. */
void preload_profile_finish(void);
