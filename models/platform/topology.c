#include "models/platform/topology.h"

#include <math.h>
#include <string.h>

#include "models/support/error.h"

enum { MAX_DIMENSIONS = 8, USUAL_SWITCH_HOSTS = 32, MAX_TWO_LEVEL_HOSTS = 2048 };

const char *const topology_names[] = {"crossbar", "fat-tree", "torus", "dragonfly", NULL};

static int divide_up(int total, int part)
{
    return (total + part - 1) / part;
}

static int uplinks(int downlinks, double oversubscription)
{
    return MAX(1, (int)lround(downlinks / oversubscription));
}

/* How many of `total` things go in one group: near `usual`, but rather so that the last group is
 * full and whole uplinks give the oversubscription. */
static int group_size(int total, double usual, double oversubscription)
{
    int best = 1;
    double least = INFINITY;
    for (int size = MIN(2, total); size <= MIN(total, 4 * MAX(usual, oversubscription)); size++) {
        int spare = divide_up(total, size) * size - total;
        double ratio = (double)size / uplinks(size, oversubscription);
        double cost = fabs(log(size / usual)) + (spare > 0) + 4.0 * spare / total +
                      20 * fabs(log(ratio / oversubscription)) + 10 * (size == total);
        if (cost < least) {
            least = cost;
            best = size;
        }
    }
    return best;
}

static void plan_crossbar(const TopologyRequest *request, Topology *topology)
{
    g_snprintf(topology->summary, sizeof topology->summary, "%d hosts on %s", request->hosts,
               topology->oversubscription > 1 ? "a shared backbone" : "a crossbar");
}

static void plan_two_levels(const TopologyRequest *request, Topology *topology)
{
    int leaf = request->hosts_per_switch;
    if (!leaf)
        leaf = group_size(request->hosts, fmin(sqrt(request->hosts), USUAL_SWITCH_HOSTS),
                          topology->oversubscription);
    int leaves = divide_up(request->hosts, leaf);
    int spines = uplinks(leaf, topology->oversubscription);
    topology->hosts_per_switch = leaf;
    topology->hosts = leaves * leaf;
    topology->oversubscription = leaves > 1 ? (double)leaf / spines : 1;
    topology->nearest_links = leaf > 1 ? 2 : 4;
    g_snprintf(topology->parameters, sizeof topology->parameters, "2;%d,%d;1,%d;1,1", leaf, leaves,
               spines);
    g_snprintf(
        topology->summary, sizeof topology->summary,
        "a two-level fat tree of %d hosts: %d leaf switches with %d hosts and %d uplinks each",
        topology->hosts, leaves, leaf, spines);
}

static void plan_three_levels(const TopologyRequest *request, Topology *topology)
{
    int leaf = request->hosts_per_switch, group = request->switches_per_group;
    if (!leaf)
        leaf = group_size(request->hosts, USUAL_SWITCH_HOSTS, 1);
    int leaves = divide_up(request->hosts, leaf);
    if (!group)
        group = group_size(leaves, sqrt(leaves), topology->oversubscription);
    int groups = divide_up(leaves, group), cores = uplinks(group, topology->oversubscription);
    topology->hosts_per_switch = leaf;
    topology->switches_per_group = group;
    topology->hosts = groups * group * leaf;
    topology->oversubscription = groups > 1 ? (double)group / cores : 1;
    topology->nearest_links = leaf > 1 ? 2 : (group > 1 ? 4 : 6);
    g_snprintf(topology->parameters, sizeof topology->parameters, "3;%d,%d,%d;1,%d,%d;1,1,1", leaf,
               group, groups, leaf, cores);
    g_snprintf(
        topology->summary, sizeof topology->summary,
        "a three-level fat tree of %d hosts: %d non-blocking groups of %d leaf switches with "
        "%d hosts each, and %d uplinks from each group",
        topology->hosts, groups, group, leaf, leaf * cores);
}

static gboolean plan_dragonfly(const TopologyRequest *request, Topology *topology, GError **error)
{
    int hosts = request->hosts;
    int local = request->hosts_per_switch, group = request->switches_per_group;
    if (!local)
        local = group_size(hosts, cbrt(hosts / 2.0), 1);
    int routers = divide_up(hosts, local);
    if (!group) {
        group = group_size(routers, sqrt(2.0 * routers), 1);
        group = MAX(group, divide_up(routers, group));
    }
    int groups = divide_up(routers, group);
    if (groups > group)
        return fail_input(error,
                          "a SimGrid dragonfly needs at least as many switches in a group as it "
                          "has groups; this one has %d groups of %d",
                          groups, group);
    double group_share = (double)group * local / MAX(groups - 1, 1);
    int global = MAX(1, (int)lround(group_share / topology->oversubscription));
    topology->hosts = groups * group * local;
    topology->oversubscription = groups > 1 ? group_share / global : 1;
    topology->nearest_links = local > 1 ? 2 : 3;
    /* SimGrid routes minimally. Local links as wide as a switch's hosts stand for the detours that
     * adaptive routing takes within a group. */
    g_snprintf(topology->parameters, sizeof topology->parameters, "%d,%d;1,1;%d,%d;%d", groups,
               global, group, local, local);
    g_snprintf(topology->summary, sizeof topology->summary,
               "a dragonfly of %d hosts: %d groups of %d switches with %d hosts each, and %d links "
               "between any two groups",
               topology->hosts, groups, group, local, global);
    return TRUE;
}

