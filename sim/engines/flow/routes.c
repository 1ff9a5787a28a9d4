#include "sim/engines/flow/routes.h"

#include <math.h>
#include <xbt/config.h>

#include "sim/engines/flow/adaptive.h"
#include "sim/engines/flow/degradation.h"
#include "sim/engines/flow/link_table.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/machine.h"

enum { ROUTES_KEPT_BETWEEN_RUNS = 1 << 18, STATIC_ROUTE = -1, HOST_BITS = 21, RECENT_ROUTES = 3 };

G_STATIC_ASSERT(PLATFORM_FILE_MAX_HOSTS <= 1 << HOST_BITS);

typedef struct {
    FlowRoute *route;
    int to;
} RecentRoute;

typedef struct {
    RecentRoute by_destination[RECENT_ROUTES];
} RecentRoutes;

static struct {
    GHashTable *by_key;
    RecentRoutes *recent; /* by source: a message asks several times, and a node's ranks alike */
    GHashTable *cards;    /* a degraded sg_host_t to its two FlowLinks */
} routes;

/* A degraded host can send, and receive, for only a part of the time. */
static void add_card(Way *way, sg_host_t host, gboolean receives)
{
    if (degradation_of(host) == 1)
        return;
    routes.cards = routes.cards ? routes.cards : g_hash_table_new(NULL, NULL);
    FlowLink **card = g_hash_table_lookup(routes.cards, host);
    if (!card) {
        card = g_new(FlowLink *, 2);
        for (int incoming = FALSE; incoming <= TRUE; incoming++)
            card[incoming] = link_table_add(
                g_strconcat(incoming ? "into " : "out of ", sg_host_get_name(host), NULL),
                1 / degradation_of(host));
        g_hash_table_insert(routes.cards, host, card);
    }
    const Leg *own = NULL;
    for (guint i = 0; i < way->legs->len; i++)
        if (g_array_index(way->legs, Leg, i).link && (receives || !own))
            own = &g_array_index(way->legs, Leg, i);
    if (own)
        g_array_append_val(
            way->legs, ((Leg){NULL, card[receives], 1 / link_table_bandwidth(own->link, TRUE)}));
}

static Way find_way(const PlatformHost *from, const PlatformHost *via, const PlatformHost *to)
{
    Way way = {0};
    way_extend(&way, machine_simgrid_host_of(from), machine_simgrid_host_of(via ? via : to));
    if (via) {
        guint joint = way.legs->len;
        way_extend(&way, machine_simgrid_host_of(via), machine_simgrid_host_of(to));
        adaptive_cut_corner(&way, joint);
    }
    if (effects_conditions()->adaptive)
        adaptive_spray(&way, from, to);
    return way;
}

static FlowRoute *make_route(const PlatformHost *from, const PlatformHost *to, int detour)
{
    static int cross_traffic = -1;
    if (cross_traffic < 0)
        cross_traffic = sg_cfg_get_boolean("network/crosstraffic");
    const PlatformHost *via = detour == STATIC_ROUTE ? NULL : adaptive_waypoint(from, to, detour);
    if (!via && detour != STATIC_ROUTE)
        return NULL;
    g_auto(Way) way = find_way(from, via, to);
    g_auto(Way) back = cross_traffic ? find_way(to, via, from) : (Way){0};
    if (from != to) {
        add_card(&way, machine_simgrid_host_of(from), FALSE);
        add_card(&way, machine_simgrid_host_of(to), TRUE);
    }
    return route_build(&way, &back, from != to);
}

static guint hash_key(gconstpointer key)
{
    return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15 >> 32);
}

static FlowRoute *look_up(int from, int to, int detour)
{
    gsize key = (((gsize)(detour + 2) << HOST_BITS | from) << HOST_BITS) | to;
    gpointer route;
    if (!g_hash_table_lookup_extended(routes.by_key, GSIZE_TO_POINTER(key), NULL, &route)) {
        route = make_route(machine_host(from), machine_host(to), detour);
        g_hash_table_insert(routes.by_key, GSIZE_TO_POINTER(key), route);
    }
    return route;
}

FlowRoute *routes_find(int from, int to)
{
    RecentRoute *recent = &routes.recent[from].by_destination[(guint)to % RECENT_ROUTES];
    if (!recent->route || recent->to != to)
        *recent = (RecentRoute){look_up(from, to, STATIC_ROUTE), to};
    return recent->route;
}

/* A route counts by its length, and by the square of each overload: that finds the narrowest link,
 * but a busy host link, which every route has, cannot hide the rest. */
static double price(const FlowRoute *route)
{
    double sum = 0;
    for (int i = 0; i < route->n_forward; i++) {
        const Hop *hop = &route->hops[i];
        double load = (hop->link->demand + route->limit * hop->share) / hop->link->capacity;
        sum += MAX(load * load, 1);
    }
    return sum;
}

FlowRoute *routes_choose(int from, int to)
{
    FlowRoute *best = routes_find(from, to);
    if (!effects_conditions()->adaptive || !adaptive_has_detours(machine_host(from)))
        return best;
    double least = price(best);
    for (int detour = 0; detour < ADAPTIVE_MAX_DETOURS && least > best->n_forward; detour++) {
        FlowRoute *other = look_up(from, to, detour);
        if (other && other->n_hops > 0 && price(other) < least) {
            least = price(other);
            best = other;
        }
    }
    return best;
}

void routes_reset(void)
{
    link_table_reset();
    if (routes.by_key && g_hash_table_size(routes.by_key) <= ROUTES_KEPT_BETWEEN_RUNS)
        return;
    g_clear_pointer(&routes.by_key, g_hash_table_unref);
    g_free(routes.recent);
    routes.by_key = g_hash_table_new_full(hash_key, NULL, NULL, g_free);
    routes.recent = g_new0(RecentRoutes, machine_host_count());
}
