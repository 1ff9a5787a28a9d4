/* The cores of a node, and the memory that they share. To SimGrid the memory is a processor whose
 * speed is its bandwidth, and a copy or a reduction is a bounded execution there. */
#pragma once

#include "models/loggp/node.h"
#include "sim/engines/smpi/resources/daemon.h"

typedef struct {
    sg_host_t host; /* NULL if nothing competes for it */
    double bandwidth;
    CacheShare cache;
} Memory;

/* `bandwidth` may be INFINITY. */
Memory memory_new(double bandwidth, CacheShare cache, int ranks);

/* Start with only `memory`, `is_alone` and the queue's host set. */
typedef struct {
    const Memory *memory;
    gboolean is_alone; /* on its node: all work is its owner's, so none queues */
    TaskQueue queue;
    gboolean owner_waits;
    Signal done;
} Core;

/* How long work at the core's limit `rate` takes with nothing in its way. */
double core_least_seconds(const Core *core, gint64 bytes, double rate);

/* Queues work. `done` may take no time. */
void core_submit(Core *core, gint64 bytes, double rate, Task done, void *data);

/* For its owner: the same, but returns when the work is done. */
void core_run(Core *core, gint64 bytes, double rate);
