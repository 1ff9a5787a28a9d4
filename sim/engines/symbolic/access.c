#include "sim/engines/symbolic/access.h"

static gint64 span_bytes(const Access *access)
{
    return (access->count - 1) * access->type->extent + access->type->size;
}

gboolean access_locate(Access *access)
{
    const char *first = (const char *)access->address + access->type->offset;
    Block *block = access->block = memory_find(first);
    if (!block)
        return FALSE;
    access->start = (gint64)((guintptr)first - block->base);
    access->origin = access->start - access->type->offset;
    access->end = access->start + span_bytes(access);
    if (block->base == 0)
        return memory_find(first + span_bytes(access) - 1) == block;
    return access->end <= block->map.size;
}

const char *access_describe(const Access *access)
{
    if (access->block)
        return memory_describe(access->block, access->start, access->end);
    return memory_describe_stray((const char *)access->address + access->type->offset,
                                 span_bytes(access));
}

void access_require(Access *access)
{
    if (!access_locate(access))
        CHECKER_STOP(FAULT_OUT_OF_BOUNDS, "at %s %s %s", checker_site(access->site), access->verb,
                     access_describe(access));
}

static const Request *claimant(const Claim *claim)
{
    return (const Request *)claim - 1;
}

static gboolean is_local(const Request *request)
{
    return request && request->peer == request->owner;
}

static gboolean may_meet(const Claims *claims, const Access *access)
{
    return claims->first && access->start < claims->high && claims->low < access->end;
}

/* The two halves of a message to oneself are one copy, which has its own rule for overlap. */
static gboolean conflicts(const Claim *claim, const Access *access, const Request *request)
{
    return access->start < claim->end && claim->start < access->end &&
           !(is_local(request) && is_local(claimant(claim)));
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
    if (!may_meet(&access->block->receives, access))
        return;
    for (Claim *claim = access->block->receives.first; claim; claim = claim->next)
        if (conflicts(claim, access, request))
            note_touch(claim, MAX(access->start, claim->start), access->verb, access->site);
}

static const Claim *first_conflicting_send(const Access *access)
{
    if (!may_meet(&access->block->sends, access))
        return NULL;
    const Claim *claim = access->block->sends.first;
    while (claim && !conflicts(claim, access, NULL))
        claim = claim->next;
    return claim;
}

void access_write(const Access *access, const Request *request)
{
    if (access->block->kind == BUFFER_SEND)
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

void access_check_overlap(const Access *source, const Access *target, const char *operation)
{
    if (source->block == target->block && source->start != target->start &&
        source->start < target->end && target->start < source->end)
        CHECKER_FIND(FAULT_OVERLAP, "at %s has %s read %s and write %s", checker_site(target->site),
                     operation, access_describe(source), access_describe(target));
}

void access_claim(Claim *claim, const Access *access)
{
    const Request *request = claimant(claim);
    Block *block = access->block;
    gboolean receives = request->kind == REQUEST_RECEIVE;
    Claims *claims = receives ? &block->receives : &block->sends;
    *claim =
        (Claim){claims->first, &claims->first, access->start, access->end, .touched = G_MAXINT64};
    if (receives && may_meet(&block->sends, access))
        for (const Claim *send = block->sends.first; send; send = send->next)
            if (conflicts(send, access, request))
                note_touch(claim, MAX(send->start, claim->start), "has an unfinished send from",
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
                     (claim->touched - claim->start) / receive->type->extent);
}
