/* A trial is one case as `check` runs it: the call, and where the ranks live. */
#pragma once

#include "sim/case/case.h"
#include "sim/case/setup.h"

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

/* A "check" request. Trials travel packed, since one takes less time to run than to print. */
JsonObject *trial_pack(const Trial *trials, guint n_trials);
GArray *trial_unpack(JsonObject *request);
