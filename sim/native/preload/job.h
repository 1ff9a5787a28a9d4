/* What all ranks agreed on in MPI_Init. It does not change until MPI_Finalize. */
#pragma once

#include <mpi.h>

#include "sim/native/table/live_table.h"

typedef struct {
    bool active;      /* there is a table or a profile */
    LiveTable *table; /* may be NULL */
    bool profiles, reports;
    bool has_devices; /* some rank may pass a buffer in device memory */
    int rank;
    CollNodeMap *node_map; /* of MPI_COMM_WORLD */
} PreloadJob;

extern PreloadJob preload_job;
