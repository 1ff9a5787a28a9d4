/* What sets the reduction operations of a case apart. */
#pragma once

#include "sim/case/case.h"

/* Whether MPI defines the operation on the type. A sum of a type with gaps is the user's own. */
gboolean operation_takes(CaseOp op, CaseType type);

/* Whether the call's operation is one that the user made. */
gboolean operation_is_users(const Case *call);

/* Whether an operand may be taken twice. */
gboolean operation_is_idempotent(CaseOp op);

/* On more ranks, the symbolic engine holds even such an operation to each operand once. */
enum { OPERATION_MOST_RANKS_TWICE = 64 };

/* Whether every grouping of the operands gives the same bits. */
gboolean operation_is_exact(const Case *call);
