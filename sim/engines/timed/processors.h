/* The ranks' clocks during one attempt at a run, and the observer's hooks that advance them. */
#pragma once

#include "sim/engines/timed/hosts.h"
#include "sim/engines/timed/noise.h"

typedef struct {
    MachineTraits machine;
    Ticks *clocks; /* by rank */
    Payload *payload;
    Meter *meter;
    Timeline *timeline; /* or NULL */
    Noise noise;
} Processors;

extern Processors processors;

void processors_record(int rank, SpanKind kind, gint64 bytes, int message);

static inline void processors_spend(int rank, SpanKind kind, Ticks duration, gint64 bytes,
                                    int message)
{
    processors.clocks[rank] = ticks_checked(processors.clocks[rank] + duration);
    if (G_UNLIKELY(processors.timeline))
        processors_record(rank, kind, bytes, message);
}

void processors_copy(void *to, const void *from, size_t size, gboolean may_overlap);
void processors_charge_copy(gint64 bytes);

/* Each sets its hooks: for reductions, copies and allocations, and for requests. */
void processors_observe_local_work(Observer *observer);
void processors_observe_messages(Observer *observer);
