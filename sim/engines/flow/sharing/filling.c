#include "sim/engines/flow/sharing/filling.h"

/* Where the rate for a unit of weight must stop rising: for a link's routes, or for one route. */
typedef struct {
    double level;
    FlowLink *link;
    FlowRoute *route;
} Ceiling;

static gboolean precedes(const Ceiling *a, const Ceiling *b)
{
    return a->level < b->level;
}

#define HEAP_ENTRY Ceiling
#include "sim/engines/timed/heap.h"

/* The lowest ceiling often stops every route, so the others are put in order only after it. */
static struct {
    Ceiling *heap;
    size_t length, room, lowest;
    size_t open_routes;
} ceilings;

static inline void add_ceiling(double level, FlowLink *link, FlowRoute *route)
{
    if (G_UNLIKELY(ceilings.length == ceilings.room)) {
        ceilings.room = MAX(2 * ceilings.room, 256);
        ceilings.heap = g_renew(Ceiling, ceilings.heap, ceilings.room);
    }
    if (ceilings.length == 0 || level < ceilings.heap[ceilings.lowest].level)
        ceilings.lowest = ceilings.length;
    ceilings.heap[ceilings.length++] = (Ceiling){level, link, route};
}

static void open_route(FlowRoute *route, GPtrArray *links, guint visit)
{
    finish_queue_serve(&route->flows, events.now - route->updated);
    route->updated = events.now;
    route->visit = visit;
    route->is_open = TRUE;
    ceilings.open_routes++;
    gboolean limit_binds = TRUE;
    for (const Hop *hop = route->hops; hop < route->hops + route->n_hops; hop++) {
        FlowLink *link = hop->link;
        if (link->visit != visit && !link_is_contended(link))
            continue;
        if (link->visit != visit)
            g_ptr_array_add(links, link);
        link->visit = visit;
        link->open_weight += route->weight * hop->share * route->flows.length;
        link->n_open++;
        limit_binds &= route->limit * hop->share < link->capacity;
    }
    if (limit_binds)
        add_ceiling(route->limit / route->weight, NULL, route);
}

static void close_route(FlowRoute *route, double level, guint visit)
{
    route->is_open = FALSE;
    ceilings.open_routes--;
    route->flows.rate = MIN(level * route->weight, route->limit);
    for (const Hop *hop = route->hops; hop < route->hops + route->n_hops; hop++) {
        FlowLink *link = hop->link;
        if (link->visit != visit)
            continue;
        double load = (double)hop->share * route->flows.length;
        link->spare -= load * route->flows.rate;
        link->open_weight = --link->n_open > 0 ? link->open_weight - load * route->weight : 0;
    }
}

/* A link's ceiling only rises as routes close, so one that is out of date goes back in the heap. */
static void reach(Ceiling ceiling, guint visit)
{
    const FlowLink *link = ceiling.link;
    if (!link) {
        if (ceiling.route->is_open)
            close_route(ceiling.route, ceiling.level, visit);
        return;
    }
    if (link->n_open == 0)
        return;
    double level = link->spare / link->open_weight;
    if (level > ceiling.level * (1 + 1e-9)) {
        heap_push(ceilings.heap, ceilings.length++, (Ceiling){level, ceiling.link, NULL});
        return;
    }
    for (int i = 0; i < link->n_uses; i++)
        if (link->uses[i].route->is_open)
            close_route(link->uses[i].route, ceiling.level, visit);
}

gint64 filling_solve(GPtrArray *links, GPtrArray *routes, guint visit)
{
    gint64 hops = 0;
    for (guint i = 0; i < links->len; i++) {
        const FlowLink *link = links->pdata[i];
        for (int use = 0; use < link->n_uses; use++) {
            FlowRoute *route = link->uses[use].route;
            if (route->visit == visit)
                continue;
            open_route(route, links, visit);
            g_ptr_array_add(routes, route);
            hops += route->n_hops;
        }
    }
    for (guint i = 0; i < links->len; i++) {
        FlowLink *link = links->pdata[i];
        link->spare = link->capacity;
        if (link->n_open > 0)
            add_ceiling(link->capacity / link->open_weight, link, NULL);
    }
    if (ceilings.length > 0)
        reach(ceilings.heap[ceilings.lowest], visit);
    for (size_t i = 1; ceilings.open_routes > 0 && i < ceilings.length; i++)
        heap_push(ceilings.heap, i, ceilings.heap[i]);
    while (ceilings.open_routes > 0 && ceilings.length > 0)
        reach(heap_pop(ceilings.heap, ceilings.length--), visit);
    ceilings.length = ceilings.open_routes = 0;
    return hops;
}
