#include "sim/engines/runtime/arithmetic.h"

#include <complex.h>

/* Flipping `sign_bit` makes unsigned comparison order signed values. */
static guint64 combine_integers(guint64 a, guint64 b, MPI_Op op, guint64 sign_bit)
{
    gboolean less = (a ^ sign_bit) < (b ^ sign_bit);
    const guint64 in_the_order_of_mpi_h[] = {a + b,  a * b,    less ? b : a, less ? a : b, a && b,
                                             a || b, !a != !b, a & b,        a | b,        a ^ b};
    return in_the_order_of_mpi_h[op - MPI_SUM];
}

static void reduce_integer(const char *in, char *inout, MPI_Datatype type, MPI_Op op)
{
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    guint64 sign_bit = type->map->number == NUMBER_SIGNED ? (guint64)1 << (8 * type->size - 1) : 0;
    guint64 a = 0, b = 0;
    memcpy(&a, in, type->size);
    memcpy(&b, inout, type->size);
    b = combine_integers(a, b, op, sign_bit);
    memcpy(inout, &b, type->size);
}

/* Operands may lie at any address, as in a packed buffer. */
#define REDUCE_AS(Number, result)                                                                  \
    do {                                                                                           \
        Number a, b;                                                                               \
        memcpy(&a, in, sizeof a);                                                                  \
        memcpy(&b, inout, sizeof b);                                                               \
        b = (result);                                                                              \
        memcpy(inout, &b, sizeof b);                                                               \
    } while (0)
#define SUM_OR_PRODUCT (op == MPI_SUM ? a + b : a * b)
#define OF_REALS (op == MPI_MAX ? MAX(a, b) : op == MPI_MIN ? MIN(a, b) : SUM_OR_PRODUCT)

static void reduce_real(const char *in, char *inout, MPI_Datatype type, MPI_Op op)
{
    if (type->size == sizeof(float))
        REDUCE_AS(float, OF_REALS);
    else if (type->size == sizeof(double))
        REDUCE_AS(double, OF_REALS);
    else
        REDUCE_AS(long double, OF_REALS);
}

static void reduce_complex(const char *in, char *inout, MPI_Datatype type, MPI_Op op)
{
    if (type->size == sizeof(float complex))
        REDUCE_AS(float complex, SUM_OR_PRODUCT);
    else
        REDUCE_AS(double complex, SUM_OR_PRODUCT);
}

/* Of equal values, the lower index wins. */
static void reduce_pair(const char *in, char *inout, MPI_Datatype type, MPI_Op op)
{
    MPI_Datatype value = type->map->signature->basic;
    char best[sizeof(double)];
    memcpy(best, inout, value->size);
    arithmetic_reduce(in, best, 1, value, op == MPI_MAXLOC ? MPI_MAX : MPI_MIN);
    if (memcmp(in, inout, value->size) == 0)
        reduce_integer(in + value->size, inout + value->size, MPI_INT, MPI_MIN);
    else if (memcmp(best, inout, value->size) != 0)
        memcpy(inout, in, type->size);
}

gboolean arithmetic_reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    static const struct {
        void (*reduce)(const char *in, char *inout, MPI_Datatype type, MPI_Op op);
        MPI_Op first, last;
    } kinds[] = {[NUMBER_BYTE] = {reduce_integer, MPI_SUM, MPI_BXOR},
                 [NUMBER_SIGNED] = {reduce_integer, MPI_SUM, MPI_BXOR},
                 [NUMBER_UNSIGNED] = {reduce_integer, MPI_SUM, MPI_BXOR},
                 [NUMBER_REAL] = {reduce_real, MPI_SUM, MPI_MIN},
                 [NUMBER_COMPLEX] = {reduce_complex, MPI_SUM, MPI_PROD},
                 [NUMBER_PAIR] = {reduce_pair, MPI_MAXLOC, MPI_MINLOC}};
    if (op->function) {
        op->function((void *)in, inout, &count, &type);
        return TRUE;
    }
    NumberKind kind = type->map->number;
    if (kind == NUMBER_DERIVED || (guintptr)op < (guintptr)kinds[kind].first ||
        (guintptr)op > (guintptr)kinds[kind].last)
        return FALSE;
    for (gint64 i = 0; i < count; i++)
        kinds[kind].reduce(buffer_at(in, i * type->extent), buffer_at(inout, i * type->extent),
                           type, op);
    return TRUE;
}