static int parse_dimensions(const char *text, int sides[MAX_DIMENSIONS], GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text, "xX,", -1);
    int n = (int)g_strv_length(words);
    guint64 side, hosts = 1;
    for (int i = 0; i < n && n <= MAX_DIMENSIONS; i++) {
        if (!g_ascii_string_to_unsigned(g_strstrip(words[i]), 10, 1, TOPOLOGY_MAX_HOSTS / hosts,
                                        &side, NULL))
            break;
        sides[i] = (int)side;
        hosts *= side;
        if (i == n - 1)
            return n;
    }
    return fail_input(error,
                      "'%s' is not a shape such as 8x8x16, of up to %d dimensions and %d hosts",
                      text, MAX_DIMENSIONS, TOPOLOGY_MAX_HOSTS);
}

static gboolean plan_torus(const TopologyRequest *request, Topology *topology, GError **error)
{
    int sides[MAX_DIMENSIONS] = {0}, n = 3;
    if (request->dimensions) {
        n = parse_dimensions(request->dimensions, sides, error);
        if (n == 0)
            return FALSE;
    } else {
        for (int i = 0, rest = request->hosts; i < n; rest = divide_up(rest, sides[i++]))
            sides[i] =
                i == n - 1 || rest < 4 ? rest : group_size(rest, pow(rest, 1.0 / (n - i)), 1);
    }
    g_autoptr(GString) list = g_string_new(NULL);
    topology->hosts = 1;
    for (int i = 0; i < n; i++) {
        topology->hosts *= sides[i];
        if (sides[i] > 1 || (i == n - 1 && list->len == 0))
            g_string_append_printf(list, "%s%d", list->len ? "," : "", sides[i]);
    }
    if (request->dimensions && request->hosts && request->hosts != topology->hosts)
        return fail_input(error, "a torus of %s has %d hosts, not %d", request->dimensions,
                          topology->hosts, request->hosts);
    topology->nearest_links = 1;
    g_strlcpy(topology->parameters, list->str, sizeof topology->parameters);
    g_string_replace(list, ",", " x ", 0);
    g_snprintf(topology->summary, sizeof topology->summary, "a torus of %s hosts", list->str);
    return TRUE;
}

static gboolean check_request(const TopologyRequest *request, GError **error)
{
    const char *name = topology_names[request->kind];
    gboolean switched = request->kind == TOPOLOGY_FAT_TREE || request->kind == TOPOLOGY_DRAGONFLY;
    int limit = switched ? TOPOLOGY_MAX_SWITCHED_HOSTS : TOPOLOGY_MAX_HOSTS;
    gint64 group = (gint64)MAX(request->hosts_per_switch, 1) * MAX(request->switches_per_group, 1);
    if (request->dimensions && request->kind != TOPOLOGY_TORUS)
        return fail_input(error, "--dimensions is for a torus, not a %s", name);
    if (!request->hosts && !request->dimensions)
        return fail_input(error, "say how many hosts there are, with --hosts");
    if (request->hosts > limit)
        return fail_input(error, "a %s is limited to %d hosts", name, limit);
    if (!switched && (request->hosts_per_switch || request->switches_per_group))
        return fail_input(error, "a %s has no switches to count", name);
    if (switched && group > request->hosts)
        return fail_input(error, "one switch or group would hold more than the %d hosts",
                          request->hosts);
    if (request->kind == TOPOLOGY_TORUS && request->oversubscription > 1)
        return fail_input(error, "a torus has no uplinks to oversubscribe");
    return TRUE;
}

gboolean topology_plan(const TopologyRequest *request, Topology *topology, GError **error)
{
    if (!check_request(request, error))
        return FALSE;
    *topology = (Topology){.kind = request->kind,
                           .hosts = request->hosts,
                           .oversubscription = fmax(request->oversubscription, 1),
                           .nearest_links = 2};
    if (request->kind == TOPOLOGY_TORUS)
        return plan_torus(request, topology, error);
    if (request->kind == TOPOLOGY_DRAGONFLY)
        return plan_dragonfly(request, topology, error);
    if (request->kind == TOPOLOGY_CROSSBAR)
        plan_crossbar(request, topology);
    else if (request->switches_per_group || request->hosts > MAX_TWO_LEVEL_HOSTS)
        plan_three_levels(request, topology);
    else
        plan_two_levels(request, topology);
    return TRUE;
}

Topology topology_trim(const Topology *topology, int hosts)
{
    Topology part = *topology;
    TopologyRequest request = {.hosts = MIN(hosts, topology->hosts),
                               .hosts_per_switch = topology->hosts_per_switch,
                               .switches_per_group = topology->switches_per_group};
    if (topology->kind == TOPOLOGY_CROSSBAR && topology->oversubscription == 1)
        part.hosts = request.hosts;
    else if (topology->kind == TOPOLOGY_FAT_TREE)
        (topology->switches_per_group ? plan_three_levels : plan_two_levels)(&request, &part);
    return part;
}
