/* Checks of MPI's arguments. Each ends the run if the argument is bad. */
#pragma once

#include "sim/engines/runtime/runtime.h"

static inline void require_world(const char *call, MPI_Comm comm)
{
    if (G_LIKELY(comm == MPI_COMM_WORLD))
        return;
    if (comm == MPI_COMM_SELF)
        runtime_stop(RUN_UNSUPPORTED,
                     "called %s on MPI_COMM_SELF, which this engine lacks; use --engine smpi",
                     call);
    runtime_stop(RUN_BAD_ARGUMENT, "called %s with an invalid communicator", call);
}

static inline void require_type(const char *call, MPI_Datatype type)
{
    if (type == MPI_DATATYPE_NULL)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with MPI_DATATYPE_NULL", call);
}

static inline void require_pointer(const char *call, const void *pointer, const char *what)
{
    if (!pointer)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with NULL for the %s", call, what);
}

static inline void require_buffer(const char *call, const void *buffer, int count,
                                  MPI_Datatype type)
{
    if (count < 0)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the negative count %d", call, count);
    require_type(call, type);
    if (G_UNLIKELY((guintptr)buffer <= (guintptr)MPI_IN_PLACE) && count > 0)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with %s as a buffer", call,
                     buffer ? "MPI_IN_PLACE" : "NULL");
}
