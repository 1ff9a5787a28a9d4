/* Local work. */
#include "sim/engines/timed/processors.h"

#include "sim/engines/runtime/arithmetic.h"
#include "sim/engines/timed/cores.h"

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

/* Work that would take `alone` if the rank had its node to itself. */
G_GNUC_NO_INLINE static void work_among_others(int rank, SpanKind kind, gint64 bytes,
                                               double per_byte, Ticks alone)
{
    if (host_of(rank)->ranks > 1 && bytes > 0 &&
        node_is_described(&processors.machine.effects.node)) {
        Ticks start = processors.clocks[rank], taken = cores_work(start, bytes, per_byte) - start;
        alone = MIN(alone, taken);
        processors_spend(rank, SPAN_WAIT, taken - alone, bytes, TIMELINE_NONE);
    }
    processors_spend(rank, kind, alone, bytes, TIMELINE_NONE);
    if (processors.noise.mean > 0)
        processors_spend(rank, SPAN_WAIT, noise_delay(&processors.noise, alone), 0, TIMELINE_NONE);
}

G_ALWAYS_INLINE static inline void work(int rank, SpanKind kind, gint64 bytes)
{
    const Host *host = host_of(rank);
    double per_byte = host_per_byte(host, kind == SPAN_COPY ? host->costs.copy_per_byte
                                                            : host->costs.reduce_per_byte);
    Ticks alone = ticks_from_seconds(per_byte * (double)bytes);
    if (host->ranks > 1 || G_UNLIKELY(processors.noise.mean > 0))
        work_among_others(rank, kind, bytes, per_byte, alone);
    else
        processors_spend(rank, kind, alone, bytes, TIMELINE_NONE);
}

void processors_charge_copy(gint64 bytes)
{
    processors.meter->bytes_copied += bytes;
    work(runtime_rank(), SPAN_COPY, bytes);
}

void processors_copy(void *to, const void *from, size_t size, gboolean may_overlap G_GNUC_UNUSED)
{
    if (payload_copy(processors.payload, runtime_rank(), to, from, size))
        processors_charge_copy((gint64)size);
}

G_GNUC_NO_INLINE static gboolean has_real_operands(const void *in, void *inout, gint64 bytes,
                                                   MPI_Datatype type)
{
    ByteSpan span = datatype_span(type, 0, bytes);
    return payload_reduce(processors.payload, runtime_rank(), buffer_at(in, span.low),
                          buffer_at(inout, span.low), span.high - span.low);
}

static void reduce(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    int rank = runtime_rank();
    gint64 bytes = count * type->size;
    if (bytes > 0 && !payload_is_unbacked(processors.payload, inout) &&
        has_real_operands(in, inout, bytes, type) && !arithmetic_reduce(in, inout, count, type, op))
        runtime_stop(RUN_BAD_ARGUMENT, "reduced its own data with %s, which is not defined on %s",
                     op->name, type->name);
    processors.meter->bytes_reduced += bytes;
    work(rank, SPAN_REDUCE, bytes);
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
