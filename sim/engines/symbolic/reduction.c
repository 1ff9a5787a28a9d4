#include "sim/engines/symbolic/reduction.h"

#include "sim/case/operations.h"
#include "sim/engines/runtime/arithmetic.h"
#include "sim/engines/symbolic/budget.h"
#include "sim/engines/symbolic/provenance.h"
#include "sim/findings/mix.h"

enum { MOST_REASONS = 4096 };

/* The grouping of a finished result that equals the first one finished at its position. */
enum { GROUPING_AGREED = 0 };

static struct {
    gboolean tracks_grouping;
    guint64 everyone;
    /* By position, the grouping of the first finished result. Blocks of a ring are each grouped in
     * their own way; marked as agreed, they merge again. */
    RangeMap first_finished;
    guint64 poisoned;
    const char *reasons[MOST_REASONS];
} state;

void reduction_begin(void)
{
    state.tracks_grouping =
        expectation_agreed_buffer(checker.call) != N_BUFFERS && !operation_is_exact(checker.call);
    state.everyone = provenance_of_ranks(0, checker.call->ranks - 1);
    state.poisoned = 0;
    range_map_init(&state.first_finished, G_MAXINT64, content_of_kind(CONTENT_UNWRITTEN));
}

Content reduction_input(int rank)
{
    return (Content){.members = provenance_of_ranks(rank, rank),
                     .grouping = state.tracks_grouping ? mix(rank) >> 8 : 0,
                     .kind = CONTENT_DATA};
}

const char *reduction_explain(const Content *poisoned)
{
    return checker.watched && poisoned->members < MOST_REASONS ? state.reasons[poisoned->members]
                                                               : "a faulty reduction";
}

static gboolean wants_reason(void)
{
    return checker.watched && state.poisoned < MOST_REASONS;
}

static Content poison(const char *reason)
{
    if (wants_reason())
        state.reasons[state.poisoned] = region_printf("rank %d's reduction at %s, which %s",
                                                      runtime_rank(), checker_here(), reason);
    return (Content){.members = state.poisoned++, .kind = CONTENT_POISONED};
}

static Content combine_data(const Content *in, const Content *inout, gint64 offset)
{
    gint64 size = checker.type->size;
    if (in->spacing || inout->spacing || in->shift % size != 0 ||
        (in->shift != inout->shift && inout->shift % size != 0))
        return poison("starts in the middle of an element");
    if (checker_is_earlier((offset + in->shift) / size) !=
        checker_is_earlier((offset + inout->shift) / size))
        return poison("combines the data of two calls in a row");
    if (in->shift != inout->shift)
        return poison(!wants_reason()
                          ? NULL
                          : region_printf("combines element %" G_GINT64_FORMAT
                                          " of some inputs with element %" G_GINT64_FORMAT
                                          " of others",
                                          (offset + in->shift) / size % EARLIER_POSITIONS,
                                          (offset + inout->shift) / size % EARLIER_POSITIONS));
    Content result = {in->shift, provenance_combine(in->members, inout->members),
                      .kind = CONTENT_DATA};
    if (state.tracks_grouping) {
        /* In floating point a + b is b + a: only the grouping matters. */
        guint64 left = in->grouping, right = inout->grouping;
        gboolean swap = checker.op->commutative && left > right;
        result.grouping = mix_pair(swap ? right : left, swap ? left : right) >> 8;
    }
    return result;
}

/* For operands that are not both data. */
static Content combine_other(const PayloadWalk *walk, const Access *source, const Access *target)
{
    const Content *in = walk->of_a, *inout = walk->of_b;
    if (content_is_unwritten(in) || content_is_unwritten(inout)) {
        Access part =
            access_part(content_is_unwritten(in) ? source : target, walk->start, walk->end);
        CHECKER_FIND(FAULT_UNINITIALIZED, "at %s reduces data that was never written: %s",
                     checker_here(), access_describe(&part));
        return poison("uses data that was never written");
    }
    if (in->kind == CONTENT_POISONED || inout->kind == CONTENT_POISONED)
        return in->kind == CONTENT_POISONED ? *in : *inout;
    if (in->kind == CONTENT_GARBLED || inout->kind == CONTENT_GARBLED)
        return poison("starts in the middle of an element");
    const Content *other = in->kind == CONTENT_ZERO ? inout : in;
    if ((in->kind != CONTENT_ZERO && inout->kind != CONTENT_ZERO) ||
        (other->kind != CONTENT_ZERO && other->kind != CONTENT_DATA))
        CHECKER_STOP(FINDING_UNDECIDED, "at %s reduces values that it wrote itself",
                     checker_here());
    if (other->kind == CONTENT_ZERO || checker.call->op == CASE_OP_SUM)
        return *other;
    return poison("takes zero bytes for an operand, and only a sum ignores those");
}

