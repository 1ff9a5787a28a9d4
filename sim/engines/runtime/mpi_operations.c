/* MPI's reduction operations. */
#include "sim/engines/runtime/require.h"

/* In the order of mpi.h. */
const struct CollsimOp collsim_mpi_ops[] = {
    {"MPI_SUM", TRUE, NULL},      {"MPI_PROD", TRUE, NULL},   {"MPI_MAX", TRUE, NULL},
    {"MPI_MIN", TRUE, NULL},      {"MPI_LAND", TRUE, NULL},   {"MPI_LOR", TRUE, NULL},
    {"MPI_LXOR", TRUE, NULL},     {"MPI_BAND", TRUE, NULL},   {"MPI_BOR", TRUE, NULL},
    {"MPI_BXOR", TRUE, NULL},     {"MPI_MAXLOC", TRUE, NULL}, {"MPI_MINLOC", TRUE, NULL},
    {"MPI_REPLACE", FALSE, NULL}, {"MPI_NO_OP", FALSE, NULL},
};

int MPI_Op_create(MPI_User_function *function, int commutative, MPI_Op *op)
{
    if (!function)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Op_create with NULL for the function");
    struct CollsimOp made = {"an operation of its own", commutative != 0, function};
    RESULT(THIS_MPI_CALL, op) = runtime_keep(&made, sizeof made);
    return MPI_SUCCESS;
}

int MPI_Op_free(MPI_Op *op)
{
    require_pointer(__func__, op, "operation");
    require_op(__func__, *op);
    if (!(*op)->function)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Op_free on %s", (*op)->name);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

int MPI_Op_commutative(MPI_Op op, int *commutative)
{
    require_op(__func__, op);
    RESULT(THIS_MPI_CALL, commutative) = op->commutative;
    return MPI_SUCCESS;
}

static inline int reduce_local(MpiCall call, const void *in, void *inout, gint64 count,
                               MPI_Datatype type, MPI_Op op)
{
    require_buffer(call.name, in, count, type);
    require_buffer(call.name, inout, count, type);
    require_op(call.name, op);
    gint64 done = 0;
    do {
        runtime.call_site = call.site;
        runtime.observer.reduce(buffer_at(in, done * type->extent),
                                buffer_at(inout, done * type->extent),
                                (int)MIN(count - done, G_MAXINT), type, op);
        done += G_MAXINT;
    } while (done < count);
    return MPI_SUCCESS;
}

int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    return reduce_local(THIS_MPI_CALL, in, inout, count, type, op);
}

int MPI_Reduce_local_c(const void *in, void *inout, MPI_Count count, MPI_Datatype type, MPI_Op op)
{
    return reduce_local(THIS_MPI_CALL, in, inout, count, type, op);
}
