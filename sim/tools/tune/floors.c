#include "sim/tools/tune/floors.h"

#include "sim/sweep/timing.h"
#include "sim/tools/tune/trial.h"

gboolean floors_find(Pool *loggp, Pool *smpi, const GPtrArray *trials, GError **error)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < trials->len; i++)
        g_array_append_val(cases, ((TuneTrial *)trials->pdata[i])->call);
    g_autoptr(GArray) timings = timing_run(loggp, cases, TIMING_TRAFFIC, error);
    if (!timings)
        return FALSE;

    g_autofree FloorRequest *requests = g_new(FloorRequest, cases->len);
    for (guint i = 0; i < cases->len; i++)
        requests[i] = (FloorRequest){.call = g_array_index(cases, Case, i),
                                     .traffic = g_array_index(timings, TimeReply, i).traffic};
    g_autoptr(GArray) replies = pool_run(smpi, &floor_job, requests, cases->len, "routing", error);
    for (guint i = 0; replies && i < replies->len; i++) {
        TuneTrial *trial = trials->pdata[i];
        trial->floor_us = g_array_index(replies, FloorReply, i).floor_us;
        trial->eager_messages = g_array_index(replies, FloorReply, i).eager_messages;
    }
    return replies != NULL;
}
