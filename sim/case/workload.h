/* What simulating a case will take, told from its closed form before it runs. */
#pragma once

#include "sim/case/case.h"
#include "sim/case/setup.h"

typedef struct {
    double seconds; /* of CPU time: the order of magnitude, at most */
    gint64 memory;  /* bytes */
    double messages;
} Workload;

double workload_seconds(Engine engine, double messages);

/* `choice` is NULL for a loaded function, which is taken to be logarithmic. */
Workload workload_estimate(Engine engine, const Case *call, const CollChoice *choice);

/* Adds the memory for keeping each message's times, or the totals of each pair of ranks. */
void workload_keep(Workload *workload, const Case *call, gboolean timeline, gboolean traffic);
