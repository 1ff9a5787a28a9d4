/* Which ranks of a real communicator share a node. */
#pragma once

#include <mpi.h>

#include "algorithms/patterns/node_map.h"

/* Collective. Returns an MPI error code. */
int coll_find_nodes(MPI_Comm comm, CollNodeMap **map);
