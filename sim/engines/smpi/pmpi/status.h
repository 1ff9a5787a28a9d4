/* SMPI's MPI_Status counts bytes in an int. The higher bits go beside its flag `cancelled`. */
#pragma once

#include <glib.h>
#include <mpi.h>

#include "sim/engines/smpi/pmpi/inspector.h"

MPI_Status status_of_message(int source, int tag, gint64 bytes);

static inline MPI_Status status_empty(void)
{
    return status_of_message(MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}

/* A check leaves MPI_ERROR as it was after a success, as MPI may. */
static inline void status_store(MPI_Status *status, MPI_Status value)
{
    if (status == MPI_STATUS_IGNORE)
        return;
    if (inspector && value.MPI_ERROR == MPI_SUCCESS)
        value.MPI_ERROR = status->MPI_ERROR;
    *status = value;
}
