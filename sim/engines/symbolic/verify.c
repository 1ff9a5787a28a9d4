#include "sim/engines/symbolic/verify.h"

#include "sim/case/operations.h"
#include "sim/engines/symbolic/provenance.h"
#include "sim/engines/symbolic/reduction.h"

static gboolean reduces(void)
{
    return coll_collectives[checker.call->collective].reduces;
}

/* Spans count elements of `checker.type`. A buffer may have another type of that signature. */
static Access access_of(int rank, const Span *span)
{
    Block *block = memory_buffer(rank, span->role);
    Access access = {.type = block->type, .bytes = span->length * checker.type->size};
    access_place(&access, block,
                 span->start * checker.type->size / block->type->size * block->type->extent);
    return access;
}

static gint64 shift_of(const Span *span)
{
    return (gint64)((guint64)span->position * checker.type->size);
}

static void *give_buffer(const CheckedCall *call, int rank, BufferRole role)
{
    const Layout *layout = &call->invocation->layout;
    gint64 elements = layout_elements(layout, rank, role);
    if (role == BUFFER_TOTAL && elements == BUFFER_UNUSED)
        return NULL;
    MPI_Datatype type = checker.type;
    if (elements != BUFFER_UNUSED && circumstances_has_other_type(layout->call, rank, role)) {
        type = call->handles.other_type;
        elements /= type->size / checker.type->size;
    }
    Block *block = memory_add_buffer(rank, role, elements, type);
    gboolean is_broadcast = layout->info->has_data && !layout->info->has_in_place;
    block->is_input = role == BUFFER_SEND || (is_broadcast && rank == layout->call->root);
    return (void *)block->base;
}

void verify_give_buffers(const CheckedCall *call, int rank, void *buffers[N_BUFFERS])
{
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        buffers[role] = give_buffer(call, rank, role);
    Span input = expectation_input(&call->invocation->layout, rank);
    if (input.length == 0)
        return;
    input.position += call->first_position;
    Content content = reduces() ? reduction_input(rank) : content_of_kind(CONTENT_DATA);
    content.shift = shift_of(&input);
    Access access = access_of(rank, &input);
    symbolic_payload_put(&access, 0, access.bytes, content);
}

void verify_take_buffers(void)
{
    for (BufferRole role = 0; role < N_BUFFERS; role++)
        if (memory_buffer(runtime_rank(), role))
            memory_release(memory_buffer(runtime_rank(), role));
}

static const char *explain_data(const Extent *piece, const Span *span)
{
    gint64 size = checker.type->size, shift = piece->content.shift;
    gint64 found = (piece->start + shift) / size, due = span->position + piece->start / size;
    if (piece->content.spacing || shift % size != 0)
        return "holds data that is out of step with its elements";
    gboolean is_earlier = checker_is_earlier(due);
    if (checker_is_earlier(found) != is_earlier)
        return is_earlier ? "holds data of the call that follows" : "holds data of the call before";
    const CheckedCall *call = is_earlier ? &checker.earlier : &checker.last;
    found -= call->first_position;
    due -= call->first_position;
    if (!reduces())
        return region_printf(
            "starts with %s, where %s belongs",
            region_keep(expectation_describe_position(&call->invocation->layout, found)),
            region_keep(expectation_describe_position(&call->invocation->layout, due)));
    if (found != due)
        return region_printf("starts with data of input element %" G_GINT64_FORMAT
                             ", where that of element %" G_GINT64_FORMAT " belongs",
                             found, due);
    return provenance_explain(piece->content.members, span->first_rank, span->last_rank);
}

static const char *explain(const Extent *piece, const Span *span)
{
    switch ((ContentKind)piece->content.kind) {
    case CONTENT_UNWRITTEN:
        return "was never written";
    case CONTENT_UNDEFINED:
        return "is a copy of memory that was never written";
    case CONTENT_POISONED:
        return region_printf("comes from %s", reduction_explain(&piece->content));
    case CONTENT_GARBLED:
        return "holds data that is out of step with its elements";
    case CONTENT_DATA:
        return explain_data(piece, span);
    default:
        return "holds values that do not come from the inputs";
    }
}

