/* Any bcast or reduce as a non-blocking collective. Its operations are first recorded, and then run
 * as far as they can whenever the rank waits for something, as under a library's progress engine.
 * Without a wait, nothing advances but the messages already posted. */
#pragma once

#include "algorithms/base/messages.h"

typedef enum {
    COLL_STEP_SEND,
    COLL_STEP_RECV,
    COLL_STEP_WAIT,
    COLL_STEP_COPY,
    COLL_STEP_REDUCE,
    COLL_STEP_FREE
} CollStepKind;

typedef struct CollStep CollStep;

/* Starts as {0}, and must stay where it is until it is finished. */
struct CollSchedule {
    CollStep *steps;
    int n_steps, capacity, next;
    int channel;
    int self; /* the rank in the communicator */
    CollSchedule *older;
};

/* Starts what coll_run_on() would run. A bcast and a reduce may be under way on one group at the
 * same time, but not two of a kind. */
void coll_start(const CollContext *ctx, CollSchedule *schedule, const CollChoice *choice,
                const CollCall *call);

/* Waits for its end. One that was never started is finished already. */
void coll_finish(const CollContext *ctx, CollSchedule *schedule);

/* For messages.c and local.c. While recording, a batch counts up to its latest step. */
void coll_record_transfer(const CollContext *ctx, CollBatch *batch, CollStepKind kind, void *buffer,
                          int64_t count, int peer);
void coll_record_wait(const CollContext *ctx, CollBatch *batch);
void coll_record_work(const CollContext *ctx, CollStepKind kind, void *to, const void *from,
                      int64_t count);

/* Returns when the batch has completed, or no schedule has anything left to do. */
void coll_advance_while_waiting(const CollContext *ctx, CollBatch *batch);
