/* The jobs of the timing engines. That of `check` is in sim/findings. */
#pragma once

#include "sim/case/case.h"
#include "sim/worker/protocol.h"

extern const JobType time_job, fit_job, hosts_job, routes_job;

/* Only a request with a deadline can be late. */
typedef enum { TIMING_OK, TIMING_NOT_APPLICABLE, TIMING_FAILED, TIMING_LATE } TimingStatus;
typedef enum { TIMING_TRAFFIC = 1, TIMING_EXPLAIN = 2, TIMING_TRACE = 4 } TimingExtras;

/* How a machine differs from the one described: by which share each cost is higher. */
typedef struct {
    double latency, transfer, overhead, copy, reduce;
    double skew_us; /* on top of any that it has */
} Perturbation;

typedef struct {
    RequestHead head;
    Case call;
    TimingExtras extras;
    int sample; /* each draws other noise, skew and hosts from the same seed */
    /* SMPI ignores these two. */
    Perturbation perturbation;
    double deadline_us; /* unless 0, a run that would take longer is abandoned as late */
} TimeRequest;

/* What a timed run did besides taking time. */
typedef struct {
    gint64 messages, bytes_sent, busiest_rank_messages, bytes_copied, bytes_reduced, peak_scratch;
} Counters;

typedef struct {
    int source, destination;
    gint64 messages, bytes;
} TrafficPair;

typedef struct {
    const char *name; /* interned */
    gint64 bytes;
    double utilization;
} LinkUse;

extern const Codec counters_codec, link_use_codec;

/* Of a case's times under --samples: the least, the quartiles and the greatest. */
typedef struct {
    int samples; /* 0 if there is no spread */
    double min_us, q1_us, q3_us, max_us;
} Spread;

typedef struct {
    ReplyHead head;
    TimingStatus status;
    const char *note; /* interned: why it is not ok, or a caveat; may be NULL */
    double time_us;
    double mean_time_us;    /* over the ranks, each from its own entry to its own return */
    double busiest_link_us; /* on flow: the least that link needs for its bytes */
    Spread spread;          /* no worker sends it; see sim/sweep/samples.h */
    Counters counters;
    /* NULL unless the extras ask for them. */
    GArray *traffic;     /* of TrafficPair */
    GArray *explanation; /* see critical_path_explain() */
    char *trace;         /* see chrome_trace_events() */
    GArray *links;       /* of LinkUse, busiest first; with either of those two, on a platform */
} TimeReply;

/* Micro-benchmarks between rank 0 and a typical peer. */
typedef struct {
    RequestHead head;
    int ranks;
    Mapping mapping;
} FitRequest;

typedef struct {
    ReplyHead head;
    JsonObject *model; /* a LogGP document, with the link between the two as its inter_node */
    int peer;
    double nearest, farthest; /* seconds for one byte, over all peers */
} FitReply;

/* What SimGrid has built from a platform file. Both requests are a bare RequestHead. */
typedef struct {
    ReplyHead head;
    int hosts;
    const char *first_host, *last_host;
    gint64 cores;
    int min_host_cores, max_host_cores;
} HostsReply;

typedef struct {
    const char *to; /* NULL if there is no such route */
    int links;
    double latency_us, bytes_per_second;
} Route;

enum { ROUTE_OWN, ROUTE_NEAREST, ROUTE_FARTHEST, N_ROUTES };

typedef struct {
    ReplyHead head;
    Route routes[N_ROUTES]; /* from the first host */
} RoutesReply;

extern const Codec hosts_codec, route_codec;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FitReply, reply_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HostsReply, reply_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoutesReply, reply_clear)
