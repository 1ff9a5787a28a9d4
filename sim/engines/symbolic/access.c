#include "sim/engines/symbolic/access.h"

#include "sim/engines/instrument/red_zones.h"
#include "sim/findings/mix.h"

/* No variable is taken to be larger. */
enum { MOST_CHECKED_BYTES = 1 << 28 };

static ByteSpan span_of(const Access *access)
{
    return datatype_span(access->type, access->skipped, access->bytes);
}

static inline void place(Access *access, Block *block, gint64 origin, ByteSpan span)
{
    access->block = block;
    access->origin = origin;
    access->start = origin + span.low;
    access->end = origin + span.high;
    access->is_scattered = FALSE;
}

void access_place(Access *access, Block *block, gint64 origin)
{
    place(access, block, origin, span_of(access));
}

static void check_piece(char *piece, gint64 packed G_GNUC_UNUSED, gint64 bytes, void *is_allowed)
{
    *(gboolean *)is_allowed &= !red_zones_find(piece, bytes);
}

/* A datatype may step over the red zones between variables. */
static gboolean is_within_variables(const Access *access)
{
    gint64 length = access->end - access->start;
    if (!red_zones_find((const void *)access->start, MIN(length, MOST_CHECKED_BYTES)))
        return TRUE;
    gboolean is_allowed = access->bytes - access->skipped <= MOST_CHECKED_BYTES;
    if (is_allowed)
        datatype_foreach_piece(access->type, access->address, access->skipped, access->bytes,
                               check_piece, &is_allowed);
    return is_allowed;
}

static gboolean locate_in_one_block(Access *access)
{
    ByteSpan span = span_of(access);
    const char *first = buffer_at(access->address, span.low);
    Block *block = access->block = memory_find(first);
    if (!block)
        return FALSE;
    place(access, block, (gint64)((guintptr)access->address - block->base), span);
    if (block->base == 0)
        return memory_find(buffer_at(first, access->end - access->start - 1)) == block &&
               is_within_variables(access);
    return access->end <= block->map.size;
}

static TypeWalk walk_of(const Access *access)
{
    return (TypeWalk){access->type, access->skipped, .end = access->bytes};
}

/* Leaves the first strip that lies in no block in `part`, if there is one. */
static gboolean locate_each_strip(const Access *access, Access *part)
{
    *part = *access;
    for (TypeWalk walk = walk_of(access); datatype_walk(&walk);) {
        part->skipped = walk.strip.packed;
        part->bytes = walk.at;
        if (!locate_in_one_block(part))
            return FALSE;
    }
    return TRUE;
}

gboolean access_locate(Access *access)
{
    if (locate_in_one_block(access))
        return TRUE;
    Access part;
    if (access->type->map->n_strips == 1 || !access->block || !locate_each_strip(access, &part))
        return FALSE;
    return access->is_scattered = TRUE;
}

Access access_part(const Access *access, gint64 start, gint64 end)
{
    Access part = *access;
    part.skipped = start;
    part.bytes = end;
    if (access->is_scattered)
        access_locate(&part);
    else
        access_place(&part, access->block, access->origin);
    return part;
}

const char *access_describe(const Access *access)
{
    if (access->block)
        return memory_describe(access->block, access->start, access->end);
    ByteSpan span = span_of(access);
    return memory_describe_stray(buffer_at(access->address, span.low), span.high - span.low);
}

void access_require(Access *access)
{
    if (access_locate(access))
        return;
    /* A type of addresses spans what lies between its blocks too. */
    Access part;
    gboolean is_elsewhere = access->type->map->n_strips > 1 && !locate_each_strip(access, &part) &&
                            part.block != access->block;
    CHECKER_STOP(FAULT_OUT_OF_BOUNDS, "at %s %s %s", checker_site(access->site), access->verb,
                 access_describe(is_elsewhere ? &part : access));
}

static gboolean is_local(const Request *request)
{
    return request && request->peer == request->owner;
}

static gboolean may_meet(const Claims *claims, const Access *access)
{
    return claims->first && access->start < claims->high && claims->low < access->end;
}

/* Like datatype_walk(), in offsets of the block, and with a solid type's gaps as part of its data.
 */
static gboolean walk_held(TypeWalk *walk, const Access *access)
{
    if (access->type->map->is_solid && walk->at < walk->end) {
        walk->strip = (Strip){access->start, 1, .bytes = access->end - access->start};
        walk->at = walk->end;
        return TRUE;
    }
    gboolean more = datatype_walk(walk);
    walk->strip.offset += access->origin;
    return more;
}

/* The lowest offset that two accesses to one block share, or G_MAXINT64. */
static gint64 first_common(const Access *one, const Access *other)
{
    gint64 first = G_MAXINT64;
    for (TypeWalk a = walk_of(one); walk_held(&a, one);) {
        ByteSpan span = strip_span(&a.strip);
        for (TypeWalk b = walk_of(other);
             span.low < other->end && other->start < span.high && walk_held(&b, other);) {
            gint64 common = strips_first_common(&a.strip, &b.strip);
            first = MIN(first, common);
        }
    }
    return first;
}

/* Where an access meets a claim, or G_MAXINT64. The two halves of a message to oneself are one
 * copy, which has its own rule for overlap. */
