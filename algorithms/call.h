/* Running an algorithm of the catalogue. */
#pragma once

#include "algorithms/base/arguments.h"
#include "algorithms/catalog.h"

/* Runs the collective and returns an MPI error code. Every rank of the communicator passes the
 * same choice, and coll_choice_unmet() has no objection to it. */
int coll_run(const CollChoice *choice, const CollCall *call);
