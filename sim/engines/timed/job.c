#include "sim/engines/timed/job.h"

#include <math.h>

#include "sim/engines/invocation/set_up.h"
#include "sim/engines/timed/perturbation.h"
#include "sim/worker/serve.h"

typedef struct {
    TimeReply reply;
    SyncMode sync;
    gboolean stopped; /* the reply is void, and `sync` is the mode to try next */
    TimedRun run;
    const TimedEngine *engine;
} Attempt;

static const Codec attempt_codec =
    CODEC(Attempt, FIELD_AS(FIELD_STRUCT, Attempt, reply, &time_job.reply), FIELD(Attempt, sync),
          FIELD(Attempt, stopped));

static gboolean simulate(TimedCall *call, gpointer data, GError **error)
{
    Attempt *attempt = data;
    TimedRun run = attempt->run;
    run.node_map = call->invocation->node_map;
    run.data = call;
    run.buffer_bytes = invocation_largest_buffer(call->invocation);
    run.traffic = call->wants_traffic;
    run.timeline = call->wants_timeline;
    g_autoptr(TimedResult) result =
        run.loaded ? timed_attempt(&run, attempt->sync, error) : timed_simulate(&run, error);
    if (!result)
        return FALSE;
    RunEnd end = result->outcome.end;
    attempt->stopped = end == RUN_STOPPED;
    attempt->sync = result->sync + 1;
    call->meter = g_steal_pointer(&result->meter);
    call->timeline = g_steal_pointer(&result->timeline);
    call->time_us = (double)result->time / TICKS_PER_MICROSECOND;
    call->mean_time_us = round(result->mean_time) / TICKS_PER_MICROSECOND;
    call->caveat = result->caveat;
    call->failure = end == RUN_FINISHED ? NULL : g_strdup(result->outcome.message);
    call->late = ticks_deadline.passed;
    call->aborted = end != RUN_FINISHED && end != RUN_DEADLOCK && end != RUN_LEFTOVER;
    if (end == RUN_FINISHED && attempt->engine->add_results)
        attempt->engine->add_results(call);
    return TRUE;
}

static gboolean make_attempt(const Setup *setup, gconstpointer request, gpointer attempt,
                             GError **error)
{
    double deadline = ((const TimeRequest *)request)->deadline_us * TICKS_PER_MICROSECOND;
    ticks_deadline.time =
        deadline > 0 && deadline < (double)TICKS_LIMIT ? (Ticks)deadline : TICKS_LIMIT;
    ticks_deadline.passed = FALSE;
    return time_job_run(setup, request, simulate, attempt, attempt, error);
}

typedef struct {
    const TimedEngine *engine;
    const Setup *setup;
    const TimeRequest *request;
} Order;

/* A user's function may change its globals or damage the heap, and no later case or attempt should
 * see that. So each of its attempts has a process of its own. */
static gboolean time_case(gconstpointer data, TimeReply *reply, GError **error)
{
    const Order *order = data;
    const TimedEngine *engine = order->engine;
    const Setup *setup = order->setup;
    const TimeRequest *request = order->request;
    TimedRun run = {perturbed_network(engine->network, &request->perturbation),
                    engine->model,
                    request->call.ranks,
                    .run_rank = timed_call_run_rank,
                    .loaded = request->call.loaded,
                    .sample = request->sample};
    Attempt attempt = {.sync = SYNC_UNCONTENDED};
    gboolean ran;
    do {
        attempt = (Attempt){
            .reply.head.codec = &attempt_codec, .sync = attempt.sync, .run = run, .engine = engine};
        ran = run.loaded ? worker_isolate(make_attempt, setup, request, &attempt, error)
                         : make_attempt(setup, request, &attempt, error);
    } while (ran && attempt.stopped);
    *reply = attempt.reply;
    reply->head.codec = &time_job.reply;
    return ran;
}

gboolean timed_job_run(const TimedEngine *engine, const Setup *setup, const TimeRequest *request,
                       TimeReply *reply, GError **error)
{
    const Order order = {engine, setup, request};
    return request->call.loaded ? set_up_leave_out(time_case, &order, reply, error)
                                : time_case(&order, reply, error);
}