static inline gint64 conflict(const Claim *claim, const Access *access, const Request *request)
{
    const Request *holder = claimant(claim);
    if (access->start >= claim->end || claim->start >= access->end ||
        (is_local(request) && is_local(holder)))
        return G_MAXINT64;
    Access held = {.type = holder->type, .bytes = request_bytes(holder)};
    access_place(&held, access->block, (gint64)((guintptr)holder->buffer - access->block->base));
    return first_common(access, &held);
}

static void check_parts(const Access *access, const Request *request,
                        void (*check)(const Access *access, const Request *request))
{
    for (TypeWalk walk = walk_of(access); datatype_walk(&walk);) {
        Access part = access_part(access, walk.strip.packed, walk.at);
        check(&part, request);
    }
}

static void note_touch(Claim *receive, gint64 start, const char *verb, const void *site)
{
    if (start >= receive->touched)
        return;
    receive->touched = start;
    receive->touch_verb = verb;
    receive->touch_site = site;
}

void access_read(const Access *access, const Request *request)
{
    if (G_UNLIKELY(access->is_scattered))
        check_parts(access, request, access_read);
    else if (may_meet(&access->block->receives, access))
        for (Claim *claim = access->block->receives.first; claim; claim = claim->next)
            note_touch(claim, conflict(claim, access, request), access->verb, access->site);
}

static const Claim *first_conflicting_send(const Access *access)
{
    if (!may_meet(&access->block->sends, access))
        return NULL;
    const Claim *claim = access->block->sends.first;
    while (claim && conflict(claim, access, NULL) == G_MAXINT64)
        claim = claim->next;
    return claim;
}

void access_write(const Access *access, const Request *request)
{
    if (G_UNLIKELY(access->is_scattered)) {
        check_parts(access, request, access_write);
        return;
    }
    if (access->block->is_input)
        CHECKER_FIND(FAULT_INPUT_MODIFIED, "at %s %s %s", checker_site(access->site), access->verb,
                     access_describe(access));
    access_read(access, request);
    /* A receive has met the pending sends when it or they were posted. */
    const Claim *send = request ? NULL : first_conflicting_send(access);
    if (send)
        CHECKER_FIND(FAULT_BUFFER_RACE,
                     "at %s %s %s while its send to rank %d from there, posted at %s, is pending",
                     checker_site(access->site), access->verb, access_describe(access),
                     claimant(send)->peer, checker_site(claimant(send)->site));
}

static gint64 digest_of(const Claim *send)
{
    const Request *request = claimant(send);
    ByteSpan span = datatype_span(request->type, 0, request_bytes(request));
    return (gint64)mix_bytes(0, buffer_at(request->buffer, span.low), span.high - span.low);
}

void access_watch_sends(const Access *access)
{
    if (!may_meet(&access->block->sends, access))
        return;
    for (Claim *send = access->block->sends.first; send; send = send->next) {
        if (!send->touch_site && claimant(send)->type->map->is_dense &&
            conflict(send, access, NULL) != G_MAXINT64) {
            send->touched = digest_of(send);
            send->touch_site = access->site;
        }
    }
}

void access_check_overlap(const Access *source, const Access *target, const char *operation)
{
    if (source->block == target->block && source->start != target->start &&
        source->start < target->end && target->start < source->end && !source->is_scattered &&
        !target->is_scattered && first_common(source, target) != G_MAXINT64)
        CHECKER_FIND(FAULT_OVERLAP, "at %s has %s read %s and write %s", checker_site(target->site),
                     operation, access_describe(source), access_describe(target));
}

void access_claim(Claim *claim, const Access *access)
{
    if (access->is_scattered)
        return;
    const Request *request = claimant(claim);
    Block *block = access->block;
    gboolean receives = request->kind == REQUEST_RECEIVE;
    Claims *claims = receives ? &block->receives : &block->sends;
    *claim =
        (Claim){claims->first, &claims->first, access->start, access->end, .touched = G_MAXINT64};
    if (receives && may_meet(&block->sends, access))
        for (const Claim *send = block->sends.first; send; send = send->next)
            note_touch(claim, conflict(send, access, request), "has an unfinished send from",
                       claimant(send)->site);

    claims->low = claims->first ? MIN(claims->low, claim->start) : claim->start;
    claims->high = claims->first ? MAX(claims->high, claim->end) : claim->end;
    if (claim->next)
        claim->next->link = &claim->next;
    claims->first = claim;
}

void access_unclaim(Claim *claim)
{
    if (!claim->link)
        return;
    const Request *request = claimant(claim);
    if (claim->touch_site && request->kind != REQUEST_RECEIVE && claim->touched != digest_of(claim))
        CHECKER_FIND(FAULT_BUFFER_RACE,
                     "at %s or later changes the data of its pending send to rank %d, posted at %s",
                     checker_site(claim->touch_site), request->peer, checker_site(request->site));
    *claim->link = claim->next;
    if (claim->next)
        claim->next->link = claim->link;
    claim->link = NULL;
}

void access_check_touched(const Claim *claim, gint64 bytes)
{
    const Request *receive = claimant(claim);
    if (claim->touched - claim->start < bytes)
        FINDINGS_ADD(checker.findings, FAULT_BUFFER_RACE,
                     "rank %d at %s %s memory that belongs to its pending receive from rank %d, "
                     "posted at %s: from element %" G_GINT64_FORMAT " of that receive on",
                     receive->owner, checker_site(claim->touch_site), claim->touch_verb,
                     receive->peer, checker_site(receive->site),
                     (claim->touched - claim->start) /
                         MAX(MAX(receive->type->extent, receive->type->true_extent), 1));
}
