/* A trial is one case as `check` runs it: the call, and where the ranks live. */
#pragma once

#include "sim/case/case.h"
#include "sim/case/setup.h"
#include "sim/findings/findings.h"

typedef struct {
    Case call;
    int ppn;
    Placement placement;
} Trial;

gboolean trial_equal(const Trial *a, const Trial *b);

/* The bytes of all ranks' buffers together, at most. */
double trial_payload_bytes(const Trial *trial);

/* `setup` with the trial's placement. Borrows everything from `setup`. */
Setup trial_setup(const Trial *trial, const Setup *setup);

/* Trials travel packed, since one takes less time to run than to print. The reply is Findings. */
typedef struct {
    RequestHead head;
    GArray *trials;   /* without their algorithms */
    char *algorithms; /* one a line */
} CheckRequest;

extern const JobType check_job;

CheckRequest trial_pack(const Trial *trials, guint n_trials);
void check_request_clear(gpointer request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckRequest, check_request_clear)

/* Gives the request's trials their algorithms back, and returns them. */
const GArray *trial_unpack(const CheckRequest *request);
