/* MPI's predefined datatypes, and the calls that ask about one, commit it or free it. */
#include "sim/engines/runtime/require.h"
#include "sim/engines/runtime/type_builder.h"

#define PREDEFINED(label, bytes, whole, kind, aligned, ...)                                        \
    {                                                                                              \
        .name = (label), .size = (bytes), .extent = (whole), .true_extent = (bytes),               \
        .is_plain = (bytes) == (whole), .is_committed = TRUE, .map = &(const TypeMap)              \
        {                                                                                          \
            .strips =                                                                              \
                &(const Strip){0, 1, (bytes), .stride = (whole), .owns_gaps = (bytes) < (whole)},  \
            .n_strips = 1, .signature = (const SignatureRun[]){__VA_ARGS__},                       \
            .n_runs = NUMBER_##kind == NUMBER_PAIR ? 2 : 1, .period = (bytes),                     \
            .number = NUMBER_##kind, .alignment = (aligned), .is_dense = (bytes) == (whole),       \
            .is_solid = TRUE                                                                       \
        }                                                                                          \
    }
#define BASIC(handle, type, kind)                                                                  \
    PREDEFINED(#handle, sizeof(type), sizeof(type), kind, _Alignof(type), {handle, sizeof(type)})
#define WITH_INDEX(handle, basic, type)                                                            \
    PREDEFINED(#handle, sizeof(type) + sizeof(int), 2 * sizeof(type), PAIR, _Alignof(type),        \
               {basic, sizeof(type)}, {MPI_INT, sizeof(int)})

/* In the order of mpi.h. */
const struct CollsimType collsim_mpi_types[] = {
    BASIC(MPI_CHAR, char, SIGNED),
    BASIC(MPI_SIGNED_CHAR, signed char, SIGNED),
    BASIC(MPI_UNSIGNED_CHAR, unsigned char, UNSIGNED),
    BASIC(MPI_BYTE, char, BYTE),
    BASIC(MPI_PACKED, char, BYTE),
    BASIC(MPI_SHORT, short, SIGNED),
    BASIC(MPI_UNSIGNED_SHORT, unsigned short, UNSIGNED),
    BASIC(MPI_INT, int, SIGNED),
    BASIC(MPI_UNSIGNED, unsigned, UNSIGNED),
    BASIC(MPI_LONG, long, SIGNED),
    BASIC(MPI_UNSIGNED_LONG, unsigned long, UNSIGNED),
    BASIC(MPI_LONG_LONG, long long, SIGNED),
    BASIC(MPI_UNSIGNED_LONG_LONG, unsigned long long, UNSIGNED),
    BASIC(MPI_FLOAT, float, REAL),
    BASIC(MPI_DOUBLE, double, REAL),
    BASIC(MPI_LONG_DOUBLE, long double, REAL),
    BASIC(MPI_C_BOOL, _Bool, UNSIGNED),
    BASIC(MPI_INT8_T, int8_t, SIGNED),
    BASIC(MPI_INT16_T, int16_t, SIGNED),
    BASIC(MPI_INT32_T, int32_t, SIGNED),
    BASIC(MPI_INT64_T, int64_t, SIGNED),
    BASIC(MPI_UINT8_T, uint8_t, UNSIGNED),
    BASIC(MPI_UINT16_T, uint16_t, UNSIGNED),
    BASIC(MPI_UINT32_T, uint32_t, UNSIGNED),
    BASIC(MPI_UINT64_T, uint64_t, UNSIGNED),
    BASIC(MPI_AINT, MPI_Aint, SIGNED),
    BASIC(MPI_COUNT, MPI_Count, SIGNED),
    BASIC(MPI_OFFSET, MPI_Offset, SIGNED),
    BASIC(MPI_C_FLOAT_COMPLEX, float _Complex, COMPLEX),
    BASIC(MPI_C_DOUBLE_COMPLEX, double _Complex, COMPLEX),
    WITH_INDEX(MPI_2INT, MPI_INT, int),
    WITH_INDEX(MPI_FLOAT_INT, MPI_FLOAT, float),
    WITH_INDEX(MPI_DOUBLE_INT, MPI_DOUBLE, double),
    WITH_INDEX(MPI_LONG_INT, MPI_LONG, long),
};

int MPI_Type_commit(MPI_Datatype *type)
{
    require_pointer(__func__, type, "datatype");
    require_type(__func__, *type);
    if (!(*type)->is_committed) {
        ((Datatype *)*type)->is_committed = TRUE;
        runtime_account(*type, "datatype committed", THIS_MPI_CALL.site);
    }
    return MPI_SUCCESS;
}

/* Pending requests and other types go on using it, so only the handle is marked. */
int MPI_Type_free(MPI_Datatype *type)
{
    require_pointer(__func__, type, "datatype");
    require_type(__func__, *type);
    if ((*type)->map->number != NUMBER_DERIVED)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Type_free on the predefined %s", (*type)->name);
    Datatype *freed = (Datatype *)g_steal_pointer(type);
    runtime_account(freed, NULL, NULL);
    freed->is_freed = TRUE;
    freed->is_committed = FALSE;
    return MPI_SUCCESS;
}

/* MPI_UNDEFINED unless it fits a result of `width` bytes. */
static MPI_Count fitted(gint64 number, size_t width)
{
    return number < 0 || (width == sizeof(int) && number > G_MAXINT) ? MPI_UNDEFINED : number;
}

static gint64 bytes_of_status(const char *call, const MPI_Status *status, MPI_Datatype type)
{
    require_pointer(call, status, "status");
    require_type(call, type);
    return status->collsim_bytes;
}

static gint64 whole_elements(gint64 bytes, MPI_Datatype type)
{
    return type->size == 0 ? 0 : bytes % type->size == 0 ? bytes / type->size : -1;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BOUNDS_QUERY(name, Bytes, first, length)                                                   \
    int name(MPI_Datatype type, Bytes *lower_bound, Bytes *extent)                                 \
    {                                                                                              \
        require_type(__func__, type);                                                              \
        RESULT(THIS_MPI_CALL, lower_bound) = type->first;                                          \
        RESULT(THIS_MPI_CALL, extent) = type->length;                                              \
        return MPI_SUCCESS;                                                                        \
    }

#define QUERIES(form, Count, Bytes)                                                                \
    BOUNDS_QUERY(MPI_Type_get_extent##form, Bytes, lower_bound, extent)                            \
    BOUNDS_QUERY(MPI_Type_get_true_extent##form, Bytes, offset, true_extent)                       \
    int MPI_Type_size##form(MPI_Datatype type, Count *size)                                        \
    {                                                                                              \
        require_type(__func__, type);                                                              \
        RESULT(THIS_MPI_CALL, size) = (Count)fitted(type->size, sizeof *size);                     \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    int MPI_Get_elements##form(const MPI_Status *status, MPI_Datatype type, Count *count)          \
    {                                                                                              \
        gint64 elements = datatype_basic_elements(type, bytes_of_status(__func__, status, type));  \
        RESULT(THIS_MPI_CALL, count) = (Count)fitted(elements, sizeof *count);                     \
        return MPI_SUCCESS;                                                                        \
    }

#define GET_COUNT(form, Count)                                                                     \
    int MPI_Get_count##form(const MPI_Status *status, MPI_Datatype type, Count *count)             \
    {                                                                                              \
        gint64 elements = whole_elements(bytes_of_status(__func__, status, type), type);           \
        RESULT(THIS_MPI_CALL, count) = (Count)fitted(elements, sizeof *count);                     \
        return MPI_SUCCESS;                                                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

QUERIES(, int, MPI_Aint)
QUERIES(_x, MPI_Count, MPI_Count)
QUERIES(_c, MPI_Count, MPI_Count)
GET_COUNT(, int)
GET_COUNT(_c, MPI_Count)

static const TypeContents *contents_of(const char *call, MPI_Datatype type)
{
    require_type(call, type);
    if (type->map->contents.is_large)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s on a datatype from a large-count call", call);
    return &type->map->contents;
}

int MPI_Type_get_envelope(MPI_Datatype type, int *integers, int *addresses, int *types,
                          int *combiner)
{
    const TypeContents *contents = contents_of(__func__, type);
    RESULT(THIS_MPI_CALL, integers) = contents->n_integers;
    RESULT(THIS_MPI_CALL, addresses) = contents->n_addresses;
    RESULT(THIS_MPI_CALL, types) = contents->n_types;
    RESULT(THIS_MPI_CALL, combiner) = contents->combiner;
    return MPI_SUCCESS;
}

int MPI_Type_get_contents(MPI_Datatype type, int most_integers, int most_addresses, int most_types,
                          int integers[], MPI_Aint addresses[], MPI_Datatype types[])
{
    const TypeContents *contents = contents_of(__func__, type);
    if (contents->combiner == MPI_COMBINER_NAMED)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s on the predefined %s", __func__, type->name);
    if (most_integers < contents->n_integers || most_addresses < contents->n_addresses ||
        most_types < contents->n_types)
        runtime_stop(RUN_BAD_ARGUMENT, "called %s with arrays that are too short", __func__);
    for (int i = 0; i < contents->n_integers; i++)
        RESULT(THIS_MPI_CALL, &integers[i]) = contents->integers[i];
    for (int i = 0; i < contents->n_addresses; i++)
        RESULT(THIS_MPI_CALL, &addresses[i]) = contents->addresses[i];
    for (int i = 0; i < contents->n_types; i++)
        RESULT(THIS_MPI_CALL, &types[i]) = datatype_retained(contents->types[i]);
    return MPI_SUCCESS;
}

int MPI_Type_extent(MPI_Datatype type, MPI_Aint *extent)
{
    require_type(__func__, type);
    RESULT(THIS_MPI_CALL, extent) = type->extent;
    return MPI_SUCCESS;
}

int MPI_Type_get_name(MPI_Datatype type, char *name, int *length)
{
    require_type(__func__, type);
    return give_text(THIS_MPI_CALL, type->map->number == NUMBER_DERIVED ? "" : type->name, name,
                     length);
}

int MPI_Get_address(const void *location, MPI_Aint *address)
{
    RESULT(THIS_MPI_CALL, address) = (MPI_Aint)location;
    return MPI_SUCCESS;
}

MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint distance)
{
    return base + distance;
}

MPI_Aint MPI_Aint_diff(MPI_Aint one, MPI_Aint other)
{
    return one - other;
}
