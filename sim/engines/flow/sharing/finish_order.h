/* The routes that have flows, by when the next of each finishes. */
#pragma once

#include "sim/engines/flow/sharing/links.h"

typedef struct {
    Ticks time;
    FlowRoute *route;
} RouteFinish;

/* Starts as all zeros. */
typedef struct {
    RouteFinish *heap; /* the earliest is first */
    int length, room;
} FinishOrder;

void finish_order_add(FinishOrder *order, FlowRoute *route);
void finish_order_move(FinishOrder *order, FlowRoute *route, Ticks time);
void finish_order_remove(FinishOrder *order, const FlowRoute *route);