static void report_piece(FindingKind kind, int rank, const Span *span, const Extent *piece)
{
    /* A run that is repeated to explain has a better text for the same fault. */
    const Finding *first = &checker.findings->first[kind];
    if (!findings_mark(checker.findings, kind) &&
        !(checker.watched && first->trial == checker.findings->ran))
        return;
    Access access = access_of(rank, span);
    Access part = access_part(&access, piece->start, piece->end);
    findings_describe(checker.findings, kind, "on rank %d the result %sin %s %s%s%s", rank,
                      checker_is_earlier(span->position) ? "of the first call " : "",
                      access_describe(&part), explain(piece, span),
                      checker.last_writer ? "; last written at " : "",
                      checker.last_writer ? checker.last_writer : "");
}

static gboolean verify_span(int rank, const Span *span, ResultByte *wrong)
{
    Access access = access_of(rank, span);
    SymbolicPayload *payload = symbolic_payload_read(&access);
    guint64 members = reduces() ? provenance_of_ranks(span->first_rank, span->last_rank) : 0;
    for (const Extent *piece = payload->pieces; piece < payload->pieces + payload->length;
         piece++) {
        const Content *content = &piece->content;
        if (content->kind == CONTENT_DATA && content->shift == shift_of(span) &&
            content->members == members && !content->spacing)
            continue;
        if (content->kind == CONTENT_UNDEFINED)
            report_piece(FAULT_UNINITIALIZED, rank, span, piece);
        report_piece(FAULT_WRONG_RESULT, rank, span, piece);
        *wrong =
            (ResultByte){rank, span->role, access_part(&access, piece->start, piece->end).start};
        return FALSE;
    }
    symbolic_payload_free(payload);
    return TRUE;
}

static void verify_gap(int rank, const Span *gap)
{
    Access access = access_of(rank, gap);
    SymbolicPayload *payload = symbolic_payload_read(&access);
    if (payload->kinds != 1U << CONTENT_UNWRITTEN)
        FINDINGS_ADD(checker.findings, FAULT_OUT_OF_BOUNDS,
                     "rank %d wrote to the gap between its blocks in %s", rank,
                     access_describe(&access));
    symbolic_payload_free(payload);
}

static void verify_agreement(BufferRole role)
{
    Span all = {.role = role, .length = checker.call->count};
    Access access = access_of(0, &all);
    SymbolicPayload *first = symbolic_payload_read(&access);
    for (int rank = 1; rank < checker.call->ranks; rank++) {
        access = access_of(rank, &all);
        SymbolicPayload *other = symbolic_payload_read(&access);
        for (PayloadWalk walk = {.a = first, .b = other}; symbolic_payload_walk(&walk);) {
            if (walk.of_a->grouping == walk.of_b->grouping)
                continue;
            Access part = access_part(&access, walk.start, walk.end);
            FINDINGS_ADD(checker.findings, FAULT_RANK_MISMATCH,
                         "rank %d groups the reduction differently from rank 0 in %s, so in "
                         "floating point the two would get different results",
                         rank, access_describe(&part));
            return;
        }
        symbolic_payload_free(other);
    }
}

gboolean verify_rank(const CheckedCall *call, int rank, ResultByte *wrong)
{
    const Layout *layout = &call->invocation->layout;
    Span span;
    for (int i = 0; expectation_gap(layout, rank, i, &span); i++)
        verify_gap(rank, &span);
    for (int i = 0; expectation_output(layout, rank, i, &span); i++) {
        span.position += call->first_position;
        if (span.length > 0 && !verify_span(rank, &span, wrong))
            return FALSE;
    }
    return TRUE;
}

gboolean verify_results(ResultByte *wrong)
{
    for (int rank = 0; rank < checker.call->ranks; rank++)
        if (!verify_rank(&checker.last, rank, wrong))
            return FALSE;
    BufferRole agreed = expectation_agreed_buffer(checker.call);
    if (agreed != N_BUFFERS && checker.call->count > 0 && !operation_is_exact(checker.call))
        verify_agreement(agreed);
    return TRUE;
}
