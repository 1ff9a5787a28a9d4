/* The eager and rendezvous protocols: when data may leave, and when its requests complete. */
#pragma once

#include "sim/engines/timed/message_cost.h"
#include "sim/engines/timed/noise.h"

/* The sender asks, the receiver answers once it has posted, and then the data leaves. */
static inline Ticks rendezvous_departure(const TimedRequest *send, const TimedRequest *receive,
                                         const MessageCost *cost)
{
    return MAX(send->time + cost->handshake, receive->time) + cost->handshake;
}

/* The least time between two messages that leave a node; 0 if that cannot matter to the run. */
Ticks protocol_card_gap(const TimedRun *run, const MachineTraits *machine);

void protocol_open(const TimedRun *run, const MachineTraits *machine, Noise noise);
void protocol_close(void);

/* Call these when a send is posted and when it is matched. Both requests then complete in time. */
void protocol_send(TimedRequest *send, const MessageCost *cost);
void protocol_match(TimedRequest *send, TimedRequest *receive);

static inline void protocol_complete(TimedRequest *request, Ticks time)
{
    request->time = ticks_checked(time);
    if (G_UNLIKELY(events.sync == SYNC_LOCKSTEP) && time > events.now)
        events_schedule(time, EVENT_COMPLETE, request);
    else
        runtime_complete(&request->request);
}

/* These announce the times of the first byte's departure and the last byte's arrival, which may lie
 * ahead. */
static inline void protocol_left(TimedRequest *send, Ticks time)
{
    if (!send->rendezvous)
        protocol_complete(send, time);
}

static inline void protocol_arrive(TimedRequest *send, Ticks time)
{
    send->arrival = time;
    if (send->request.partner)
        protocol_complete(timed(send->request.partner), time);
    if (send->rendezvous && !send->buffered)
        protocol_complete(send, time);
}
