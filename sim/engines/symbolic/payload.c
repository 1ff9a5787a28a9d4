#include "sim/engines/symbolic/payload.h"

static gsize symbolic_payload_bytes(int capacity)
{
    return sizeof(SymbolicPayload) + capacity * sizeof(Extent);
}

/* Narrows a piece to its first and last byte of data. It may become empty. */
static void trim_gaps(Extent *piece, MPI_Datatype type)
{
    gint64 first = (piece->start - type->offset) % type->extent;
    gint64 last = (piece->end - 1 - type->offset) % type->extent;
    if (first >= type->size)
        piece->start += type->extent - first;
    if (last >= type->size)
        piece->end -= last - type->size + 1;
}

SymbolicPayload *symbolic_payload_read(const Access *access)
{
    const RangeMap *map = &access->block->map;
    int first = range_map_find(map, access->start), last = first;
    while (range_map_end(map, last) < access->end)
        last++;
    SymbolicPayload *payload = region_take(symbolic_payload_bytes(last - first + 1));
    *payload = (SymbolicPayload){.capacity = last - first + 1};

    for (int i = first; i <= last; i++) {
        Extent piece = {MAX(map->ranges[i].start, access->start) - access->origin,
                        MIN(range_map_end(map, i), access->end) - access->origin,
                        content_moved(map->ranges[i].content, -access->origin)};
        if (type_has_gaps(access->type))
            trim_gaps(&piece, access->type);
        if (piece.start >= piece.end)
            continue;
        Extent *next = payload->pieces + payload->length;
        if (payload->length > 0 && content_equal(&next[-1].content, &piece.content))
            next[-1].end = piece.end;
        else
            payload->pieces[payload->length++] = piece;
        payload->kinds |= 1U << piece.content.kind;
    }
    return payload;
}

void symbolic_payload_free(SymbolicPayload *payload)
{
    region_give(payload, symbolic_payload_bytes(payload->capacity));
}

static gboolean holds_watched(const Block *block, gint64 start, gint64 end)
{
    const ResultByte *byte = checker.watched;
    return block == memory_buffer(byte->rank, byte->role) && start <= byte->offset &&
           byte->offset < end;
}

void symbolic_payload_put(const Access *access, gint64 start, gint64 end, Content content)
{
    Block *block = access->block;
    if (content.kind == CONTENT_UNWRITTEN)
        content.kind = CONTENT_UNDEFINED;
    if (content.kind == CONTENT_OWN && !block->backed)
        content.kind = CONTENT_OPAQUE;
    start += access->origin;
    end += access->origin;
    range_map_set(&block->map, start, end, content_moved(content, access->origin));
    if (G_UNLIKELY(checker.watched) && holds_watched(block, start, end))
        checker.last_writer = checker_site(access->site);
}

static void check_gaps(const Access *access)
{
    MPI_Datatype type = checker.type;
    if (access->block->kind >= N_BUFFERS || !type_has_gaps(type) || access->type == type)
        return;
    gint64 within = access->start % type->extent - type->offset;
    if (within < 0 || within + access->end - access->start > type->size)
        CHECKER_FIND(WARNING_GAPS_WRITTEN,
                     "at %s %s %s as plain bytes, and so overwrites the gaps of the datatype. That "
                     "is harmless for padding, but destroys what lies between the elements of a "
                     "strided type; a message to oneself copies the data alone",
                     checker_site(access->site), access->verb, access_describe(access));
}

void symbolic_payload_write(const SymbolicPayload *payload, const Access *access)
{
    check_gaps(access);
    for (const Extent *piece = payload->pieces; piece < payload->pieces + payload->length; piece++)
        symbolic_payload_put(access, piece->start, piece->end, piece->content);
}

gboolean symbolic_payload_walk(PayloadWalk *walk)
{
    while (walk->in_a < walk->a->length && walk->in_b < walk->b->length) {
        const Extent *a = &walk->a->pieces[walk->in_a], *b = &walk->b->pieces[walk->in_b];
        walk->start = MAX(a->start, b->start);
        walk->end = MIN(a->end, b->end);
        walk->of_a = &a->content;
        walk->of_b = &b->content;
        walk->in_a += a->end == walk->end;
        walk->in_b += b->end == walk->end;
        if (walk->start < walk->end)
            return TRUE;
    }
    return FALSE;
}
