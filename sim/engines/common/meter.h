/* What a timed run did besides taking time. Every timing engine counts through this. */
#pragma once

#include "sim/worker/jobs.h"

typedef struct {
    gint64 messages; /* sent and received */
    gint64 scratch;
} MeterRank;

typedef struct {
    int ranks;
    MeterRank *of_rank;
    gint64 messages, bytes_sent, bytes_copied, bytes_reduced;
    gint64 peak_scratch; /* the most that any one rank held at a time */
    GHashTable *pairs;   /* NULL unless the traffic was asked for */
} Meter;

Meter *meter_new(int ranks, gboolean traffic);
void meter_free(Meter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Meter, meter_free)

/* Forgets all but the scratch that the ranks hold. */
void meter_restart(Meter *meter);

void meter_count_pair(Meter *meter, int source, int destination, gint64 bytes);

static inline void meter_count_message(Meter *meter, int source, int destination, gint64 bytes)
{
    meter->messages++;
    meter->bytes_sent += bytes;
    meter->of_rank[source].messages++;
    meter->of_rank[destination].messages++;
    if (meter->pairs)
        meter_count_pair(meter, source, destination, bytes);
}

/* `change` is negative for a release. */
static inline void meter_count_scratch(Meter *meter, int rank, gint64 change)
{
    meter->of_rank[rank].scratch += change;
    meter->peak_scratch = MAX(meter->peak_scratch, meter->of_rank[rank].scratch);
}

Counters meter_counters(const Meter *meter);

/* Of TrafficPair, by source and destination; NULL unless it was asked for. */
GArray *meter_traffic(const Meter *meter);
