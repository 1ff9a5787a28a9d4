#include "sim/tools/check/variations.h"

#include "sim/case/operations.h"
#include "sim/findings/mix.h"

/* Beyond the dimensions of plan.c. */
enum { DIMENSION_OF_WIDTH = 99, DIMENSION_OF_OP, DIMENSION_OF_CIRCUMSTANCES };

guint variations_value_at(guint64 point, guint dimension, guint size, guint index)
{
    static const guint64 primes[] = {4194319, 4194329, 4194353, 4194371, 4194389, 4194397};
    guint64 seed = mix_pair(point + dimension, index / size);
    return (seed % size + index % size * primes[(seed >> 32) % G_N_ELEMENTS(primes)]) % size;
}

static int member_at(unsigned set, guint64 point, guint dimension, guint index)
{
    for (guint skip = variations_value_at(point, dimension, __builtin_popcount(set), index); skip;
         skip--)
        set &= set - 1;
    return __builtin_ctz(set);
}

static void vary_operation(const Plan *plan, guint64 point, guint index, Case *trial)
{
    gboolean may_pair = plan->type == PLAN_ANY && trial->type == CASE_TYPE_DOUBLE;
    unsigned ops = 0;
    for (CaseOp op = 0; op < CASE_N_OPS; op++)
        if ((operation_takes(op, trial->type) || (op == CASE_OP_MAXLOC && may_pair)) &&
            op != CASE_OP_NONCOMMUTATIVE &&
            (!operation_is_idempotent(op) || trial->ranks <= OPERATION_MOST_RANKS_TWICE))
            ops |= 1U << op;
    trial->op = member_at(ops, point, DIMENSION_OF_OP, index);
    if (trial->op == CASE_OP_MAXLOC)
        trial->type = CASE_TYPE_PAIR;
}

/* A function that reduces by itself has a branch for each type. */
static void vary_width(guint64 point, guint index, Case *trial)
{
    if (variations_value_at(point, DIMENSION_OF_WIDTH, 3, index) > 0)
        return;
    if (trial->type == CASE_TYPE_DOUBLE)
        trial->type = CASE_TYPE_FLOAT;
    else if (trial->type == CASE_TYPE_INT)
        trial->type = CASE_TYPE_LONG;
}

void variations_apply(const Plan *plan, gboolean varies, guint64 point, guint index, Case *trial)
{
    if (trial->loaded && !plan->plain && plan->type == PLAN_ANY && trial->message_budget == 0 &&
        coll_collectives[trial->collective].reduces)
        vary_width(point, index, trial);
    if (varies && !plan->plain && plan->op == PLAN_ANY && trial->op == CASE_OP_SUM &&
        coll_collectives[trial->collective].reduces)
        vary_operation(plan, point, index, trial);
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++) {
        unsigned set = plan->circumstances[which] & circumstance_values(which, trial);
        trial->circumstances[which] =
            set == 0 || (!varies && set & 1)
                ? 0
                : member_at(set, point, DIMENSION_OF_CIRCUMSTANCES + which, index);
    }
}
