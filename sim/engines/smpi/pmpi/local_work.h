/* Copies, reductions and allocations of a rank on SMPI, which by itself charges none of them. */
#pragma once

#include "sim/engines/smpi/pmpi/simulation.h"

/* The calling rank, if its run is timed. */
SimulatedRank *timed_self(void);

/* memmove, charged and counted if it is payload. Only for a simulation with a Payload. */
void local_copy(SimulatedRank *self, void *to, const void *from, gint64 bytes);

static inline gint64 bytes_of(int count, MPI_Datatype type)
{
    int size = 0;
    PMPI_Type_size(type, &size);
    return (gint64)count * size;
}
