#include "sim/engines/flow/adaptive.h"

#include <string.h>

#include "sim/engines/flow/degradation.h"
#include "sim/engines/flow/link_table.h"

#define FAT_TREE_LINK_PREFIX "link_from_"

/* The links between the switches above some hosts and the next level, in one direction. */
typedef struct {
    int level; /* of the switches below; the hosts are 0 */
    gint64 hosts, switches, links;
} Tier;

static gboolean has_shape(const PlatformHost *host, const char *topology)
{
    return host->cluster && g_str_equal(host->cluster->topology, topology);
}

gboolean adaptive_has_detours(const PlatformHost *host)
{
    return has_shape(host, "TORUS") || has_shape(host, "DRAGONFLY");
}

gboolean adaptive_applies(const PlatformHost *host)
{
    return has_shape(host, "FAT_TREE") || adaptive_has_detours(host);
}

/* A fat tree's parameters are its levels, and then by level the children, the parents, and the
 * links to each parent. */
static Tier fat_tree_tier(const PlatformCluster *cluster, int level)
{
    const int *children = cluster->parameters + 1, levels = cluster->parameters[0];
    const int *parents = children + levels, *parallel = parents + levels;
    Tier tier = {level, 1, 1, 0};
    for (int below = 0; below < level; below++) {
        tier.hosts *= children[below];
        tier.switches *= parents[below];
    }
    tier.links = tier.switches * parents[level] * parallel[level];
    return tier;
}

/* A link's name has the number of its lower end. Switches count down from twice the hosts. */
static gboolean is_in_pool(const_sg_link_t link, const PlatformCluster *cluster, Tier tier,
                           gint64 subtree)
{
    const char *name = sg_link_get_name(link);
    if (!g_str_has_prefix(name, FAT_TREE_LINK_PREFIX))
        return FALSE;
    gint64 lower_end = g_ascii_strtoll(name + strlen(FAT_TREE_LINK_PREFIX), NULL, 10);
    if (tier.level == 0)
        return lower_end == subtree;
    gint64 position = 2 * (gint64)cluster->hosts - 1 - lower_end;
    for (int level = 1; level < tier.level; level++) {
        Tier below = fat_tree_tier(cluster, level);
        position -= cluster->hosts / below.hosts * below.switches;
    }
    return position >= 0 && position / tier.switches == subtree;
}

static FlowLink *make_pool(const PlatformHost *host, Tier tier, gboolean upward, sg_link_t member)
{
    gint64 subtree = host->position / tier.hosts;
    double sound = link_table_bandwidth(member, TRUE) * degradation_of(member), lost = 0;
    for (guint i = 0; i < degradation_links()->len; i++) {
        sg_link_t link = degradation_links()->pdata[i];
        if (is_in_pool(link, host->cluster, tier, subtree) &&
            g_str_has_suffix(sg_link_get_name(link), "_DOWN") != upward)
            lost += 1 - 1 / degradation_of(link);
    }
    const PlatformHost *first = host - host->position % tier.hosts;
    FlowLink *pool = link_table_add(g_strdup_printf("%" G_GINT64_FORMAT " links %s %s..%s",
                                                    tier.links, upward ? "from" : "to", first->name,
                                                    first[tier.hosts - 1].name),
                                    sound * ((double)tier.links - lost));
    pool->degraded = lost > 0;
    return pool;
}

static FlowLink *pool_above(const PlatformHost *host, Tier tier, gboolean upward, sg_link_t member)
{
    static GHashTable *pools;
    pools = pools ? pools : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *key =
        g_strdup_printf("%d %d %s", tier.level, upward, host[-(host->position % tier.hosts)].name);
    FlowLink *pool = g_hash_table_lookup(pools, key);
    if (!pool) {
        pool = make_pool(host, tier, upward, member);
        g_hash_table_insert(pools, g_steal_pointer(&key), pool);
    }
    return pool;
}

static gboolean is_tree_link(const Leg *leg)
{
    return leg->shared && g_str_has_prefix(leg->shared->name, FAT_TREE_LINK_PREFIX);
}

void adaptive_spray(Way *way, const PlatformHost *from, const PlatformHost *to)
{
    if (!has_shape(from, "FAT_TREE") || from->cluster != to->cluster)
        return;
    Leg *legs = (Leg *)way->legs->data;
    int count = 0, seen = 0;
    for (guint i = 0; i < way->legs->len; i++)
        count += is_tree_link(&legs[i]);
    for (Leg *leg = legs; leg < legs + way->legs->len; leg++) {
        if (!is_tree_link(leg))
            continue;
        gboolean upward = seen < count / 2;
        Tier tier = fat_tree_tier(from->cluster, upward ? seen : count - 1 - seen);
        /* A half-duplex link is in one pool for both directions. */
        gboolean is_down = g_str_has_suffix(leg->shared->name, "_DOWN");
        if (tier.links > 1)
            leg->shared = pool_above(upward ? from : to, tier, !is_down, leg->link);
        seen++;
    }
}

/* A corner of the box between the two: as short as the static route, but with the dimensions in
 * another order. Bit d of `dimensions` says that dimension d comes early. */
static int torus_corner(const PlatformHost *from, const PlatformHost *to, int dimensions)
{
    int corner = 0;
    for (int d = 0, stride = 1; d < from->cluster->n_parameters; d++) {
        int side = from->cluster->parameters[d];
        corner += (dimensions >> d % 3 & 1 ? to : from)->position / stride % side * stride;
        stride *= side;
    }
    return corner;
}

const PlatformHost *adaptive_waypoint(const PlatformHost *from, const PlatformHost *to, int index)
{
    int position = from->position;
    if (from->cluster != to->cluster || from == to)
        return NULL;
    if (has_shape(from, "TORUS"))
        position = torus_corner(from, to, index + 1);
    if (has_shape(from, "DRAGONFLY")) {
        guint64 pair =
            ((guint64)from->position * from->cluster->hosts + to->position) * ADAPTIVE_MAX_DETOURS +
            index;
        position = (int)((pair * 0x9e3779b97f4a7c15 >> 32) * from->cluster->hosts >> 32);
    }
    return position == from->position || position == to->position
               ? NULL
               : from - from->position + position;
}

static gboolean are_one_cable(const Leg *one, const Leg *other)
{
    const char *first = sg_link_get_name(one->link), *second = sg_link_get_name(other->link);
    const char *direction = strrchr(first, '_');
    gboolean is_duplex = g_str_has_suffix(first, "_UP") || g_str_has_suffix(first, "_DOWN");
    return one->link == other->link ||
           (is_duplex && strncmp(first, second, direction + 1 - first) == 0);
}

void adaptive_cut_corner(Way *way, guint joint)
{
    const Leg *legs = (const Leg *)way->legs->data;
    for (; joint > 0 && joint < way->legs->len && are_one_cable(&legs[joint - 1], &legs[joint]);
         joint--) {
        way->latency -= 2 * sg_link_get_latency(legs[joint].link);
        g_array_remove_range(way->legs, joint - 1, 2);
    }
}
