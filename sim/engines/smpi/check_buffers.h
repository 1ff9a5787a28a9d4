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

/* The send buffer, or the root's in a bcast. It has no bytes if the rank has neither. */
typedef struct {
    const guint8 *start;
    gint64 bytes;
    const char *name;
} ReadOnly;

ReadOnly check_buffers_read_only(const CheckBuffers *buffers, int rank);

void check_buffers_verify(const CheckBuffers *buffers, Findings *findings);
