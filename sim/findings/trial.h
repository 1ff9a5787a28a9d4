/* A trial is one case as `check` runs it. */
#pragma once

#include "sim/case/setup.h"
#include "sim/findings/findings.h"

gboolean trial_equal(const Case *a, const Case *b);

/* The bytes of all ranks' buffers together, at most. */
double trial_payload_bytes(const Case *call);

/* Trials travel packed, since one takes less time to run than to print. The reply is Findings. */
typedef struct {
    RequestHead head;
    GArray *trials;   /* without their algorithms */
    char *algorithms; /* one a line */
} CheckRequest;

extern const JobType check_job;

CheckRequest trial_pack(const Case *trials, guint n_trials);
void check_request_clear(gpointer request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckRequest, check_request_clear)

/* Gives the request's trials their algorithms back, and returns them. */
const GArray *trial_unpack(const CheckRequest *request);
