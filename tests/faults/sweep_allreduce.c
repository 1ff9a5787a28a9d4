/* An allreduce in which every rank gathers all inputs. It takes the predefined types and the
 * commutative operations. All faults are synthetic. */
#include "common.h"

enum { NONE, ALWAYS_SUM, STARTS_FROM_ZERO, PAIRS_BY_SIZE, OWN_ORDER, OWN_TWICE };

static int is_exact(const Call *c)
{
    return c->type != MPI_DOUBLE && c->type != MPI_FLOAT && c->type != MPI_DOUBLE_INT;
}

static int is_idempotent(MPI_Op op)
{
    return op == MPI_MAX || op == MPI_MIN || op == MPI_BAND || op == MPI_MAXLOC;
}

/* The freedom that the operation gives is used: any order where that is exact, and an operand
 * twice where that changes nothing. */
static void combine(const Call *c, const char *all, void *out, int count)
{
    int first = c->fault == OWN_ORDER || is_exact(c) || is_idempotent(c->op) ? c->rank : 0;
    if (c->fault == STARTS_FROM_ZERO)
        memset(out, 0, count * c->extent);
    else
        copy(c, at(c, all, (long)first * count), out, count);
    for (int i = c->fault != STARTS_FROM_ZERO; i < c->ranks; i++)
        MPI_Reduce_local(at(c, all, (long)((first + i) % c->ranks) * count), out, count, c->type,
                         c->fault == ALWAYS_SUM ? MPI_SUM : c->op);
    if (is_idempotent(c->op) || (c->fault == OWN_TWICE && c->op == MPI_PROD))
        MPI_Reduce_local(at(c, all, (long)c->rank * count), out, count, c->type, c->op);
}

static int allreduce(int fault, const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                     MPI_Comm comm)
{
    Call c = call_of(fault, type, op, comm);
    int commutes, integers, addresses, types, combiner;
    MPI_Op_commutative(op, &commutes);
    MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    if (!commutes || combiner != MPI_COMBINER_NAMED)
        return MPI_ERR_ARG;
    char *all = malloc((size_t)c.ranks * count * (fault == PAIRS_BY_SIZE ? c.size : c.extent) + 1);
    for (int step = 0; step < c.ranks; step++) {
        int source = (c.rank - step + c.ranks) % c.ranks;
        swap(&c, in == MPI_IN_PLACE ? out : in, count, (c.rank + step) % c.ranks,
             at(&c, all, (long)source * count), count, source);
    }
    combine(&c, all, out, count);
    free(all);
    return MPI_SUCCESS;
}

#define VARIANT(name, fault)                                                                       \
    int name(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)    \
    {                                                                                              \
        return allreduce(fault, in, out, count, type, op, comm);                                   \
    }

VARIANT(repaired, NONE)
VARIANT(always_sum, ALWAYS_SUM)
VARIANT(starts_from_zero, STARTS_FROM_ZERO)
VARIANT(pairs_by_size, PAIRS_BY_SIZE)
VARIANT(own_order, OWN_ORDER)
VARIANT(own_twice, OWN_TWICE)
