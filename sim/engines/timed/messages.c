/* What sending, receiving and waiting cost a processor. Rare work is kept out of line, since the
 * hooks' frames are a part of each suspended rank's stack. */
#include <stdlib.h>

#include "sim/engines/timed/bookkeeping.h"
#include "sim/engines/timed/effects.h"
#include "sim/engines/timed/processors.h"
#include "sim/engines/timed/uncontended.h"

G_GNUC_NO_INLINE static void record_message(TimedRequest *send, const MessageCost *cost, Ticks sent)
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
G_GNUC_NO_INLINE static void record_match(const TimedRequest *send, const TimedRequest *receive)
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

static void *hold_real_bytes(TimedRequest *send, void *bytes)
{
    send->request.holds_memory = TRUE;
    return send->real_bytes = bytes;
}

G_GNUC_NO_INLINE static void post_send(TimedRequest *send)
{
    const Request *request = &send->request;
    int rank = request->owner;
    const MessageCost *cost = message_cost(request);
    meter_count_message(processors.meter, rank, request->peer, cost->bytes);
    if (!is_pure_payload(request))
        hold_real_bytes(send, bookkeeping_pack(request));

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

/* The buffer of a send to oneself is the algorithm's again, and the copy is yet to come. */
G_GNUC_NO_INLINE static void set_aside(Request *own)
{
    if (own->kind == REQUEST_RECEIVE || own->peer != own->owner || own->state & REQUEST_MATCHED ||
        is_pure_payload(own))
        return;
    if (own->type->is_plain)
        own->buffer = hold_real_bytes(timed(own), g_memdup2(own->buffer, request_bytes(own)));
    else
        hold_real_bytes(timed(own), bookkeeping_pack(own));
}

G_GNUC_NO_INLINE static void copy_to_self(Request *send, const Request *receive)
{
    gint64 bytes = request_bytes(send);
    if (send->type->is_plain && receive->type->is_plain) {
        processors_copy(receive->buffer, send->buffer, bytes, FALSE);
        return;
    }
    if (!is_pure_payload(receive)) {
        gboolean is_packed = !send->type->is_plain && timed(send)->real_bytes;
        g_autofree void *packed = is_packed ? NULL : bookkeeping_pack(send);
        bookkeeping_expect(receive);
        bookkeeping_unpack(receive, is_packed ? timed(send)->real_bytes : packed, bytes);
    }
    processors_charge_copy(bytes);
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
    if (posted->kind == REQUEST_RECEIVE && !is_pure_payload(posted) &&
        posted->peer != posted->owner)
        bookkeeping_expect(posted);
    if (G_UNLIKELY(events.sync == SYNC_LOCKSTEP))
        events_sleep_until(request->time);
    if (G_UNLIKELY(completes_unmatched(posted)))
        protocol_complete(request, request->time);
}

static void match(Request *send, Request *receive)
{
    if (send->owner == receive->owner) {
        copy_to_self(send, receive);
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
    if (G_UNLIKELY(send->real_bytes) && !is_pure_payload(request))
        bookkeeping_unpack(request, send->real_bytes, bytes);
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

static void detach(Request *request, gboolean is_free G_GNUC_UNUSED)
{
    set_aside(request);
}

static void forget(Request *request)
{
    g_free(timed(request)->real_bytes);
}

static void wait_until(int rank, Ticks time)
{
    if (time > processors.clocks[rank])
        processors_spend(rank, SPAN_WAIT, time - processors.clocks[rank], 0, TIMELINE_NONE);
}

/* A rank that has run ahead may have missed an earlier message. One that has polled is behind. */
static void before_choice(void)
{
    if (events.sync != SYNC_LOCKSTEP)
        runtime_stop(RUN_STOPPED, "needs lockstep");
    wait_until(runtime_rank(), events.now);
    events_sleep_until(processors.clocks[runtime_rank()]);
}

static void on_announce(void *rank)
{
    runtime_notify(GPOINTER_TO_INT(rank));
}

/* The envelope leads the message, and so takes the latency alone. */
static gboolean has_announced(Request *send)
{
    if (send->peer == send->owner)
        return TRUE;
    const MessageCost *cost = message_cost(send);
    Ticks due = timed(send)->time + (timed(send)->rendezvous ? cost->handshake : cost->latency);
    if (due > events.now) {
        events.handlers[EVENT_ANNOUNCE] = on_announce;
        events_schedule(due, EVENT_ANNOUNCE, GINT_TO_POINTER(send->peer));
    }
    return due <= events.now;
}

/* Making communicators is free, but no rank goes on before the last has come. */
static void meet(const int *ranks, int count)
{
    Ticks last = 0;
    for (int i = 0; i < count; i++)
        last = MAX(last, processors.clocks[ranks ? ranks[i] : i]);
    for (int i = 0; i < count; i++)
        wait_until(ranks ? ranks[i] : i, last);
}

static double pass_time(double seconds)
{
    int rank = runtime_rank();
    wait_until(rank, processors.clocks[rank] + ticks_from_seconds(seconds));
    return (double)processors.clocks[rank] / TICKS_PER_SECOND;
}

void processors_observe_messages(Observer *observer)
{
    observer->request_size = sizeof(TimedRequest);
    observer->post = post;
    observer->match = match;
    observer->retire = retire;
    observer->forget = forget;
    observer->before_choice = before_choice;
    observer->detach = detach;
    observer->has_announced = has_announced;
    observer->meet = meet;
    observer->pass_time = pass_time;
}
