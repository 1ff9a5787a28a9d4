/* A large count that the sweep chose is followed only as long as that stays cheap. */
#pragma once

#include "sim/engines/symbolic/checker.h"

/* A copy, a fill or a reduction costs as much as a message. */
typedef enum { COST_OF_ACCESS = 1, COST_OF_PIECE = 2, COST_OF_MESSAGE = 16 } Cost;

/* Ends the run, and leaves its trial unjudged unless it has failed. */
G_NORETURN void budget_give_up(void);

static inline void budget_spend(Cost cost)
{
    if (G_UNLIKELY((checker.budget -= cost) < 0))
        budget_give_up();
}

void budget_begin(void);

/* Whether the sweep chose a count that real data could not take over either. */
gboolean budget_is_beyond_real_data(void);

/* Whether the run has come to where MPI's own counts end, which is no fault of a count that the
 * sweep chose: with more than INT_MAX elements, or as many packed bytes, in all blocks together. */
gboolean budget_met_int_limit(void);
