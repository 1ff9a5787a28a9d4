#include "sim/case/operations.h"

gboolean operation_takes(CaseOp op, CaseType type)
{
    switch (op) {
    case CASE_OP_PROD:
    case CASE_OP_MAX:
    case CASE_OP_MIN:
        return type <= CASE_TYPE_DOUBLE;
    case CASE_OP_BAND:
        return type <= CASE_TYPE_LONG;
    case CASE_OP_MAXLOC:
        return type == CASE_TYPE_PAIR;
    default:
        return TRUE;
    }
}

gboolean operation_is_users(const Case *call)
{
    return call->op == CASE_OP_NONCOMMUTATIVE || call->op == CASE_OP_COMMUTATIVE ||
           (call->op == CASE_OP_SUM && call->type > CASE_TYPE_DOUBLE);
}

gboolean operation_is_idempotent(CaseOp op)
{
    return op == CASE_OP_MAX || op == CASE_OP_MIN || op == CASE_OP_BAND || op == CASE_OP_MAXLOC;
}

gboolean operation_is_exact(const Case *call)
{
    return operation_is_idempotent(call->op) ||
           (call->type != CASE_TYPE_FLOAT && call->type != CASE_TYPE_DOUBLE &&
            call->type != CASE_TYPE_PAIR);
}
