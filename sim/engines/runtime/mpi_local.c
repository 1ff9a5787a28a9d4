/* MPI's predefined handles, and the calls that involve no other rank. */
#include "sim/engines/runtime/state.h"

#define PLAIN(name, type)                                                                          \
    {                                                                                              \
        name, sizeof(type), sizeof(type), 0                                                        \
    }
#define WITH_INDEX(name, type)                                                                     \
    {                                                                                              \
        name, sizeof(type) + sizeof(int), 2 * sizeof(type), 0                                      \
    }

const struct CollsimComm collsim_mpi_comms[] = {{"MPI_COMM_WORLD"}, {"MPI_COMM_SELF"}};

/* Both tables are in the order of mpi.h. */
const struct CollsimType collsim_mpi_types[] = {
    PLAIN("MPI_CHAR", char),
    PLAIN("MPI_SIGNED_CHAR", signed char),
    PLAIN("MPI_UNSIGNED_CHAR", unsigned char),
    PLAIN("MPI_BYTE", char),
    PLAIN("MPI_PACKED", char),
    PLAIN("MPI_SHORT", short),
    PLAIN("MPI_UNSIGNED_SHORT", unsigned short),
    PLAIN("MPI_INT", int),
    PLAIN("MPI_UNSIGNED", unsigned),
    PLAIN("MPI_LONG", long),
    PLAIN("MPI_UNSIGNED_LONG", unsigned long),
    PLAIN("MPI_LONG_LONG", long long),
    PLAIN("MPI_UNSIGNED_LONG_LONG", unsigned long long),
    PLAIN("MPI_FLOAT", float),
    PLAIN("MPI_DOUBLE", double),
    PLAIN("MPI_LONG_DOUBLE", long double),
    PLAIN("MPI_C_BOOL", _Bool),
    PLAIN("MPI_INT8_T", int8_t),
    PLAIN("MPI_INT16_T", int16_t),
    PLAIN("MPI_INT32_T", int32_t),
    PLAIN("MPI_INT64_T", int64_t),
    PLAIN("MPI_UINT8_T", uint8_t),
    PLAIN("MPI_UINT16_T", uint16_t),
    PLAIN("MPI_UINT32_T", uint32_t),
    PLAIN("MPI_UINT64_T", uint64_t),
    PLAIN("MPI_AINT", MPI_Aint),
    PLAIN("MPI_COUNT", MPI_Count),
    PLAIN("MPI_OFFSET", MPI_Offset),
    PLAIN("MPI_C_FLOAT_COMPLEX", float _Complex),
    PLAIN("MPI_C_DOUBLE_COMPLEX", double _Complex),
    WITH_INDEX("MPI_2INT", int),
    WITH_INDEX("MPI_FLOAT_INT", float),
    WITH_INDEX("MPI_DOUBLE_INT", double),
    WITH_INDEX("MPI_LONG_INT", long),
};

const struct CollsimOp collsim_mpi_ops[] = {
    {"MPI_SUM", TRUE},  {"MPI_PROD", TRUE}, {"MPI_MAX", TRUE},    {"MPI_MIN", TRUE},
    {"MPI_LAND", TRUE}, {"MPI_LOR", TRUE},  {"MPI_LXOR", TRUE},   {"MPI_BAND", TRUE},
    {"MPI_BOR", TRUE},  {"MPI_BXOR", TRUE}, {"MPI_MAXLOC", TRUE}, {"MPI_MINLOC", TRUE},
};

int collsim_mpi_outside(const char *name, ...)
{
    runtime_stop(RUN_UNSUPPORTED, "called %s, which this engine lacks; use --engine smpi", name);
}

int MPI_Abort(MPI_Comm comm G_GNUC_UNUSED, int code)
{
    runtime_stop(RUN_CRASH, "called MPI_Abort with code %d", code);
}

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    require_world(__func__, comm);
    *rank = runtime.running;
    return MPI_SUCCESS;
}

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    require_world(__func__, comm);
    *size = runtime.n_ranks;
    return MPI_SUCCESS;
}

int MPI_Comm_test_inter(MPI_Comm comm, int *is_inter)
{
    require_world(__func__, comm);
    *is_inter = FALSE;
    return MPI_SUCCESS;
}

int MPI_Type_size(MPI_Datatype type, int *size)
{
    require_type(__func__, type);
    *size = type->size;
    return MPI_SUCCESS;
}

int MPI_Type_size_x(MPI_Datatype type, MPI_Count *size)
{
    require_type(__func__, type);
    *size = type->size;
    return MPI_SUCCESS;
}

int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint *lower_bound, MPI_Aint *extent)
{
    require_type(__func__, type);
    *lower_bound = 0;
    *extent = type->extent;
    return MPI_SUCCESS;
}

int MPI_Type_get_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent)
{
    require_type(__func__, type);
    *lower_bound = 0;
    *extent = type->extent;
    return MPI_SUCCESS;
}

int MPI_Type_get_true_extent(MPI_Datatype type, MPI_Aint *lower_bound, MPI_Aint *extent)
{
    require_type(__func__, type);
    *lower_bound = type->offset;
    *extent = type->size;
    return MPI_SUCCESS;
}

int MPI_Type_get_true_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent)
{
    require_type(__func__, type);
    *lower_bound = type->offset;
    *extent = type->size;
    return MPI_SUCCESS;
}

static void require_op(const char *call, MPI_Op op)
{
    if (op == MPI_OP_NULL)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with MPI_OP_NULL", call);
}

int MPI_Op_commutative(MPI_Op op, int *commutative)
{
    require_op(__func__, op);
    *commutative = op->commutative;
    return MPI_SUCCESS;
}

int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    require_buffer(__func__, in, count, type);
    require_buffer(__func__, inout, count, type);
    require_op(__func__, op);
    NOTE_CALL_SITE();
    runtime.observer.reduce(in, inout, count, type, op);
    return MPI_SUCCESS;
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info G_GNUC_UNUSED, void *result)
{
    if (size < 0)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Alloc_mem with the negative size %lld",
                     (long long)size);
    require_pointer(__func__, result, "result");
    NOTE_CALL_SITE();
    void *block = runtime.observer.allocate_payload(size);
    *(void **)result = block;
    return block ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

int MPI_Free_mem(void *block)
{
    NOTE_CALL_SITE();
    runtime.observer.free_payload(block);
    return MPI_SUCCESS;
}
