/* The nodes of a run, where they differ or their ranks compete. */
#pragma once

#include "sim/engines/timed/network.h"

typedef struct {
    HostCosts costs;
    double core_scale;       /* on the time of a core's work: the cache, and any slowdown */
    double memory_bandwidth; /* bytes of work a tick, with those that the cache serves */
    int ranks;
    double least_per_byte; /* the seconds that this bandwidth leaves one core */
} Host;

typedef struct {
    Host *by_node; /* NULL if the nodes are alike, and no core or memory is in demand twice */
    const CollNodeMap *map;
    Host typical; /* stands for all if there is no `by_node` */
} Hosts;

extern Hosts hosts;

void hosts_open(const TimedRun *run, const MachineTraits *machine);
void hosts_close(void);

static inline const Host *host_of(int rank)
{
    return G_UNLIKELY(hosts.by_node) ? &hosts.by_node[hosts.map->node_of[rank]] : &hosts.typical;
}

/* The seconds a byte of work that would take `per_byte` without a cache, on an idle host. */
static inline double host_per_byte(const Host *host, double per_byte)
{
    return MAX(host->core_scale * per_byte, host->least_per_byte);
}
