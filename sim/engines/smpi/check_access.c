#include "sim/engines/smpi/check_access.h"

#include <simgrid/engine.h>
#include <stdlib.h>
#include <string.h>

#include "sim/engines/instrument/red_zones.h"
#include "sim/engines/instrument/watcher.h"
#include "sim/engines/smpi/check_heap.h"
#include "sim/engines/smpi/check_report.h"
#include "sim/engines/smpi/footprint.h"
#include "sim/findings/mix.h"
#include "sim/findings/tags.h"

/* A pending request's hold on its buffer. */
typedef struct Claim {
    GArray *pieces;
    Place place;
    guint64 digest; /* of a send's data, which a library may change unseen */
    /* A receive may be posted wider than its message, so a touch within it is a race only if the
     * message turns out to reach that far. These describe the lowest touch. */
    gint64 touched, delivered;
    const char *touch_verb, *touch_mark;
} Claim;

/* A rank's latest call of the algorithm. */
typedef struct {
    ReadOnly input;
    double entered_at;
    gboolean has_posted;
} RankCall;

static RankCall *calls;
static const Case *checked;

static const void *stack_top(void)
{
    const SimulatedRank *self = simulation_self();
    return self ? self->stack_top : NULL;
}

void check_access_enter(const void *top, ReadOnly input)
{
    simulation_self()->stack_top = top;
    calls[simulation_self()->rank] = (RankCall){input, simgrid_get_clock(), FALSE};
}

void check_access_leave(void)
{
    simulation_self()->stack_top = NULL;
}

/* SMPI's own collectives post nothing here, but they take time. */
gboolean check_access_has_communicated(void)
{
    const RankCall *call = &calls[simulation_self()->rank];
    return call->has_posted || simgrid_get_clock() > call->entered_at;
}

/* The name of the rank's input, if the bytes reach into it; else NULL. */
static const char *input_at(int rank, const void *address, gint64 bytes)
{
    const ReadOnly *input = &calls[rank].input;
    gint64 offset = (gint64)((guintptr)address - (guintptr)input->start);
    return bytes > 0 && offset < input->bytes && offset > -bytes ? input->name : NULL;
}

const char *check_access_origin(const Operation *operation)
{
    return operation->claim && operation->claim->place.length > 0
               ? check_mark(&operation->claim->place)
               : NULL;
}

static void require_bounds(const char *verb, const void *address, gint64 bytes)
{
    if (bytes < 0) {
        CHECK_FIND(FAULT_BAD_ARGUMENT, "%s %" G_GINT64_FORMAT " bytes", verb, bytes);
        check_stop();
    }
    if (red_zones_find(address, bytes)) {
        CHECK_FIND(FAULT_OUT_OF_BOUNDS, "%s %s", verb, check_heap_describe(address, bytes));
        check_stop();
    }
}

static void note_touch(Claim *claim, gint64 offset, const char *verb)
{
    if (offset >= claim->touched)
        return;
    claim->touched = offset;
    claim->touch_verb = verb;
    claim->touch_mark = check_here();
}

/* The two halves of a message to oneself are one copy. */
static gboolean are_one_copy(const Operation *one, const Operation *other)
{
    return one && one->peer == one->owner->rank && other->peer == one->peer;
}

/* `maker` is the request that makes the access, or NULL. */
static void check_claims(const char *verb, const void *address, gint64 bytes, gboolean writes,
                         const Operation *maker)
{
    for (const GList *link = simulation_self()->active.head; link; link = link->next) {
        const Operation *holder = link->data;
        if (!holder->claim || holder->is_complete || are_one_copy(maker, holder) ||
            (operation_sends(holder) && !writes && (!maker || operation_sends(maker))))
            continue;
        gint64 offset = footprint_meets(holder->claim->pieces, address, bytes);
        if (offset == G_MAXINT64)
            continue;
        if (!operation_sends(holder))
            note_touch(holder->claim, offset, verb);
        else if (writes)
            CHECK_FIND(FAULT_BUFFER_RACE,
                       "%s memory while its send to rank %d from there, posted at %s, is pending",
                       verb, holder->peer, check_mark(&holder->claim->place));
    }
}

static void check_bytes(const char *verb, const void *address, gint64 bytes, gboolean writes)
{
    require_bounds(verb, address, bytes);
    check_claims(verb, address, bytes, writes, NULL);
    const char *input = writes ? input_at(simulation_self()->rank, address, bytes) : NULL;
    if (input)
        CHECK_FIND(FAULT_INPUT_MODIFIED, "%s its %s", verb, input);
}

