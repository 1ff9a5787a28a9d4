/* SMPI takes an element of a derived type to begin where the last block of the one before it ends,
 * and not an extent further. So each type with gaps is wrapped in one whose last block is an empty
 * one, at just that place. */
#include "sim/engines/smpi/pmpi/datatypes.h"

static int wrap(int code, MPI_Aint alignment, MPI_Datatype *type)
{
    MPI_Aint lower = 0, extent = 0;
    if (code != MPI_SUCCESS || PMPI_Type_get_extent(*type, &lower, &extent) != MPI_SUCCESS)
        return code;
    extent += extent > 0 ? (alignment - extent % alignment) % alignment : 0;
    if (lower == 0 && extent == type_size(*type))
        return MPI_SUCCESS;
    MPI_Datatype inner = *type;
    code = PMPI_Type_create_struct(4, (int[]){1, 1, 1, 0},
                                   (MPI_Aint[]){lower, lower + extent, 0, extent},
                                   (MPI_Datatype[]){MPI_LB, MPI_UB, inner, MPI_BYTE}, type);
    PMPI_Type_free(&inner);
    return code;
}

#define SPLICE(...) __VA_ARGS__
#define CONSTRUCTOR(name, parameters, arguments)                                                   \
    int MPI_Type_##name(SPLICE parameters, MPI_Datatype *made)                                     \
    {                                                                                              \
        return wrap(PMPI_Type_##name(SPLICE arguments, made), 1, made);                            \
    }

CONSTRUCTOR(contiguous, (int count, MPI_Datatype old), (count, old))
CONSTRUCTOR(vector, (int count, int length, int stride, MPI_Datatype old),
            (count, length, stride, old))
CONSTRUCTOR(create_hvector, (int count, int length, MPI_Aint stride, MPI_Datatype old),
            (count, length, stride, old))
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

/* SMPI also leaves out the padding that ends a C struct of basic types. */
int MPI_Type_create_struct(int count, const int *lengths, const MPI_Aint *places,
                           const MPI_Datatype *types, MPI_Datatype *made)
{
    int code = PMPI_Type_create_struct(count, lengths, places, types, made);
    gint64 alignment = 1;
    for (int i = 0; code == MPI_SUCCESS && i < count; i++) {
        gint64 size = type_size(types[i]);
        if (size == 0 || !type_is_predefined(types[i]))
            return wrap(code, 1, made);
        alignment = MAX(alignment, MIN(size & -size, (gint64)sizeof(double)));
    }
    return wrap(code, alignment, made);
}
