/* Checks of MPI's arguments. Each ends the run if the argument is bad. */
#pragma once

#include "sim/engines/runtime/state.h"

typedef struct {
    const char *name;
    const void *site;
} MpiCall;

#define THIS_MPI_CALL ((MpiCall){__func__, __builtin_return_address(0)})

/* No datatype that starts nearer than this to its buffer is meant for MPI_BOTTOM. */
enum { LOWEST_ADDRESS = 4096 };

static inline void require_type(const char *call, MPI_Datatype type)
{
    if (type == MPI_DATATYPE_NULL)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with MPI_DATATYPE_NULL", call);
    if (G_UNLIKELY(!type->is_committed) && type->is_freed)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with a datatype that it has freed", call);
}

static inline void require_committed(const char *call, MPI_Datatype type)
{
    require_type(call, type);
    if (G_UNLIKELY(!type->is_committed))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with a datatype that it has not committed", call);
}

static inline void require_op(const char *call, MPI_Op op)
{
    if (op == MPI_OP_NULL)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with MPI_OP_NULL", call);
}

static inline void require_pointer(const char *call, const void *pointer, const char *what)
{
    if (!pointer)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with NULL for the %s", call, what);
}

static inline void require_count(const char *call, gint64 count)
{
    if (count < 0)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with the negative count %" G_GINT64_FORMAT, call,
                     count);
}

static inline void require_buffer(const char *call, const void *buffer, gint64 count,
                                  MPI_Datatype type)
{
    if (G_UNLIKELY(count < 0))
        runtime.outcome->miscounted = type;
    require_count(call, count);
    require_committed(call, type);
    if (G_UNLIKELY((guintptr)buffer <= (guintptr)MPI_IN_PLACE) && count > 0 && type->size > 0 &&
        (buffer || type->offset < LOWEST_ADDRESS))
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with %s as a buffer", call,
                     buffer ? "MPI_IN_PLACE" : "NULL");
}

/* The call is about to read an array of arguments. */
static inline void require_array(MpiCall call, const void *array, gint64 count, size_t width)
{
    if (count <= 0)
        return;
    require_pointer(call.name, array, "array of arguments");
    if (runtime.observer.bookkeep)
        runtime.observer.bookkeep(array, count * width, FALSE, call.site);
}

static inline void *require_result(MpiCall call, void *address, size_t bytes)
{
    require_pointer(call.name, address, "result");
    if (runtime.observer.bookkeep)
        runtime.observer.bookkeep(address, bytes, TRUE, call.site);
    return address;
}

/* `*pointer`, to assign a result to. The observer then knows that those bytes are written. */
#define RESULT(call, pointer)                                                                      \
    (*(__typeof__(pointer))require_result(call, pointer, sizeof(__typeof__(*(pointer)))))

static inline int give_text(MpiCall call, const char *text, char *to, int *length)
{
    memcpy(require_result(call, to, strlen(text) + 1), text, strlen(text) + 1);
    RESULT(call, length) = (int)strlen(text);
    return MPI_SUCCESS;
}