static void put_finished(const Access *target, gint64 start, gint64 end, Content content)
{
    RangeMap *first = &state.first_finished;
    Content grouping = {.grouping = content.grouping, .kind = CONTENT_DATA};
    while (start < end) {
        int index = range_map_find(first, start + content.shift);
        gint64 stop = MIN(end + content.shift, range_map_end(first, index)) - content.shift;
        Content known = first->ranges[index].content;
        if (known.kind == CONTENT_UNWRITTEN)
            range_map_set(first, start + content.shift, stop + content.shift, known = grouping);
        content.grouping = content_equal(&known, &grouping) ? GROUPING_AGREED : grouping.grouping;
        symbolic_payload_put(target, start, stop, content);
        start = stop;
    }
}

static gboolean has_callers_elements(MPI_Datatype type)
{
    return type->size == checker.type->size &&
           type->map->signature->basic == checker.type->map->signature->basic &&
           type->map->n_runs == checker.type->map->n_runs && type->extent == checker.type->extent &&
           type->offset == checker.type->offset;
}

static void reduce_stretch(const PayloadWalk *walk, const Access *source, const Access *target,
                           MPI_Op op)
{
    gboolean both_data = walk->of_a->kind == CONTENT_DATA && walk->of_b->kind == CONTENT_DATA;
    Content result;
    if (op->function && (walk->of_a->kind == CONTENT_DATA || walk->of_b->kind == CONTENT_DATA))
        CHECKER_STOP(FINDING_UNDECIDED, "at %s works on the payload itself, with %s",
                     checker_site(target->site), op->name);
    if (!both_data)
        result = combine_other(walk, source, target);
    else if (op != checker.op)
        result = poison("does not use the caller's operation");
    else if (target->type != checker.type && !has_callers_elements(target->type))
        result = poison("does not use the caller's datatype");
    else
        result = combine_data(walk->of_a, walk->of_b, walk->start);

    if (both_data && state.tracks_grouping && result.kind == CONTENT_DATA &&
        result.members == state.everyone && walk->start + result.shift >= 0)
        put_finished(target, walk->start, walk->end, result);
    else
        symbolic_payload_put(target, walk->start, walk->end, result);
}

/* Zeros alone may be the start of a sum of payload, and stay what they are. */
static gboolean is_bookkeeping(const SymbolicPayload *left, const SymbolicPayload *right, MPI_Op op)
{
    unsigned kinds = left->kinds | right->kinds, zeros = 1U << CONTENT_ZERO;
    return (kinds & ~zeros) == 1U << CONTENT_OWN || (kinds == zeros && op->function);
}

void reduction_apply(const void *in, void *inout, int count, MPI_Datatype type, MPI_Op op)
{
    if (count == 0 || type->size == 0)
        return;
    budget_spend(COST_OF_MESSAGE);
    Access source = {.verb = "reduces", .address = in, .type = type, .bytes = count * type->size};
    Access target = {
        .verb = "reduces into", .address = inout, .type = type, .bytes = count * type->size};
    source.site = target.site = runtime_call_site();
    access_require(&source);
    access_require(&target);
    access_check_overlap(&source, &target, "a reduction");
    access_read(&source, NULL);
    access_write(&target, NULL);

    SymbolicPayload *left = symbolic_payload_read(&source), *right = symbolic_payload_read(&target);
    if (is_bookkeeping(left, right, op) && source.block->backed && target.block->backed &&
        arithmetic_reduce(in, inout, count, type, op))
        symbolic_payload_put(&target, 0, target.bytes, content_of_kind(CONTENT_OWN));
    else
        for (PayloadWalk walk = {.a = left, .b = right}; symbolic_payload_walk(&walk);)
            reduce_stretch(&walk, &source, &target, op);
    symbolic_payload_free(left);
    symbolic_payload_free(right);
}
