#include "sim/engines/timed/arithmetic.h"

static gboolean is_one_of(MPI_Datatype type, const MPI_Datatype *types)
{
    while (*types && *types != type)
        types++;
    return *types != MPI_DATATYPE_NULL;
}

static gboolean is_signed(MPI_Datatype type)
{
    return is_one_of(type, (MPI_Datatype[]){MPI_CHAR, MPI_SIGNED_CHAR, MPI_SHORT, MPI_INT, MPI_LONG,
                                            MPI_LONG_LONG, MPI_INT8_T, MPI_INT16_T, MPI_INT32_T,
                                            MPI_INT64_T, MPI_AINT, MPI_COUNT, MPI_OFFSET, NULL});
}

static gboolean is_unsigned(MPI_Datatype type)
{
    return is_one_of(type,
                     (MPI_Datatype[]){MPI_UNSIGNED_CHAR, MPI_BYTE, MPI_UNSIGNED_SHORT, MPI_UNSIGNED,
                                      MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_C_BOOL,
                                      MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T, NULL});
}

/* Flipping `sign_bit` makes unsigned comparison order signed values. */
static guint64 combine_integers(guint64 a, guint64 b, MPI_Op op, guint64 sign_bit)
{
    gboolean less = (a ^ sign_bit) < (b ^ sign_bit);
    const guint64 in_the_order_of_mpi_h[] = {a + b,  a * b,    less ? b : a, less ? a : b, a && b,
                                             a || b, !a != !b, a & b,        a | b,        a ^ b};
    return in_the_order_of_mpi_h[op - MPI_SUM];
}

static double combine_reals(double a, double b, MPI_Op op)
{
    const double in_the_order_of_mpi_h[] = {a + b, a * b, MAX(a, b), MIN(a, b)};
    return in_the_order_of_mpi_h[op - MPI_SUM];
}

static void reduce_integers(const char *in, char *inout, int count, MPI_Datatype type, MPI_Op op)
{
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    guint64 sign_bit = is_signed(type) ? (guint64)1 << (8 * type->size - 1) : 0;
    for (int i = 0; i < count; i++, in += type->size, inout += type->size) {
        guint64 a = 0, b = 0;
        memcpy(&a, in, type->size);
        memcpy(&b, inout, type->size);
        b = combine_integers(a, b, op, sign_bit);
        memcpy(inout, &b, type->size);
    }
}

gboolean arithmetic_reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    if ((is_signed(type) || is_unsigned(type)) && op <= MPI_BXOR) {
        reduce_integers(in, inout, count, type, op);
    } else if (type == MPI_DOUBLE && op <= MPI_MIN) {
        for (int i = 0; i < count; i++)
            ((double *)inout)[i] = combine_reals(((double *)in)[i], ((double *)inout)[i], op);
    } else if (type == MPI_FLOAT && op <= MPI_MIN) {
        for (int i = 0; i < count; i++)
            ((float *)inout)[i] = (float)combine_reals(((float *)in)[i], ((float *)inout)[i], op);
    } else {
        return FALSE;
    }
    return TRUE;
}
