/* A function for every collective. The compiler holds those of collsim.h to their signatures. */
#pragma once

#include <collsim.h>

#include "algorithms/base/collective.h"

#define COLLECTIVE(ID, name, library, SIGNATURE, ...)                                              \
    int collsim_##name(const char *algorithm, SIGNATURE(COLL_PARAMETER) MPI_Comm comm);
#include "algorithms/base/collectives.def"
