/* Leaves out of a loaded function's time what it does only in its first call, as a library does for
 * a communicator. If that call keeps anything, the case is run anew with the second call timed. */
#pragma once

#include "sim/engines/invocation/invocation.h"
#include "sim/worker/jobs.h"

/* Times the case in a process of its own. */
typedef gboolean (*CaseTimer)(gconstpointer data, TimeReply *reply, GError **error);

gboolean set_up_leave_out(CaseTimer time_case, gconstpointer data, TimeReply *reply,
                          GError **error);

/* In that process: whether the ranks make an untimed call first. */
gboolean set_up_comes_first(void);

/* Around the call of a loaded function. */
void set_up_note_entry(void);
void set_up_note_return(int rank);

/* Waits for all ranks. Then the clocks, the counters and the timeline start over. Each engine
 * defines it. */
void set_up_end(void);
