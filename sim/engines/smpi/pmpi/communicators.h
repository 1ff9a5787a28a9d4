/* SMPI gives each rank its own handle of a communicator. Matching needs what they have in common.
 */
#pragma once

#include "sim/engines/smpi/pmpi/simulation.h"

/* All members have the same one. It outlives MPI_Comm_free, as pending messages may. */
typedef struct {
    int size;
    const int *world_ranks; /* NULL if they are its own ranks */
} Communicator;

/* NULL if `comm` is no communicator. */
const Communicator *communicator_of(const SimulatedRank *self, MPI_Comm comm);

/* Has the ranks of MPI_COMM_WORLD, but no algorithm can receive on it. */
const Communicator *communicator_hidden(const SimulatedRank *self);

/* MPI_ANY_SOURCE and MPI_PROC_NULL stay as they are. */
static inline int communicator_world_rank(const Communicator *communicator, int rank)
{
    return rank >= 0 && communicator->world_ranks ? communicator->world_ranks[rank] : rank;
}
