/* A host's network card. SimGrid shares the links among the flows of all cards.
 *
 * No flow is one of SimGrid's detached communications, all of which it scans whenever one ends. */
#pragma once

#include "sim/engines/smpi/resources/daemon.h"

/* Start with only the gap and the queue's host set. */
typedef struct {
    TaskQueue queue;
    double gap; /* the seconds between two messages */
    double free_at;
} Card;

/* When a message that is ready now may leave. */
double card_take_turn(Card *card);

/* Starts a flow at no more than `rate`, unless that is negative. `arrived` may not block. */
void card_send(Card *from, Card *to, gint64 bytes, double rate, Task arrived, void *data);

/* How many flows have arrived, from any card. */
gint64 card_flows_arrived(void);
