#include "sim/engines/symbolic/budget.h"

enum { MOST_REAL_BYTES = 1 << 26 };

void budget_begin(void)
{
    gint64 messages = checker.call->message_budget;
    checker.budget = messages > 0 ? messages * COST_OF_MESSAGE : G_MAXINT64;
}

void budget_give_up(void)
{
    checker.findings->over_budget = TRUE;
    runtime_stop(RUN_STOPPED, "was stopped");
}

gboolean budget_is_beyond_real_data(void)
{
    return checker.call->message_budget > 0 && case_bytes(checker.call) > MOST_REAL_BYTES;
}

gboolean budget_met_int_limit(void)
{
    MPI_Datatype type = checker.outcome->miscounted;
    const Layout *layout = &checker.invocation->layout;
    gboolean holds_all = layout->info->send_per_rank || layout->info->recv_per_rank;
    gint64 elements = holds_all ? layout->all_blocks : checker.call->count;
    if (checker.call->message_budget == 0 || !checker.call->loaded || !type)
        return FALSE;
    if (type == MPI_PACKED)
        return elements * checker.type->size > G_MAXINT;
    return type != MPI_BYTE && elements > G_MAXINT;
}
