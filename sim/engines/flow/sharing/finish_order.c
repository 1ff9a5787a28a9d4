#include "sim/engines/flow/sharing/finish_order.h"

static void put(FinishOrder *order, int position, RouteFinish entry)
{
    order->heap[position] = entry;
    entry.route->position = position;
}

static void settle(FinishOrder *order, int hole, RouteFinish entry)
{
    const RouteFinish *heap = order->heap;
    for (; hole > 0 && entry.time < heap[(hole - 1) / 2].time; hole = (hole - 1) / 2)
        put(order, hole, heap[(hole - 1) / 2]);
    for (int child; (child = 2 * hole + 1) < order->length; hole = child) {
        child += child + 1 < order->length && heap[child + 1].time < heap[child].time;
        if (heap[child].time >= entry.time)
            break;
        put(order, hole, heap[child]);
    }
    put(order, hole, entry);
}

void finish_order_add(FinishOrder *order, FlowRoute *route)
{
    if (order->length == order->room) {
        order->room = MAX(2 * order->room, 64);
        order->heap = g_renew(RouteFinish, order->heap, order->room);
    }
    put(order, order->length++, (RouteFinish){G_MAXINT64, route});
}

void finish_order_move(FinishOrder *order, FlowRoute *route, Ticks time)
{
    settle(order, route->position, (RouteFinish){time, route});
}

void finish_order_remove(FinishOrder *order, const FlowRoute *route)
{
    if (route->position != --order->length)
        settle(order, route->position, order->heap[order->length]);
}