static const Stretch *piece_at(const GArray *pieces, guint index)
{
    return &g_array_index(pieces, Stretch, index);
}

static gint64 first_common(const GArray *pieces, const GArray *others)
{
    gint64 first = G_MAXINT64;
    for (guint i = 0; i < others->len; i++) {
        gint64 offset =
            footprint_meets(pieces, piece_at(others, i)->start, piece_at(others, i)->bytes);
        first = MIN(first, offset);
    }
    return first;
}

static guint64 digest_of(const GArray *pieces)
{
    guint64 digest = 0;
    for (guint i = 0; i < pieces->len; i++)
        digest = mix_bytes(digest, piece_at(pieces, i)->start, piece_at(pieces, i)->bytes);
    return digest;
}

static void meet_pending_sends(const Operation *receive, Claim *claim)
{
    for (const GList *link = receive->owner->active.head; link; link = link->next) {
        const Operation *send = link->data;
        if (send->claim && operation_sends(send) && !send->is_complete &&
            !are_one_copy(receive, send))
            note_touch(claim, first_common(claim->pieces, send->claim->pieces),
                       "has an unfinished send from");
    }
}

static void post(Operation *operation)
{
    if (operation->kind == OPERATION_LIBRARY || operation->peer == MPI_PROC_NULL || !stack_top())
        return;
    calls[operation->owner->rank].has_posted |= operation->peer != operation->owner->rank;
    if (operation->tag > TAG_PORTABLE)
        tags_judge(check_findings(), checked, operation->owner->rank, check_here(), operation->tag);
    Claim claim = {footprint_of(operation->data), check_place(), .touched = G_MAXINT64};
    gboolean sends = operation_sends(operation);
    for (guint i = 0; i < claim.pieces->len; i++) {
        const Stretch *piece = piece_at(claim.pieces, i);
        if (sends)
            require_bounds("sends", piece->start, piece->bytes);
        check_claims(sends ? "sends" : "receives into", piece->start, piece->bytes, FALSE,
                     operation);
    }
    if (sends)
        claim.digest = digest_of(claim.pieces);
    else
        meet_pending_sends(operation, &claim);
    operation->claim = g_memdup2(&claim, sizeof claim);
}

/* A derived type may have been freed by now, so it is not asked. */
static gboolean is_typed(MPI_Datatype type)
{
    return type == MPI_SIGNED_CHAR || type == MPI_SHORT || type == MPI_INT || type == MPI_LONG ||
           type == MPI_FLOAT || type == MPI_DOUBLE;
}

/* Only the data that arrives must fit. */
static void match(const Operation *send, Operation *receive)
{
    Claim *claim = receive->claim;
    if (!claim)
        return;
    claim->delivered = MIN(send->bytes, receive->bytes);
    int rank = receive->owner->rank;
    if (claim->delivered > 0 && send->data.type != receive->data.type &&
        is_typed(send->data.type) && is_typed(receive->data.type))
        FINDINGS_ADD(check_findings(), FAULT_TYPE_MISMATCH,
                     "rank %d at %s receives as another basic type what rank %d sent", rank,
                     check_mark(&claim->place), send->owner->rank);
    for (guint i = 0; i < claim->pieces->len; i++) {
        const Stretch *piece = piece_at(claim->pieces, i);
        gint64 bytes = MIN(piece->bytes, claim->delivered - piece->packed);
        if (bytes > 0 && red_zones_find(piece->start, bytes)) {
            FINDINGS_ADD(check_findings(), FAULT_OUT_OF_BOUNDS, "rank %d at %s receives into %s",
                         rank, check_mark(&claim->place), check_heap_describe(piece->start, bytes));
            check_stop();
        }
        if (input_at(rank, piece->start, bytes))
            FINDINGS_ADD(check_findings(), FAULT_INPUT_MODIFIED,
                         "rank %d at %s receives into its %s", rank, check_mark(&claim->place),
                         calls[rank].input.name);
    }
}

static void retire(Operation *operation)
{
    g_autofree Claim *claim = g_steal_pointer(&operation->claim);
    if (!claim)
        return;
    g_autoptr(GArray) pieces = claim->pieces;
    if (claim->touched < claim->delivered)
        FINDINGS_ADD(check_findings(), FAULT_BUFFER_RACE,
                     "rank %d at %s %s memory that belongs to its pending receive from rank %d, "
                     "posted at %s: from byte %" G_GINT64_FORMAT " of that receive on",
                     operation->owner->rank, claim->touch_mark, claim->touch_verb, operation->peer,
                     check_mark(&claim->place), claim->touched);
    if (operation_sends(operation) && operation->peer != operation->owner->rank &&
        !operation->was_seen_complete && !findings_trial_failed(check_findings()) &&
        claim->digest != digest_of(pieces))
        FINDINGS_ADD(check_findings(), FAULT_BUFFER_RACE,
                     "rank %d changed the data of its send to rank %d, posted at %s, before it "
                     "had waited for it",
                     operation->owner->rank, operation->peer, check_mark(&claim->place));
}

