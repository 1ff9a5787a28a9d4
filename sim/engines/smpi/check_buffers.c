#include "sim/engines/smpi/check_buffers.h"

#include <string.h>

#include "sim/case/operations.h"
#include "sim/engines/smpi/check_heap.h"
#include "sim/engines/smpi/check_values.h"

enum { LEAST_MARGIN = 256, MOST_MARGIN = 1 << 14 };

/* A pattern of its own for each buffer shows when one's gaps are copied to another. */
static const guint8 patterns[N_BUFFERS] = {0xc3, 0x5a, 0x96};

typedef struct {
    guint8 *start;
    gint64 bytes, margin; /* the margin lies on both sides */
    gboolean ignored;     /* by MPI, on this rank */
    CaseTypeInfo element;
} Buffer;

struct CheckBuffers {
    const Layout *layout;
    const Case *call;
    const CaseTypeInfo *type;
    guint64 seed;
    Buffer (*of_rank)[N_BUFFERS];
};

/* The reduction of all positions over the first `ranks` ranks. */
typedef struct {
    Value *values;
    int ranks;
} PrefixReduction;

static Buffer buffer_new(const Layout *layout, int rank, BufferRole role)
{
    const Case *call = layout->call;
    CaseTypeInfo element = circumstances_has_other_type(call, rank, role)
                               ? circumstances_other_type(call).element
                               : case_types[call->type];
    gint64 elements = layout_elements(layout, rank, role);
    gboolean ignored = elements == BUFFER_UNUSED;
    gint64 bytes = (ignored ? (role == BUFFER_RECV) * call->count : elements) * element.extent;
    gint64 margin = CLAMP(bytes / 16 * 16, LEAST_MARGIN, MOST_MARGIN);
    guint8 *start = (guint8 *)g_malloc(bytes + 2 * margin) + margin;
    check_heap_add_buffer(start, bytes, margin, expectation_buffer_name(call, role), ignored);
    return (Buffer){start, bytes, margin, ignored, element};
}

CheckBuffers *check_buffers_new(const Invocation *invocation)
{
    const Case *call = &invocation->call;
    CheckBuffers *buffers = g_new(CheckBuffers, 1);
    *buffers = (CheckBuffers){&invocation->layout, call, &case_types[call->type], 0,
                              g_malloc_n(call->ranks, sizeof *buffers->of_rank)};
    for (int rank = 0; rank < call->ranks; rank++)
        for (BufferRole role = 0; role < N_BUFFERS; role++)
            buffers->of_rank[rank][role] = buffer_new(&invocation->layout, rank, role);
    return buffers;
}

void check_buffers_of_rank(const CheckBuffers *buffers, int rank, void *addresses[N_BUFFERS])
{
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        addresses[role] = buffers->of_rank[rank][role].start;
}

/* What a rank brings in place may be overwritten. */
static gboolean is_read_only(const CheckBuffers *buffers, const Span *input)
{
    return input->length > 0 &&
           (input->role == BUFFER_SEND || !buffers->layout->info->has_in_place);
}

ReadOnly check_buffers_read_only(const CheckBuffers *buffers, int rank)
{
    Span input = expectation_input(buffers->layout, rank);
    if (!is_read_only(buffers, &input))
        return (ReadOnly){0};
    const Buffer *buffer = &buffers->of_rank[rank][input.role];
    return (ReadOnly){buffer->start, buffer->bytes,
                      expectation_buffer_name(buffers->call, input.role)};
}

static guint8 *element_of(const CheckBuffers *buffers, int rank, const Span *span, gint64 index)
{
    const Buffer *buffer = &buffers->of_rank[rank][span->role];
    return buffer->start + (span->start + index) * buffer->element.extent + buffer->element.offset;
}

static Value input_at(const CheckBuffers *buffers, int rank, gint64 position)
{
    gboolean reduces = buffers->layout->info->reduces;
    return value_make(buffers->call, buffers->seed, reduces ? rank : 0, position);
}

void check_buffers_fill(CheckBuffers *buffers, guint64 seed)
{
    buffers->seed = seed;
    for (int rank = 0; rank < buffers->call->ranks; rank++) {
        for (BufferRole role = 0; role < N_BUFFERS; role++) {
            const Buffer *buffer = &buffers->of_rank[rank][role];
            memset(buffer->start - buffer->margin, patterns[role],
                   buffer->bytes + 2 * buffer->margin);
        }
        Span input = expectation_input(buffers->layout, rank);
        for (gint64 i = 0; i < input.length; i++) {
            Value value = input_at(buffers, rank, input.position + i);
            memcpy(element_of(buffers, rank, &input, i), value.bytes, buffers->type->size);
        }
    }
}

