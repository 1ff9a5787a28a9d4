/* All ranks' buffers with real data, and what they must hold afterwards. */
#pragma once

#include "sim/case/expectation.h"
#include "sim/engines/invocation/invocation.h"
#include "sim/findings/findings.h"

typedef struct CheckBuffers CheckBuffers;

CheckBuffers *check_buffers_new(const Invocation *invocation);

/* Fills in the inputs that `seed` stands for, and a pattern everywhere else. */
void check_buffers_fill(CheckBuffers *buffers, guint64 seed);

void check_buffers_of_rank(const CheckBuffers *buffers, int rank, void *addresses[N_BUFFERS]);

void check_buffers_verify(const CheckBuffers *buffers, Findings *findings);