static void copy(void *to, const void *from, size_t bytes, gboolean may_overlap)
{
    if (!stack_top() || bytes == 0)
        return;
    check_bytes("copies from", from, (gint64)bytes, FALSE);
    check_bytes("copies to", to, (gint64)bytes, TRUE);
    gint64 distance = ABS((gint64)((guintptr)to - (guintptr)from));
    if (!may_overlap && distance > 0 && distance < (gint64)bytes)
        CHECK_FIND(FAULT_OVERLAP, "has memcpy move %zu bytes by only %" G_GINT64_FORMAT, bytes,
                   distance);
}

static void reduce(Data inout, Data in)
{
    if (!stack_top())
        return;
    g_autoptr(GArray) source = footprint_of(in), target = footprint_of(inout);
    for (guint i = 0; i < source->len; i++)
        check_bytes("reduces", piece_at(source, i)->start, piece_at(source, i)->bytes, FALSE);
    for (guint i = 0; i < target->len; i++)
        check_bytes("reduces into", piece_at(target, i)->start, piece_at(target, i)->bytes, TRUE);
    if (in.address != inout.address && first_common(source, target) != G_MAXINT64)
        CHECK_FIND(FAULT_OVERLAP, "has %s read and write ranges that partly overlap",
                   "a reduction");
}

static void unpack(Data to)
{
    if (!stack_top())
        return;
    g_autoptr(GArray) target = footprint_of(to);
    for (guint i = 0; i < target->len; i++)
        check_bytes("unpacks into", piece_at(target, i)->start, piece_at(target, i)->bytes, TRUE);
}

static void *allocate(size_t bytes, gboolean zeroed)
{
    if (!stack_top())
        return calloc(1, MAX(bytes, 1));
    void *block = check_heap_allocate(1, bytes);
    return block && zeroed ? memset(block, 0, bytes) : block;
}

static void deallocate(void *block)
{
    size_t bytes;
    if (!check_heap_owns(block, &bytes)) {
        free(block);
        return;
    }
    /* A rank that is stuck in a call runs its destructors as the simulation ends. */
    if (stack_top() && !simulation_self()->last_call)
        check_claims("frees", block, (gint64)bytes, TRUE, NULL);
    check_heap_free(block);
}

static void *reallocate(void *block, size_t bytes)
{
    size_t old_bytes = 0;
    if (block && !check_heap_owns(block, &old_bytes))
        return realloc(block, bytes);
    void *moved = bytes > 0 || !block ? allocate(bytes, FALSE) : NULL;
    if (moved && block)
        memcpy(moved, block, MIN(bytes, old_bytes));
    if (moved || bytes == 0)
        deallocate(block);
    return moved;
}

static void load(const void *address, size_t bytes, const void *site G_GNUC_UNUSED)
{
    check_bytes("reads", address, (gint64)bytes, FALSE);
}

static void store(const void *address, size_t bytes, const void *site G_GNUC_UNUSED)
{
    check_bytes("writes", address, (gint64)bytes, TRUE);
}

static void fill(void *to, int value, size_t bytes, const void *site G_GNUC_UNUSED)
{
    check_bytes("fills", to, (gint64)bytes, TRUE);
    memset(to, value, bytes);
}

static void *allocate_aligned(size_t alignment, size_t bytes, const void *site G_GNUC_UNUSED)
{
    return check_heap_allocate(alignment, bytes);
}

static void give_up(const char *how)
{
    FINDINGS_ADD(check_findings(), FAULT_CRASH, "rank %d %s, at %s", simulation_self()->rank, how,
                 check_here());
    check_findings()->refuses = TRUE;
    check_stop();
}

static void bookkeep(const void *address, size_t bytes)
{
    if (stack_top() && address)
        require_bounds("hands MPI", address, (gint64)bytes);
}

void check_access_start(const Case *trial)
{
    static const Inspector own_inspector = {post,   match,    retire,   copy,       reduce,
                                            unpack, bookkeep, allocate, reallocate, deallocate};
    static const Watcher watcher = {stack_top, load, store, fill, allocate_aligned, NULL, give_up};
    checked = trial;
    calls = g_new0(RankCall, trial->ranks);
    inspector = &own_inspector;
    watcher_start(&watcher);
}
