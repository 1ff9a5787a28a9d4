/* Rebuilds a Timeline from what MPI calls show of a run on SMPI. Each function does nothing unless
 * the simulation has a recorder.
 *
 * SMPI does not tell when a message arrived if nobody was waiting for it. Such an arrival is placed
 * by the route's latency and bandwidth; it is never on the critical path. */
#pragma once

#include "sim/engines/smpi/pmpi/operation.h"
#include "sim/timeline/timeline.h"

Recorder *recorder_new(const CollNodeMap *nodes, int ranks);
Timeline *recorder_timeline(const Recorder *recorder);

/* The links that were busy longest, as LinkUse. */
GArray *recorder_busiest_links(const Recorder *recorder, double seconds);

/* A copy, a reduction or a wait for no one message has just ended. */
void recorder_work(const SimulatedRank *self, SpanKind kind, gint64 bytes);

/* Around each send. The first gives it a `message`, which its receive takes over at the match. */
void recorder_before_send(Operation *send, gboolean synchronous);
void recorder_after_send(const Operation *send, gboolean blocked);

/* SMPI has completed the operation's request. */
void recorder_complete(const Operation *operation);

/* For node_timeline.h. */
gint64 recorder_picoseconds(double seconds);
void recorder_load_links(const Operation *send);
