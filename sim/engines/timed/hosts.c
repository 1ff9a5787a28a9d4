#include "sim/engines/timed/hosts.h"

#include <math.h>

Hosts hosts;

static Host describe(const TimedRun *run, const LoggpEffects *effects, HostCosts costs, int ranks)
{
    CacheShare cache =
        node_is_described(&effects->node)
            ? node_cache_share(&effects->memory, run->buffer_bytes, ranks)
            : (CacheShare){1 / memory_speedup(&effects->memory, run->buffer_bytes), 1};
    double memory = node_get(&effects->node, NODE_MEMORY_BANDWIDTH, INFINITY) / costs.slowdown;
    double bandwidth = cache.traffic > 0 ? memory / cache.traffic / TICKS_PER_SECOND : INFINITY;
    return (Host){costs, cache.time * costs.slowdown, bandwidth, ranks,
                  1 / (bandwidth * TICKS_PER_SECOND)};
}

void hosts_open(const TimedRun *run, const MachineTraits *machine)
{
    const LoggpEffects *effects = &machine->effects;
    hosts = (Hosts){.map = run->node_map, .typical = describe(run, effects, machine->host, 1)};
    if (!machine->host_of_node &&
        !(node_is_described(&effects->node) && timed_run_shares_nodes(run)))
        return;
    const CollNodeMap *map = run->node_map;
    hosts.by_node = g_new(Host, map->nodes);
    for (int node = 0; node < map->nodes; node++)
        hosts.by_node[node] = describe(
            run, effects, machine->host_of_node ? machine->host_of_node(node) : machine->host,
            map->first[node + 1] - map->first[node]);
}

void hosts_close(void)
{
    g_clear_pointer(&hosts.by_node, g_free);
}
