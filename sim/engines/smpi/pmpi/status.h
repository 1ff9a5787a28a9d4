/* SMPI's MPI_Status counts bytes in an int. The higher bits go beside its flag `cancelled`. */
#pragma once

#include <glib.h>
#include <mpi.h>

MPI_Status status_of_message(int source, int tag, gint64 bytes);

static inline MPI_Status status_empty(void)
{
    return status_of_message(MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}

static inline void status_store(MPI_Status *status, MPI_Status value)
{
    if (status != MPI_STATUS_IGNORE)
        *status = value;
}
