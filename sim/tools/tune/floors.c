#include "sim/tools/tune/floors.h"

#include "sim/sweep/timing.h"
#include "sim/tools/tune/trial.h"

static JsonObject *floor_request(int ranks, const Timing *timing)
{
    JsonObject *request = json_object_new();
    json_object_set_string_member(request, "job", "floor");
    json_object_set_int_member(request, "ranks", ranks);
    json_object_set_array_member(
        request, "traffic",
        timing->status == TIMING_OK
            ? json_array_ref(json_object_get_array_member(timing->reply, "traffic"))
            : json_array_new());
    return request;
}

gboolean floors_find(Pool *loggp, Pool *smpi, const GPtrArray *trials, GError **error)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < trials->len; i++)
        g_array_append_val(cases, ((TuneTrial *)trials->pdata[i])->call);
    g_autoptr(GArray) timings = timing_run(loggp, cases, TIMING_TRAFFIC, error);
    if (!timings)
        return FALSE;

    g_autoptr(GPtrArray) requests =
        g_ptr_array_new_with_free_func((GDestroyNotify)json_object_unref);
    for (guint i = 0; i < cases->len; i++)
        g_ptr_array_add(requests, floor_request(g_array_index(cases, Case, i).ranks,
                                                &g_array_index(timings, Timing, i)));
    g_autoptr(GPtrArray) replies = pool_run(smpi, requests, "routing", error);
    for (guint i = 0; replies && i < replies->len; i++) {
        TuneTrial *trial = trials->pdata[i];
        JsonObject *reply = replies->pdata[i];
        trial->floor_us = json_object_get_double_member_with_default(reply, "floor_us", 0);
        trial->eager_messages = json_object_get_int_member_with_default(reply, "eager_messages", 0);
    }
    return replies != NULL;
}
