/* The ranks' buffers before and after a run, against expectation.h. */
#pragma once

#include "sim/engines/symbolic/checker.h"

/* Gives `rank` its buffers and fills in its input. */
void verify_give_buffers(const CheckedCall *call, int rank, void *buffers[N_BUFFERS]);

/* Returns FALSE and the first wrong byte if the rank's result is wrong. */
gboolean verify_rank(const CheckedCall *call, int rank, ResultByte *wrong);

/* The running rank's buffers are no longer its function's to use. */
void verify_take_buffers(void);

/* verify_rank() for the last call, after every rank has returned, and whether they agree. */
gboolean verify_results(ResultByte *wrong);
