/* SMPI takes an element of a derived type to begin where the last block of the one before it ends,
 * and not an extent further. So each type is wrapped in one whose last block is an empty one, at
 * just that place. Some of its bounds are wrong too, and are worked out here. */
#include <stdalign.h>

#include "sim/engines/smpi/pmpi/datatypes.h"

typedef struct {
    MPI_Aint lower, extent;
} Bounds;

static Bounds bounds_of(MPI_Datatype type)
{
    Bounds bounds = {0};
    PMPI_Type_get_extent(type, &bounds.lower, &bounds.extent);
    return bounds;
}

/* Replaces `type` by itself at `offset`, within these bounds. */
static int wrap_at(MPI_Aint offset, Bounds bounds, MPI_Datatype *type)
{
    MPI_Datatype inner = *type;
    int code = PMPI_Type_create_struct(
        4, (int[]){1, 1, 1, 0},
        (MPI_Aint[]){bounds.lower, bounds.lower + bounds.extent, offset, bounds.extent},
        (MPI_Datatype[]){MPI_LB, MPI_UB, inner, MPI_BYTE}, type);
    PMPI_Type_free(&inner);
    return code;
}

static int wrap(int code, MPI_Datatype *type)
{
    return code == MPI_SUCCESS ? wrap_at(0, bounds_of(*type), type) : code;
}

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *made)
{
    int code = PMPI_Type_contiguous(count, old, made);
    return code == MPI_SUCCESS && bounds_of(*made).lower == 0 &&
                   bounds_of(*made).extent == type_size(*made)
               ? code
               : wrap(code, made);
}

int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                            MPI_Datatype *made)
{
    if (count == 0 || length == 0)
        return PMPI_Type_contiguous(0, old, made);
    int code = PMPI_Type_create_hvector(count, length, stride, old, made);
    if (code != MPI_SUCCESS)
        return code;
    Bounds one = bounds_of(old);
    MPI_Aint last_block = (count - 1) * stride, last_element = (length - 1) * one.extent;
    return wrap_at(0,
                   (Bounds){one.lower + MIN(last_block, 0) + MIN(last_element, 0),
                            one.extent + ABS(last_block) + ABS(last_element)},
                   made);
}

int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype *made)
{
    return old == MPI_DATATYPE_NULL
               ? MPI_ERR_TYPE
               : MPI_Type_create_hvector(count, length, stride * bounds_of(old).extent, old, made);
}

int MPI_Type_create_subarray(int dimensions, const int *sizes, const int *lengths,
                             const int *starts, int order, MPI_Datatype old, MPI_Datatype *made)
{
    for (int i = 0; i < dimensions; i++)
        if (starts[i] < 0 || lengths[i] < 0 || lengths[i] > sizes[i] - starts[i])
            return MPI_ERR_ARG;
    int code = MPI_Type_contiguous(1, old, made);
    MPI_Aint offset = 0, stride = code == MPI_SUCCESS ? bounds_of(old).extent : 0;
    for (int step = 0; step < dimensions && code == MPI_SUCCESS; step++) {
        int i = order == MPI_ORDER_FORTRAN ? step : dimensions - 1 - step;
        MPI_Datatype inner = *made;
        code = step == 0 ? MPI_Type_contiguous(lengths[i], old, made)
                         : MPI_Type_create_hvector(lengths[i], 1, stride, inner, made);
        PMPI_Type_free(&inner);
        offset += starts[i] * stride;
        stride *= sizes[i];
    }
    return code == MPI_SUCCESS ? wrap_at(offset, (Bounds){0, stride}, made) : code;
}

#define SPLICE(...) __VA_ARGS__
#define CONSTRUCTOR(name, parameters, arguments)                                                   \
    int MPI_Type_##name(SPLICE parameters, MPI_Datatype *made)                                     \
    {                                                                                              \
        return wrap(PMPI_Type_##name(SPLICE arguments, made), made);                               \
    }

CONSTRUCTOR(indexed, (int count, const int *lengths, const int *places, MPI_Datatype old),
            (count, lengths, places, old))
CONSTRUCTOR(create_hindexed,
            (int count, const int *lengths, const MPI_Aint *places, MPI_Datatype old),
            (count, lengths, places, old))
CONSTRUCTOR(create_indexed_block, (int count, int length, const int *places, MPI_Datatype old),
            (count, length, places, old))
CONSTRUCTOR(create_hindexed_block,
            (int count, int length, const MPI_Aint *places, MPI_Datatype old),
            (count, length, places, old))
CONSTRUCTOR(create_resized, (MPI_Datatype old, MPI_Aint lower, MPI_Aint extent),
            (old, lower, extent))

static MPI_Aint alignment_of(MPI_Datatype predefined)
{
    const MPI_Datatype of_two_halves[] = {MPI_2INT,      MPI_2FLOAT,           MPI_FLOAT_INT,
                                          MPI_COMPLEX,   MPI_COMPLEX8,         MPI_C_FLOAT_COMPLEX,
                                          MPI_SHORT_INT, MPI_CXX_FLOAT_COMPLEX};
    for (guint i = 0; i < G_N_ELEMENTS(of_two_halves); i++)
        if (predefined == of_two_halves[i])
            return alignof(float);
    if (predefined == MPI_LONG_DOUBLE || predefined == MPI_LONG_DOUBLE_INT ||
        predefined == MPI_C_LONG_DOUBLE_COMPLEX)
        return alignof(long double);
    return MIN(type_size(predefined), (gint64)alignof(double));
}

/* SMPI leaves out the padding that ends a C struct of basic types. */
int MPI_Type_create_struct(int count, const int *lengths, const MPI_Aint *places,
                           const MPI_Datatype *types, MPI_Datatype *made)
{
    int code = PMPI_Type_create_struct(count, lengths, places, types, made);
    if (code != MPI_SUCCESS)
        return code;
    MPI_Aint alignment = 1;
    for (int i = 0; i < count; i++) {
        if (!type_is_predefined(types[i]) || type_size(types[i]) == 0)
            return wrap(code, made);
        alignment = MAX(alignment, lengths[i] > 0 ? alignment_of(types[i]) : 1);
    }
    Bounds bounds = bounds_of(*made);
    bounds.extent += (alignment - bounds.extent % alignment) % alignment;
    return wrap_at(0, bounds, made);
}
