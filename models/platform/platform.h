/* A cluster with its MPI library, and the SimGrid file that describes it. */
#pragma once

#include "models/loggp/node.h"
#include "models/platform/topology.h"
#include "models/platform/validity.h"

enum { PLATFORM_MAX_RANGES = 24 };

/* SMPI adds this to each message, and looks up its factors by the sum. */
enum { SMPI_ENVELOPE_BYTES = 16 };

#define PLATFORM_NEVER G_MAXINT64

/* Seconds of a rank's own time for one message. */
typedef struct {
    double fixed, per_byte;
} PlatformOverhead;

/* How messages fare from `min_bytes` up to the next range. */
typedef struct {
    gint64 min_bytes;
    double latency_factor, bandwidth_factor;
    PlatformOverhead send, receive;
} PlatformRange;

/* What each end pays within a node, from `min_bytes` up to the next. */
typedef struct {
    gint64 min_bytes;
    PlatformOverhead overhead;
} PlatformIntraRange;

/* A plain value: copy it freely. Times are seconds and rates are bytes per second. */
typedef struct {
    Topology topology;
    int cores;
    double bandwidth, latency; /* of each link */
    double loopback_bandwidth, loopback_latency;
    gint64 eager_limit; /* smaller messages leave before their receive is posted */
    /* From this size, two ranks that send to each other at once take turns; or PLATFORM_NEVER. */
    gint64 serial_exchange;
    gboolean send_queue;    /* a rank's eager messages leave one after another */
    gboolean cross_traffic; /* acknowledgements load the way back */
    double copy_rate, reduce_rate;
    MemoryModel memory;
    NodeModel node;
    double noise; /* these three as in Conditions */
    gboolean scattered, adaptive;
    Validity validity;
    int n_ranges;
    PlatformRange ranges[PLATFORM_MAX_RANGES]; /* by rising min_bytes, the first from 0 */
    int n_intra_ranges;                        /* 0 unless they were measured */
    PlatformIntraRange intra_ranges[PLATFORM_MAX_RANGES];
} Platform;

/* One core a host, one range without corrections, and collsim's defaults. No links yet. */
Platform platform_default(void);

/* The file opens with a comment: `remark`, which may be NULL, and then the figures. */
char *platform_to_xml(const Platform *platform, const char *remark);

/* With six digits and a unit, as SimGrid and units.h read them: "100Gbps", "12.5GBps", "1.5us". */
char *platform_format_bits(double bytes_per_second);
char *platform_format_rate(double bytes_per_second);
char *platform_format_time(double seconds);
