/* The keys that the results of every command that times have in common. */
#pragma once

#include "sim/case/setup.h"
#include "sim/worker/jobs.h"

#define SPREAD_KEYS(prefix) prefix "min_us", prefix "q1_us", prefix "q3_us", prefix "max_us"

/* All that the functions below add, in the order in which they end a CSV file. */
extern const char *const result_last_keys[];

/* "nodes" and "ppn". */
void result_add_nodes(JsonObject *row, const Setup *setup, const Case *call);

/* "samples", and the SPREAD_KEYS after `prefix`; nothing without --samples. */
void result_add_spread(JsonObject *row, const char *prefix, const Spread *spread);

/* "mean_time_us" after `prefix`, which is null unless the timing is ok, and the spread. */
void result_add_statistics(JsonObject *row, const char *prefix, const TimeReply *timing);
