#include "sim/worker/jobs.h"

const Codec counters_codec =
    CODEC(Counters, FIELD(Counters, messages), FIELD(Counters, bytes_sent),
          FIELD(Counters, busiest_rank_messages), FIELD(Counters, bytes_copied),
          FIELD(Counters, bytes_reduced), FIELD(Counters, peak_scratch));
const Codec link_use_codec =
    CODEC(LinkUse, FIELD(LinkUse, name), FIELD(LinkUse, bytes), FIELD(LinkUse, utilization));

static const Codec perturbation_codec =
    CODEC(Perturbation, FIELD(Perturbation, latency), FIELD(Perturbation, transfer),
          FIELD(Perturbation, overhead), FIELD(Perturbation, copy), FIELD(Perturbation, reduce),
          FIELD(Perturbation, skew_us));

const JobType time_job = {
    "time",
    REQUEST_CODEC(TimeRequest, FIELD_AS(FIELD_STRUCT, TimeRequest, call, &case_codec),
                  FIELD(TimeRequest, extras), FIELD(TimeRequest, sample),
                  FIELD_AS(FIELD_STRUCT, TimeRequest, perturbation, &perturbation_codec),
                  FIELD(TimeRequest, deadline_us)),
    REPLY_CODEC(TimeReply, FIELD(TimeReply, status), FIELD(TimeReply, note),
                FIELD(TimeReply, time_us), FIELD(TimeReply, mean_time_us),
                FIELD(TimeReply, busiest_link_us),
                FIELD_AS(FIELD_STRUCT, TimeReply, counters, &counters_codec),
                FIELD_PACKING(TrafficPair, TimeReply, traffic),
                FIELD_PACKING(double, TimeReply, explanation), FIELD(TimeReply, trace),
                FIELD_AS(FIELD_LIST, TimeReply, links, &link_use_codec))};

const JobType fit_job = {"fit",
                         REQUEST_CODEC(FitRequest, FIELD(FitRequest, ranks),
                                       FIELD_AS(FIELD_STRUCT, FitRequest, mapping, &mapping_codec)),
                         REPLY_CODEC(FitReply, FIELD(FitReply, model), FIELD(FitReply, peer),
                                     FIELD(FitReply, nearest), FIELD(FitReply, farthest))};

const Codec hosts_codec =
    CODEC(HostsReply, FIELD(HostsReply, hosts), FIELD(HostsReply, first_host),
          FIELD(HostsReply, last_host), FIELD(HostsReply, cores), FIELD(HostsReply, min_host_cores),
          FIELD(HostsReply, max_host_cores));
const Codec route_codec = CODEC(Route, FIELD(Route, to), FIELD(Route, links),
                                FIELD(Route, latency_us), FIELD(Route, bytes_per_second));

const JobType hosts_job = {
    "hosts", CODEC(RequestHead, FIELD(RequestHead, job)),
    REPLY_CODEC(HostsReply, {"summary", 0, FIELD_STRUCT, sizeof(HostsReply), &hosts_codec})};
const JobType routes_job = {
    "routes", CODEC(RequestHead, FIELD(RequestHead, job)),
    REPLY_CODEC(RoutesReply, FIELD_AS(FIELD_ARRAY, RoutesReply, routes, &route_codec))};
