#include "algorithms/base/schedule.h"

#include <stdlib.h>

#include "algorithms/base/local.h"

/* Two between nodes, and two more if the step within a node overlaps collectives itself. */
enum { MAX_RUNNING = 4, FIRST_STEPS = 16 };

struct CollStep {
    CollStepKind kind;
    int peer;
    int earlier; /* the previous transfer of the same batch, counted from 1; 0 if there is none */
    void *to;
    const void *from;
    int64_t count;
    CollBatch transfer;
};

static void grow(const CollContext *ctx, CollSchedule *schedule)
{
    int capacity = (int)coll_max(FIRST_STEPS, 2 * (int64_t)schedule->capacity);
    CollStep *larger = malloc((size_t)capacity * sizeof(*larger));
    if (!larger) {
        coll_keep_error(ctx, MPI_ERR_NO_MEM);
        return;
    }
    /* Not realloc() or memcpy(), which the engines take for work on payload. */
    for (int i = 0; i < schedule->n_steps; i++)
        larger[i] = schedule->steps[i];
    free(schedule->steps);
    schedule->steps = larger;
    schedule->capacity = capacity;
}

static void record(const CollContext *ctx, CollStep step)
{
    CollSchedule *schedule = ctx->state->recording;
    if (schedule->n_steps == schedule->capacity)
        grow(ctx, schedule);
    if (schedule->n_steps < schedule->capacity)
        schedule->steps[schedule->n_steps++] = step;
}

void coll_record_transfer(const CollContext *ctx, CollBatch *batch, CollStepKind kind, void *buffer,
                          int64_t count, int peer)
{
    record(ctx, (CollStep){kind, peer, batch->count, .to = buffer, .count = count});
    batch->count = ctx->state->recording->n_steps;
}

void coll_record_wait(const CollContext *ctx, CollBatch *batch)
{
    if (batch->count > 0)
        record(ctx, (CollStep){COLL_STEP_WAIT, .earlier = batch->count});
    batch->count = 0;
}

void coll_record_work(const CollContext *ctx, CollStepKind kind, void *to, const void *from,
                      int64_t count)
{
    record(ctx, (CollStep){kind, .to = to, .from = from, .count = count});
}

/* Returns a transfer that the step still waits for, or NULL once it is done. */
static CollBatch *run_step(const CollContext *ctx, CollStep *steps, CollStep *step)
{
    switch (step->kind) {
    case COLL_STEP_SEND:
        coll_isend(ctx, &step->transfer, step->to, step->count, step->peer);
        break;
    case COLL_STEP_RECV:
        coll_irecv(ctx, &step->transfer, step->to, step->count, step->peer);
        break;
    case COLL_STEP_WAIT:
        for (; step->earlier > 0; step->earlier = steps[step->earlier - 1].earlier) {
            CollBatch *transfer = &steps[step->earlier - 1].transfer;
            if (transfer->count > 0)
                return transfer;
            coll_wait(ctx, transfer);
        }
        break;
    case COLL_STEP_COPY:
        coll_copy(ctx, step->to, step->from, step->count);
        break;
    case COLL_STEP_REDUCE:
        coll_reduce(ctx, step->from, step->to, step->count);
        break;
    case COLL_STEP_FREE:
        coll_scratch_free(ctx, step->to);
    }
    return NULL;
}

/* Runs steps until one has to wait, and returns for what. NULL at the end. */
static CollBatch *advance(const CollContext *ctx, CollSchedule *schedule)
{
    CollCallState own = *ctx->state;
    own.channel = schedule->channel;
    own.running = NULL;
    CollContext communicator = {schedule->self, INT_MAX, .extent = ctx->extent, .state = &own};
    CollBatch *awaited = NULL;
    while (schedule->next < schedule->n_steps && !coll_failed(&communicator) &&
           !(awaited = run_step(&communicator, schedule->steps, &schedule->steps[schedule->next])))
        schedule->next++;
    coll_keep_error(ctx, own.error);
    return awaited;
}

/* Every party needs all of its requests, so it is enough to watch one of each. The schedules come
 * first, so that they advance even if the caller has nothing more to wait for. */
static void complete_any(const CollContext *ctx, CollBatch **awaited, int n)
{
    MPI_Request requests[MAX_RUNNING + 1];
    for (int i = 0; i < n; i++)
        requests[i] = coll_batch_requests(awaited[i])[awaited[i]->count - 1];
    int done = 0;
    coll_keep_error(ctx, MPI_Waitany(n, requests, &done, MPI_STATUS_IGNORE));
    if (!coll_failed(ctx))
        awaited[done]->count--;
}

/* Advances every schedule, and returns how many are then waiting. */
static int advance_all(const CollContext *ctx, CollBatch *awaited[MAX_RUNNING])
{
    int n = 0;
    for (CollSchedule *each = ctx->state->running; each && n < MAX_RUNNING; each = each->older) {
        awaited[n] = advance(ctx, each);
        n += awaited[n] != NULL;
    }
    return coll_failed(ctx) ? 0 : n;
}

void coll_advance_while_waiting(const CollContext *ctx, CollBatch *batch)
{
    CollBatch *awaited[MAX_RUNNING + 1];
    for (int n; batch->count > 0 && (n = advance_all(ctx, awaited)) > 0;) {
        awaited[n] = batch;
        complete_any(ctx, awaited, n + 1);
    }
}

void coll_start(const CollContext *ctx, CollSchedule *schedule, const CollChoice *choice,
                const CollCall *call)
{
    CollCallState *state = ctx->state;
    /* Within another schedule it becomes a part of that one. */
    if (state->recording) {
        coll_run_on(ctx, choice, call);
        return;
    }
    *schedule = (CollSchedule){.channel = 1 + (int)choice->algorithm->collective,
                               .self = coll_comm_rank(ctx, ctx->rank),
                               .older = state->running};
    state->recording = schedule;
    coll_run_on(ctx, choice, call);
    state->recording = NULL;
    state->running = schedule;
    advance(ctx, schedule);
}

void coll_finish(const CollContext *ctx, CollSchedule *schedule)
{
    if (!schedule->channel)
        return;
    CollBatch *awaited[MAX_RUNNING];
    for (int n; (n = advance_all(ctx, awaited)) > 0 && schedule->next < schedule->n_steps;)
        complete_any(ctx, awaited, n);
    if (ctx->state->running == schedule)
        ctx->state->running = schedule->older;
    for (CollSchedule *each = ctx->state->running; each; each = each->older)
        if (each->older == schedule)
            each->older = schedule->older;
    free(schedule->steps);
    *schedule = (CollSchedule){0};
}
