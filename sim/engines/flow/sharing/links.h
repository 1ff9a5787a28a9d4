/* Links, the routes over them, and the flows on those. Rates are bytes a tick. */
#pragma once

#include "sim/engines/timed/finish_queue.h"
#include "sim/engines/timed/shared_link.h"

typedef struct FlowRoute FlowRoute;

typedef struct {
    FlowRoute *route;
    int hop;
} Crossing;

/* All but the first three start as zeros. */
typedef struct {
    const char *name;
    double capacity;
    gboolean degraded;

    double demand; /* of its flows, if each went at its limit */
    gint64 bytes;  /* of the messages so far */
    double load;   /* what those took of the capacity, in bytes */

    /* For max_min.c. */
    Crossing *uses; /* by routes with flows */
    int n_uses, room, n_open;
    guint visit;
    double spare, open_weight;

    SharedLink queue; /* for per_link.c */
} FlowLink;

typedef struct {
    FlowLink *link;
    float share; /* what a byte of the flow takes of the link */
    int slot;    /* in the link's `uses` */
} Hop;

struct FlowRoute {
    double latency; /* seconds */
    double limit;   /* of one flow, which no link of the route is too narrow for */
    double weight;  /* rates on a full link are in proportion to it */

    /* For max_min.c. */
    FinishQueue flows;
    Ticks updated;
    int position; /* among the routes with flows, by their next finish */
    guint visit;
    gboolean is_open; /* its rate is yet to be found */

    int n_forward; /* the hops of the data; the rest are of its acknowledgements */
    int n_hops;
    Hop hops[];
};

typedef struct Flow Flow;
struct Flow {
    union {
        void *message;
        Flow *next_spare;
    };
    FlowRoute *route;
    double bytes;
    Ticks not_before; /* the earliest that it may finish */
    Ticks detour;     /* latency that follows its last byte */
    int links_left;   /* for per_link.c */
};

/* Whether its flows want more than it has. */
static inline gboolean link_is_contended(const FlowLink *link)
{
    return link->demand > link->capacity * (1 + 1e-6);
}

static inline void route_add_demand(const FlowRoute *route, int flows)
{
    for (int i = 0; i < route->n_hops; i++)
        route->hops[i].link->demand += route->limit * route->hops[i].share * flows;
}

/* Forgets a run. */
void link_reset(FlowLink *link);
