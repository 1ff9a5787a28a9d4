/* What sending, receiving and waiting cost a processor. */
#include <stdlib.h>

#include "sim/engines/common/sparse.h"
#include "sim/engines/timed/effects.h"
#include "sim/engines/timed/processors.h"
#include "sim/engines/timed/uncontended.h"

static size_t bytes_in_memory(const Request *request)
{
    return (size_t)request->count * request->type->extent;
}

static void record_message(TimedRequest *send, const MessageCost *cost, Ticks sent)
{
    const Request *request = &send->request;
    send->message =
        timeline_add_message(processors.timeline, request->owner, request->peer, cost->bytes);
    TimelineMessage *message = timeline_message(processors.timeline, send->message);
    message->rendezvous = send->rendezvous;
    message->sent = sent;
    message->latency = cost->latency + (send->rendezvous ? cost->handshake : 0);
    message->transfer = cost->transfer;
}

/* The receiver learns of a rendezvous only after one control message, unless it posts later. */
static void record_match(const TimedRequest *send, const TimedRequest *receive)
{
    TimelineMessage *message = timeline_message(processors.timeline, send->message);
    message->expected = receive->time;
    if (send->rendezvous)
        message->latency += CLAMP(send->time + message_cost(&send->request)->handshake -
                                      MAX(send->time, receive->time),
                                  0, TICKS_LIMIT);
}

static Ticks on_host_of(int rank, Ticks overhead)
{
    return G_UNLIKELY(processors.machine.host_of_node)
               ? ticks_from_seconds((double)overhead * host_of(rank)->costs.slowdown /
                                    TICKS_PER_SECOND)
               : overhead;
}

static void post_send(TimedRequest *send)
{
    const Request *request = &send->request;
    int rank = request->owner;
    const MessageCost *cost = message_cost(request);
    meter_count_message(processors.meter, rank, request->peer, cost->bytes);
    if (!payload_is_unbacked(processors.payload, request->buffer) &&
        payload_send(processors.payload, rank, request->buffer, cost->bytes))
        send->real_bytes = sparse_pack(request->buffer, bytes_in_memory(request));

    gboolean synchronous = request->kind == REQUEST_SYNCHRONOUS_SEND;
    Ticks blocking_overhead = synchronous ? cost->ssend : cost->send;
    Ticks other_overhead = synchronous ? cost->issend : cost->isend;
    Ticks overhead = on_host_of(rank, request->is_blocking ? blocking_overhead : other_overhead);
    send->rendezvous = cost->rendezvous || synchronous;
    send->buffered = cost->buffered && !synchronous;
    if (G_UNLIKELY(processors.machine.effects.send_queue) && !cost->rendezvous) {
        Ticks now = processors.clocks[rank];
        processors_spend(rank, SPAN_WAIT, effects_queue_send(request, cost, now, overhead) - now,
                         cost->bytes, TIMELINE_NONE);
    }
    if (G_UNLIKELY(processors.timeline))
        record_message(send, cost, processors.clocks[rank] + overhead);
    processors_spend(rank, SPAN_SEND, overhead, cost->bytes, send->message);
    send->time = processors.clocks[rank];
    if (events.sync == SYNC_UNCONTENDED) {
        uncontended_send(send, cost);
    } else if (events.sync == SYNC_RUN_AHEAD) {
        protocol_send(send, cost);
    } else {
        events_sleep_until(send->time);
        protocol_send(send, message_cost(request));
    }
}

/* An eager message to oneself does not wait for its receive either. */
static gboolean completes_unmatched(const Request *own)
{
    return own->kind == REQUEST_SEND && request_bytes(own) <= processors.machine.eager_limit;
}

/* The buffer is the algorithm's again, and the copy is yet to come. */
static void set_aside(Request *own)
{
    if (!payload_is_unbacked(processors.payload, own->buffer))
        own->buffer = timed(own)->real_bytes = g_memdup2(own->buffer, bytes_in_memory(own));
}