static void verify_surroundings(const CheckBuffers *buffers, int rank, BufferRole role,
                                Findings *findings)
{
    const Buffer *buffer = &buffers->of_rank[rank][role];
    const CaseTypeInfo *type = &buffer->element;
    const char *name = expectation_buffer_name(buffers->call, role);
    for (gint64 at = -buffer->margin; at < buffer->bytes + buffer->margin; at++) {
        if (at >= 0 && at < buffer->bytes && !buffer->ignored && at % type->extent == type->offset)
            at += type->size - 1;
        else if (buffer->start[at] == patterns[role])
            continue;
        else if (buffer->ignored)
            FINDINGS_ADD(findings, FAULT_OUT_OF_BOUNDS,
                         "rank %d wrote to its %s, an argument that MPI ignores on this rank", rank,
                         name);
        else if (at < 0 || at >= buffer->bytes)
            FINDINGS_ADD(findings, FAULT_OUT_OF_BOUNDS,
                         "rank %d wrote byte %" G_GINT64_FORMAT " of its %" G_GINT64_FORMAT
                         "-byte %s",
                         rank, at, buffer->bytes, name);
        else
            FINDINGS_ADD(
                findings, role == BUFFER_SEND ? FAULT_INPUT_MODIFIED : WARNING_GAPS_WRITTEN,
                "rank %d overwrote a gap of the datatype, in byte %" G_GINT64_FORMAT " of its %s",
                rank, at, name);
    }
}

static void verify_gaps(const CheckBuffers *buffers, int rank, Findings *findings)
{
    Span gap;
    for (int index = 0; expectation_gap(buffers->layout, rank, index, &gap); index++)
        for (gint64 i = 0; i < gap.length; i++)
            for (int at = 0; at < buffers->type->size; at++)
                if (element_of(buffers, rank, &gap, i)[at] != patterns[BUFFER_RECV])
                    FINDINGS_ADD(findings, FAULT_OUT_OF_BOUNDS,
                                 "rank %d wrote to the gap between its blocks in element "
                                 "%" G_GINT64_FORMAT " of its receive buffer",
                                 rank, gap.start + i);
}

static void verify_input(const CheckBuffers *buffers, int rank, Findings *findings)
{
    Span input = expectation_input(buffers->layout, rank);
    for (gint64 i = 0; is_read_only(buffers, &input) && i < input.length; i++) {
        Value value = input_at(buffers, rank, input.position + i);
        if (!value_matches(buffers->call, element_of(buffers, rank, &input, i), &value, 1))
            FINDINGS_ADD(findings, FAULT_INPUT_MODIFIED,
                         "rank %d changed element %" G_GINT64_FORMAT " of its %s", rank, i,
                         expectation_buffer_name(buffers->call, input.role));
    }
}

/* Ranks are verified in rising order, so a prefix only ever grows. */
static void extend(const CheckBuffers *buffers, PrefixReduction *prefix, int ranks)
{
    gint64 length = expectation_input(buffers->layout, 0).length;
    if (!prefix->values)
        prefix->values = g_new(Value, length + 1);
    for (; prefix->ranks < ranks; prefix->ranks++) {
        for (gint64 position = 0; position < length; position++) {
            Value value = input_at(buffers, prefix->ranks, position);
            if (prefix->ranks == 0)
                prefix->values[position] = value;
            else
                value_accumulate(buffers->call, &prefix->values[position], &value);
        }
    }
}

static gboolean verify_span(const CheckBuffers *buffers, int rank, const Span *span,
                            PrefixReduction *prefix, Findings *findings)
{
    const Case *call = buffers->call;
    gboolean reduces = coll_collectives[call->collective].reduces;
    if (reduces)
        extend(buffers, prefix, span->last_rank + 1);
    for (gint64 i = 0; i < span->length; i++) {
        Value due =
            reduces ? prefix->values[span->position + i] : input_at(buffers, 0, span->position + i);
        const guint8 *found = element_of(buffers, rank, span, i);
        if (value_matches(call, found, &due, reduces ? prefix->ranks : 1))
            continue;
        g_autofree char *found_text = value_describe(call, found);
        g_autofree char *due_text = value_describe(call, due.bytes);
        FINDINGS_ADD(findings, FAULT_WRONG_RESULT,
                     "on rank %d element %" G_GINT64_FORMAT " of the %s is %s and should be %s",
                     rank, span->start + i, expectation_buffer_name(call, span->role), found_text,
                     due_text);
        return FALSE;
    }
    return TRUE;
}

static void verify_agreement(const CheckBuffers *buffers, BufferRole role, Findings *findings)
{
    Span all = {.role = role};
    for (int rank = 1; rank < buffers->call->ranks; rank++)
        for (gint64 i = 0; i < buffers->call->count; i++)
            if (memcmp(element_of(buffers, 0, &all, i), element_of(buffers, rank, &all, i),
                       buffers->type->size) != 0)
                FINDINGS_ADD(findings, FAULT_RANK_MISMATCH,
                             "ranks 0 and %d round element %" G_GINT64_FORMAT " differently: they "
                             "group the sum in different ways",
                             rank, i);
}

void check_buffers_verify(const CheckBuffers *buffers, Findings *findings)
{
    PrefixReduction prefixes[N_BUFFERS] = {{0}};
    gboolean right = TRUE;
    for (int rank = 0; rank < buffers->call->ranks; rank++) {
        for (BufferRole role = 0; role < N_BUFFERS; role++)
            verify_surroundings(buffers, rank, role, findings);
        verify_gaps(buffers, rank, findings);
        verify_input(buffers, rank, findings);
        Span span;
        for (int i = 0; right && expectation_output(buffers->layout, rank, i, &span); i++)
            right = verify_span(buffers, rank, &span, &prefixes[span.role], findings);
    }
    BufferRole agreed = expectation_agreed_buffer(buffers->call);
    if (right && agreed != N_BUFFERS && !operation_is_exact(buffers->call))
        verify_agreement(buffers, agreed, findings);
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        g_free(prefixes[role].values);
}
