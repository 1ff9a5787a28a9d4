#include "sim/engines/invocation/time_job.h"

#include "models/support/units.h"
#include "sim/engines/invocation/set_up.h"
#include "sim/support/caveats.h"
#include "sim/timeline/chrome_trace.h"
#include "sim/timeline/critical_path.h"

static inline void call_once(int rank, const Payload *payload, const TimedCall *timed)
{
    void *buffers[N_BUFFERS];
    for (int role = 0; role < N_BUFFERS; role++)
        buffers[role] = payload_buffer(payload, role);
    MPI_Datatype type = invocation_basic_type(timed->invocation->call.type);
    timed->codes[rank] = timed->benchmark
                             ? benchmark_run(timed->benchmark, rank, buffers, type)
                             : invocation_run(timed->invocation, rank, buffers, type, MPI_SUM);
}

/* Out of line, to keep the built-ins' stacks small. */
G_GNUC_NO_INLINE static void call_loaded(int rank, const Payload *payload, const TimedCall *timed)
{
    set_up_note_entry();
    if (set_up_comes_first()) {
        call_once(rank, payload, timed);
        set_up_end();
    }
    call_once(rank, payload, timed);
    set_up_note_return(rank);
}

void timed_call_run_rank(int rank, const Payload *payload, void *call)
{
    const TimedCall *timed = call;
    if (timed->invocation->call.loaded)
        call_loaded(rank, payload, timed);
    else
        call_once(rank, payload, timed);
}

/* With a list of counts, all blocks of the other ranks may be empty. */
static const char *caveat_of(const TimedCall *timed)
{
    const Case *call = &timed->invocation->call;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    gboolean must_send =
        call->ranks > 1 && !info->has_counts && (call->count > 0 || !info->has_data);
    if (!call->loaded || !must_send || timed->meter->messages > 0 || timed->sent_unmetered)
        return timed->caveat;
    return caveats_join(timed->caveat, "the function sent no message, so this is not the time of "
                                       "the collective; `collsim check` shows what is missing");
}

/* An error code comes before the deadlock that it caused. */
static void judge(const TimedCall *call, TimeReply *reply)
{
    int ranks = call->invocation->call.ranks, refusals = 0, first = 0;
    for (int rank = 0; rank < ranks && !call->aborted; rank++)
        if (call->codes[rank] != MPI_SUCCESS && refusals++ == 0)
            first = rank;
    int code = call->codes[first];
    gboolean declined = refusals == ranks && call->meter->messages == 0;
    g_autofree char *why = declined   ? g_strdup_printf("the function declined with error %d", code)
                           : refusals ? g_strdup_printf("rank %d returned error %d", first, code)
                                      : g_strdup(call->failure);
    reply->status = declined ? TIMING_NOT_APPLICABLE : why ? TIMING_FAILED : TIMING_OK;
    reply->note = g_intern_string(why ? why : caveat_of(call));
}

static void report(TimedCall *call, TimingExtras extras, TimeReply *reply)
{
    reply->time_us = call->time_us;
    reply->mean_time_us = call->mean_time_us;
    reply->busiest_link_us = call->benchmark ? 0 : call->busiest_link_us;
    if (call->benchmark) {
        reply->time_us = units_microseconds(benchmark_reported(call->benchmark));
        reply->mean_time_us = units_microseconds(benchmark_mean(call->benchmark));
    }
    reply->counters = meter_counters(call->meter);
    reply->traffic = meter_traffic(call->meter);
    reply->links = g_steal_pointer(&call->links);
    g_autoptr(GArray) path = call->timeline ? critical_path_find(call->timeline) : NULL;
    if (extras & TIMING_EXPLAIN)
        reply->explanation = critical_path_explain(call->timeline, path);
    if (extras & TIMING_TRACE)
        reply->trace = chrome_trace_events(call->timeline, path);
}

gboolean time_job_run(const Setup *setup, const TimeRequest *request, Simulator simulate,
                      gpointer data, TimeReply *reply, GError **error)
{
    g_autoptr(Invocation) invocation = invocation_new(setup, &request->call, error);
    g_autoptr(Benchmark) benchmark = NULL;
    if (!invocation || (request->call.loop.method != METHOD_NONE &&
                        !(benchmark = benchmark_new(setup, invocation, error))))
        return FALSE;
    g_autofree int *codes = g_new0(int, request->call.ranks);
    TimedCall call = {invocation, (request->extras & TIMING_TRAFFIC) != 0,
                      (request->extras & (TIMING_EXPLAIN | TIMING_TRACE)) != 0, .codes = codes,
                      .benchmark = benchmark};
    gboolean ran = simulate(&call, data, error);
    if (ran && call.late) {
        reply->status = TIMING_LATE;
        reply->counters = meter_counters(call.meter);
    } else if (ran) {
        judge(&call, reply);
    }
    if (ran && reply->status == TIMING_OK)
        report(&call, request->extras, reply);
    g_clear_pointer(&call.meter, meter_free);
    g_clear_pointer(&call.timeline, timeline_free);
    g_clear_pointer(&call.links, g_array_unref);
    g_free(call.failure);
    return ran;
}