static void post(Request *posted)
{
    TimedRequest *request = timed(posted);
    request->time = processors.clocks[posted->owner];
    request->arrival = NOT_YET;
    request->real_bytes = NULL;
    request->message = TIMELINE_NONE;
    if (posted->kind != REQUEST_RECEIVE && posted->peer != posted->owner) {
        post_send(request);
        return;
    }
    if (posted->kind == REQUEST_RECEIVE &&
        !payload_is_unbacked(processors.payload, posted->buffer) && posted->peer != posted->owner)
        payload_receive(processors.payload, posted->owner, posted->buffer, request_bytes(posted));
    if (G_UNLIKELY(events.sync == SYNC_LOCKSTEP))
        events_sleep_until(request->time);
    if (G_UNLIKELY(completes_unmatched(posted)))
        protocol_complete(request, request->time);
}

static void match(Request *send, Request *receive)
{
    if (send->owner == receive->owner) {
        processors_copy(receive->buffer, send->buffer, bytes_in_memory(send), FALSE);
        if (!completes_unmatched(send))
            protocol_complete(timed(send), processors.clocks[send->owner]);
        protocol_complete(timed(receive), processors.clocks[send->owner]);
        return;
    }
    if (G_UNLIKELY(processors.timeline))
        record_match(timed(send), timed(receive));
    if (events.sync == SYNC_UNCONTENDED)
        uncontended_match(timed(send), timed(receive));
    else
        protocol_match(timed(send), timed(receive));
}

static inline void retire_one(Request *request)
{
    int rank = request->owner;
    if (request->peer == rank) {
        if (!(request->state & REQUEST_MATCHED))
            set_aside(request);
        return;
    }
    gboolean receives = request->kind == REQUEST_RECEIVE;
    const TimedRequest *send = timed(receives ? request->partner : request);
    gint64 bytes = request_bytes(&send->request);
    Ticks idle = MAX(timed(request)->time - processors.clocks[rank], 0);
    processors_spend(rank, SPAN_WAIT, idle, bytes, send->message);
    if (G_UNLIKELY(processors.timeline) && send->arrival != NOT_YET)
        timeline_message(processors.timeline, send->message)->arrived = send->arrival;
    if (!receives)
        return;
    const MessageCost *cost =
        message_cost_by_size(&send->request, message_is_within_node(&send->request));
    if (events.sync == SYNC_UNCONTENDED)
        uncontended_receive(send, cost);
    Ticks overhead =
        send->request.kind == REQUEST_SYNCHRONOUS_SEND ? cost->synchronous_receive : cost->receive;
    processors_spend(rank, SPAN_RECEIVE, on_host_of(rank, overhead), bytes, send->message);
    if (G_UNLIKELY(send->real_bytes) && !payload_is_unbacked(processors.payload, request->buffer))
        sparse_unpack(request->buffer, send->real_bytes,
                      MIN(bytes_in_memory(&send->request), bytes_in_memory(request)));
}

static int by_completion(const void *a, const void *b)
{
    const TimedRequest *one = *(TimedRequest *const *)a, *other = *(TimedRequest *const *)b;
    if (one->time != other->time)
        return one->time < other->time ? -1 : 1;
    return (gint32)(one->request.sequence - other->request.sequence);
}

/* A wait handles its requests as they complete. */
static void retire(Request **requests, int count)
{
    if (events.sync == SYNC_UNCONTENDED)
        uncontended_stay_in_step(requests[0]->owner);
    if (count > 2) {
        qsort(requests, count, sizeof *requests, by_completion);
    } else if (count == 2 && by_completion(&requests[0], &requests[1]) > 0) {
        Request *earlier = requests[1];
        requests[1] = requests[0];
        requests[0] = earlier;
    }
    for (int i = 0; i < count; i++)
        retire_one(requests[i]);
}

static void forget(Request *request)
{
    if (G_UNLIKELY(timed(request)->real_bytes))
        g_free(timed(request)->real_bytes);
}

/* A rank that has run ahead may have missed an earlier message. */
static void before_choice(void)
{
    if (events.sync != SYNC_LOCKSTEP)
        runtime_stop(RUN_STOPPED, "needs lockstep");
    events_sleep_until(processors.clocks[runtime_rank()]);
}

void processors_observe_messages(Observer *observer)
{
    observer->request_size = sizeof(TimedRequest);
    observer->post = post;
    observer->match = match;
    observer->retire = retire;
    observer->forget = forget;
    observer->before_choice = before_choice;
}
