/* The symbolic engine's "check" job: a batch of trials in, findings out. */
#pragma once

#include "sim/engines/invocation/invocation.h"
#include "sim/findings/findings.h"

/* Runs one trial under every schedule that could matter. Returns whether the function declined.
 * Needs memory_prepare(). */
gboolean symbolic_check_trial(const Invocation *invocation, Findings *findings);

/* A JobHandler. */
gboolean symbolic_check_job(const Setup *setup, gconstpointer request, gpointer reply,
                            GError **error);
