/* Two habits of real networks that a model may ask for; see LoggpEffects. */
#pragma once

#include "sim/engines/timed/network.h"

void effects_open(const TimedRun *run, const LoggpEffects *wanted);
void effects_close(void);

/* When an eager send that is called at `time` may begin to spend `overhead`. */
Ticks effects_queue_send(const Request *send, const MessageCost *cost, Ticks time, Ticks overhead);

/* When a rendezvous message that is ready at `time` may leave. Needs SYNC_LOCKSTEP. */
Ticks effects_take_turn(const Request *send, const MessageCost *cost, Ticks time);
