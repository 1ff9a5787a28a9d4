#include "sim/engines/smpi/pmpi/local_work.h"

#include <simgrid/actor.h>

#include "sim/engines/machine/effects.h"
#include "sim/engines/smpi/pmpi/inspector.h"
#include "sim/engines/smpi/pmpi/node_timeline.h"
#include "sim/engines/smpi/pmpi/recorder.h"
#include "sim/support/exhaustion.h"

#define COLLSIM_DEFINES_HOOKS
#include "sim/engines/common/hooks.h"

SimulatedRank *timed_self(void)
{
    SimulatedRank *self = simulation_self();
    return self && self->simulation->payload ? self : NULL;
}

/* Sleeping, unlike smpi_execute(), does not depend on the host's speed or core count. */
static void spend(SimulatedRank *self, SpanKind kind, gint64 bytes, double rate)
{
    gint64 largest_buffer = self->simulation->payload->largest_buffer;
    if (!self->simulation->has_node) {
        sg_actor_sleep_for((double)bytes / rate / memory_speedup(effects_memory(), largest_buffer));
    } else if (bytes > 0) {
        core_run(&self->core, bytes, rate);
        node_timeline_wait_before(self, core_least_seconds(&self->core, bytes, rate));
    }
    recorder_work(self, kind, bytes);
}

/* A timeline shows the clearing of fresh pages as a copy of no bytes. */
static void spend_on_allocation(const SimulatedRank *self, size_t size)
{
    double seconds = self ? memory_allocation_time(effects_memory(), (gint64)size) : 0;
    if (seconds > 0) {
        sg_actor_sleep_for(seconds);
        recorder_work(self, SPAN_COPY, 0);
    }
}

void local_copy(SimulatedRank *self, void *to, const void *from, gint64 bytes)
{
    Payload *payload = self->simulation->payload;
    if (payload_copy(payload, self->rank, to, from, bytes)) {
        payload->meter->bytes_copied += bytes;
        spend(self, SPAN_COPY, bytes, self->rates.copy);
    }
}

int MPI_Reduce_local(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    SimulatedRank *self = simulation_self();
    Payload *payload = self ? self->simulation->payload : NULL;
    int code = count < 0 ? MPI_ERR_COUNT : MPI_SUCCESS;
    if (inspector && count > 0)
        inspector->reduce((Data){inout, count, type}, (Data){(void *)in, count, type});
    if (count > 0 &&
        (!payload || payload_reduce(payload, self->rank, in, inout, bytes_of(count, type))))
        code = PMPI_Reduce_local(in, inout, count, type, op);
    if (count > 0 && payload) {
        payload->meter->bytes_reduced += bytes_of(count, type);
        spend(self, SPAN_REDUCE, bytes_of(count, type), self->rates.reduce);
    }
    return self ? simulation_note_result(self, __func__, code) : code;
}

int MPI_Alloc_mem(MPI_Aint size, G_GNUC_UNUSED MPI_Info info, void *baseptr)
{
    const SimulatedRank *self = timed_self();
    spend_on_allocation(self, size);
    void *block = self ? payload_alloc_mem(self->simulation->payload, self->rank, size)
                       : collsim_malloc(MAX(size, 1));
    *(void **)baseptr = block;
    return block ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

int MPI_Free_mem(void *base)
{
    collsim_free(base);
    return MPI_SUCCESS;
}

void *collsim_malloc(size_t size)
{
    if (inspector)
        return inspector->allocate(size, FALSE);
    const SimulatedRank *self = timed_self();
    spend_on_allocation(self, size);
    return self ? payload_malloc(self->simulation->payload, self->rank, size)
                : exhaustion_check(malloc(size), size);
}

void *collsim_calloc(size_t count, size_t size)
{
    const SimulatedRank *self = timed_self();
    gsize bytes;
    if (!g_size_checked_mul(&bytes, count, size))
        return NULL;
    if (inspector)
        return inspector->allocate(bytes, TRUE);
    spend_on_allocation(self, bytes);
    return self ? payload_malloc(self->simulation->payload, self->rank, bytes)
                : exhaustion_check(calloc(count, size), bytes);
}

void *collsim_realloc(void *block, size_t size)
{
    if (inspector)
        return inspector->reallocate(block, size);
    const SimulatedRank *self = timed_self();
    return self ? payload_realloc(self->simulation->payload, self->rank, block, size)
                : exhaustion_check(realloc(block, size), size);
}

void collsim_free(void *block)
{
    const SimulatedRank *self = timed_self();
    if (self)
        payload_release(self->simulation->payload, self->rank, block);
    else if (inspector)
        inspector->deallocate(block);
    else
        free(block);
}

static void *copy(void *to, const void *from, size_t size, gboolean may_overlap)
{
    if (inspector)
        inspector->copy(to, from, size, may_overlap);
    SimulatedRank *self = timed_self();
    if (!self)
        return memmove(to, from, size);
    local_copy(self, to, from, (gint64)size);
    return to;
}

void *collsim_memcpy(void *to, const void *from, size_t size)
{
    return copy(to, from, size, FALSE);
}

void *collsim_memmove(void *to, const void *from, size_t size)
{
    return copy(to, from, size, TRUE);
}
