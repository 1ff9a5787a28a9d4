/* The ranks' buffers before and after a run, against expectation.h. */
#pragma once

#include "sim/engines/symbolic/checker.h"

/* Gives `rank` its buffers and fills in its input. */
void verify_give_buffers(int rank, void *buffers[N_BUFFERS]);

/* After every rank has returned. Returns FALSE and the first wrong byte if a result is wrong. */
gboolean verify_results(ResultByte *wrong);
