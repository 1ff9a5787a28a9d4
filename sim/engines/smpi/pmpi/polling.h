/* Tests and probes keep the clock running, which would hide a deadlock for ever. When very many in
 * a row have led nowhere, they are spaced ever wider, and after days of simulated time the ranks
 * that poll count as stuck. A loop that waits for a long transfer ends well before that. */
#pragma once

#include "sim/engines/smpi/pmpi/simulation.h"

/* A message has been sent, or a request has completed. */
void polling_note_progress(void);

/* Call before each test or probe that goes to SMPI. Never returns from an endless loop. */
void polling_step(SimulatedRank *self);

/* Likewise, for one that is answered without SMPI and takes no time. */
void polling_step_locally(SimulatedRank *self);

/* With the node model SMPI sees no test or probe, so these two do what it would: the first is
 * polling_step() and the call's time, and the second makes that longer after each failure. */
typedef enum { POLL_TEST, POLL_PROBE } PollKind;
void polling_pause(SimulatedRank *self, PollKind kind);
gboolean polling_count(SimulatedRank *self, gboolean succeeded);
