#include "sim/engines/timed/protocol.h"

#include "sim/engines/timed/effects.h"

static const Network *network;

static void on_complete(void *request)
{
    runtime_complete(request);
}

void protocol_open(const Network *chosen)
{
    network = chosen;
    events.handlers[EVENT_COMPLETE] = on_complete;
}

void protocol_complete(TimedRequest *request, Ticks time)
{
    request->time = ticks_checked(time);
    if (events.sync == SYNC_LOCKSTEP && time > events.now)
        events_schedule(time, EVENT_COMPLETE, request);
    else
        runtime_complete(&request->request);
}

void protocol_send(TimedRequest *send, const MessageCost *cost)
{
    network->announce(send, cost);
    if (!send->rendezvous)
        network->depart(send, cost, send->time);
}

void protocol_match(TimedRequest *send, TimedRequest *receive)
{
    if (send->rendezvous) {
        const MessageCost *cost = message_cost(&send->request);
        Ticks ready = rendezvous_departure(send, receive, cost);
        network->depart(send, cost, effects_take_turn(&send->request, cost, ready));
    } else if (send->arrival != NOT_YET) {
        protocol_complete(receive, send->arrival);
    }
}
