/* What writing and reading Open MPI's rules files share. */
#pragma once

#include "models/library/facts/algorithm.h"

#define OPEN_MPI_RADIX_VARIABLE "coll_tuned_bcast_algorithm_knomial_radix"

enum { OPEN_MPI_N_COLLECTIVES = 22, OPEN_MPI_JSON_SINCE = 60 };

/* By their number in a rules file. Ends with NULL. */
extern const char *const open_mpi_collectives[OPEN_MPI_N_COLLECTIVES + 1];

/* -1 if there is none. */
int open_mpi_collective_id(const char *name);
