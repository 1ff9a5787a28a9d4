/* Local work. */
#include "sim/engines/timed/processors.h"

#include "sim/engines/timed/arithmetic.h"

enum { MAX_TIMELINE_SPANS = 1 << 26 };

Processors processors;

void processors_record(int rank, SpanKind kind, gint64 bytes, int message)
{
    if (processors.timeline->spans->len + processors.timeline->messages->len >= MAX_TIMELINE_SPANS)
        runtime_stop(RUN_TOO_LARGE,
                     "passed the limit of %d steps for --explain and --trace; use fewer ranks",
                     MAX_TIMELINE_SPANS);
    timeline_add_span(processors.timeline, rank, kind, processors.clocks[rank], bytes, message);
}

static Ticks local_work(double seconds_per_byte, gint64 bytes)
{
    return ticks_from_seconds(processors.local_scale * seconds_per_byte * (double)bytes);
}

void processors_copy(void *to, const void *from, size_t size, gboolean may_overlap G_GNUC_UNUSED)
{
    int rank = runtime_rank();
    if (!payload_copy(processors.payload, rank, to, from, size))
        return;
    processors.meter->bytes_copied += (gint64)size;
    processors_spend(rank, SPAN_COPY, local_work(processors.machine.copy_per_byte, (gint64)size),
                     (gint64)size, TIMELINE_NONE);
}

static void reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    int rank = runtime_rank();
    if (count > 0 && !payload_is_unbacked(processors.payload, inout) &&
        payload_reduce(processors.payload, rank, in, inout, (size_t)count * type->size) &&
        !arithmetic_reduce(in, inout, count, type, op))
        runtime_stop(RUN_UNSUPPORTED,
                     "reduced its own %s data with %s, which this engine lacks; use --engine smpi",
                     type->name, op->name);
    gint64 bytes = (gint64)count * type->size;
    processors.meter->bytes_reduced += bytes;
    processors_spend(rank, SPAN_REDUCE, local_work(processors.machine.reduce_per_byte, bytes),
                     bytes, TIMELINE_NONE);
}

/* A timeline shows the clearing of fresh pages as a copy of no bytes. */
static void charge_allocation(size_t bytes)
{
    double seconds = memory_allocation_time(&processors.machine.effects.memory, (gint64)bytes);
    processors_spend(runtime_rank(), SPAN_COPY, ticks_from_seconds(seconds), 0, TIMELINE_NONE);
}

static void *allocate_payload(size_t bytes)
{
    charge_allocation(bytes);
    return payload_alloc_mem(processors.payload, runtime_rank(), bytes);
}

static void *allocate(size_t bytes, gboolean zeroed G_GNUC_UNUSED)
{
    charge_allocation(bytes);
    return payload_malloc(processors.payload, runtime_rank(), bytes);
}

static void *reallocate(void *block, size_t bytes)
{
    return payload_realloc(processors.payload, runtime_rank(), block, bytes);
}

static void deallocate(void *block)
{
    payload_release(processors.payload, runtime_rank(), block);
}

void processors_observe_local_work(Observer *observer)
{
    observer->reduce = reduce;
    observer->copy = processors_copy;
    observer->allocate_payload = allocate_payload;
    observer->allocate = allocate;
    observer->reallocate = reallocate;
    observer->free_payload = observer->deallocate = deallocate;
}
