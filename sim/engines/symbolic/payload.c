#include "sim/engines/symbolic/payload.h"

#include "sim/engines/symbolic/budget.h"

/* Data in one of the caller's layouts lies in memory as one range, gaps included, so that its count
 * does not matter. Its content names that spacing. In any other layout each piece is a range. */
typedef struct {
    gint64 bytes, stride;
} Spacing;

enum { MOST_SPACINGS = 16, MOST_PIECES = 1 << 20, FEW_WRITES = 8 };

/* More elements than this, read across their own gaps, are not followed byte by byte. */
enum { MOST_OUT_OF_STEP = 64 };

static struct {
    Spacing spacings[MOST_SPACINGS]; /* the first is not used */
    int n_spacings;
    gint64 pieces;  /* of the current operation, taken one by one */
    GArray *writes; /* of Extent: such pieces that are yet to be written, rising */
    Block *written;
    int direct_writes; /* of this access; those after the first few are gathered */
} state;

void symbolic_payload_begin(void)
{
    state.n_spacings = 1;
    if (!state.writes)
        state.writes = g_array_new(FALSE, FALSE, sizeof(Extent));
    g_array_set_size(state.writes, 0);
}

static gboolean is_spaced_as(int spacing, const Strip *strip)
{
    return spacing > 0 && state.spacings[spacing].bytes == strip->bytes &&
           state.spacings[spacing].stride == strip->stride;
}

/* 0 if there are too many. */
static int spacing_of(const Strip *strip)
{
    for (int spacing = 1; spacing < state.n_spacings; spacing++)
        if (is_spaced_as(spacing, strip))
            return spacing;
    if (state.n_spacings == MOST_SPACINGS)
        return 0;
    state.spacings[state.n_spacings] = (Spacing){strip->bytes, strip->stride};
    return state.n_spacings++;
}

static void count_piece(const Access *access)
{
    if (runtime_rank() >= 0)
        budget_spend(COST_OF_PIECE);
    if (++state.pieces > MOST_PIECES)
        CHECKER_STOP(FINDING_UNDECIDED,
                     "at %s %s data in more than %d separate pieces, which are too many to follow",
                     checker_site(access->site), access->verb, MOST_PIECES);
}

static gsize symbolic_payload_bytes(int capacity)
{
    return sizeof(SymbolicPayload) + capacity * sizeof(Extent);
}

static SymbolicPayload *new_payload(int capacity)
{
    SymbolicPayload *payload = region_take(symbolic_payload_bytes(capacity));
    *payload = (SymbolicPayload){.capacity = capacity};
    return payload;
}

void symbolic_payload_free(SymbolicPayload *payload)
{
    region_give(payload, symbolic_payload_bytes(payload->capacity));
}

static inline void append(SymbolicPayload **into, gint64 start, gint64 end, Content content)
{
    SymbolicPayload *payload = *into;
    if (payload->length > 0 &&
        content_equal(&payload->pieces[payload->length - 1].content, &content)) {
        payload->pieces[payload->length - 1].end = end;
        return;
    }
    if (payload->length == payload->capacity) {
        *into = memcpy(new_payload(4 * payload->length), payload,
                       symbolic_payload_bytes(payload->length));
        (*into)->capacity *= 4;
        symbolic_payload_free(payload);
        payload = *into;
    }
    Extent *piece = &payload->pieces[payload->length++];
    *piece = (Extent){start, end, {content.shift, content.members, .traits = content.traits}};
    payload->kinds |= 1U << piece->content.kind;
}

/* Spaced content that is read from `offset` on without its gaps, to `packed` in a stream. */
static Content without_gaps(Content content, gint64 offset, gint64 packed)
{
    const Spacing *spacing = &state.spacings[content.spacing];
    gint64 position = offset + content.shift;
    gint64 shift =
        position / spacing->stride * spacing->bytes + position % spacing->stride - packed;
    return (Content){shift, content.members,
                     .traits = content.traits & ~(Content){.spacing = MOST_SPACINGS - 1}.traits};
}

static gboolean meets_gap(const Content *content, gint64 start, gint64 end)
{
    const Spacing *spacing = &state.spacings[content->spacing];
    return (start + content->shift) % spacing->stride + (end - start) > spacing->bytes;
}

static void read_piece(SymbolicPayload **into, const RangeMap *map, gint64 start, gint64 end,
                       gint64 packed)
{
    for (int i = range_map_find(map, start); start < end; i++) {
        gint64 stop = MIN(end, range_map_end(map, i));
        const Content *content = &map->ranges[i].content;
        append(into, packed, packed + (stop - start),
               content->spacing && !meets_gap(content, start, stop)
                   ? without_gaps(*content, start, packed)
                   : content_moved(*content, packed - start));
        packed += stop - start;
        start = stop;
    }
}

static void read_strip(SymbolicPayload **into, const Access *access, const Strip *strip)
{
    const RangeMap *map = &access->block->map;
    for (gint64 i = 0, taken; i < strip->count; i += taken) {
        gint64 start = access->origin + strip->offset + i * strip->stride;
        gint64 packed = strip->packed + i * strip->bytes;
        int range = range_map_find(map, start);
        const Content *content = &map->ranges[range].content;
        gint64 room = range_map_end(map, range) - (start + strip->bytes);
        gboolean is_alike = is_spaced_as(content->spacing, strip);
        gboolean in_step = is_alike && (start + content->shift) % strip->stride == 0;
        taken =
            room < 0 || strip->stride <= 0 ? 0 : MIN(room / strip->stride + 1, strip->count - i);
        if (taken > 0 && (in_step || content->kind != CONTENT_DATA)) {
            append(into, packed, packed + taken * strip->bytes,
                   in_step ? without_gaps(*content, start, packed) : *content);
        } else if (is_alike && taken > MOST_OUT_OF_STEP) {
            append(into, packed, packed + taken * strip->bytes, content_of_kind(CONTENT_GARBLED));
        } else {
            taken = 1;
            count_piece(access);
            read_piece(into, map, start, start + strip->bytes, packed);
        }
    }
}

SymbolicPayload *symbolic_payload_read(const Access *access)
{
    SymbolicPayload *payload = new_payload(1);
    if (access->type->map->is_dense) {
        read_piece(&payload, &access->block->map, access->start, access->end, 0);
        return payload;
    }
    state.pieces = 0;
    for (TypeWalk walk = {access->type, .end = access->bytes}; datatype_walk(&walk);) {
        Access part =
            access->is_scattered ? access_part(access, walk.strip.packed, walk.at) : *access;
        read_strip(&payload, &part, &walk.strip);
    }
    return payload;
}

static void flush_writes(void)
{
    const Extent *writes = (const Extent *)state.writes->data;
    if (state.writes->len == 0)
        return;
    RangeMap *map = &state.written->map;
    int count = (int)state.writes->len;
    /* Few writes, or writes near the end, move little one by one. */
    if (count > FEW_WRITES &&
        map->length - range_map_find(map, writes->start) > map->length / count + FEW_WRITES)
        range_map_set_all(map, writes, count);
    else
        for (int i = 0; i < count; i++)
            range_map_set(map, writes[i].start, writes[i].end, writes[i].content);
    g_array_set_size(state.writes, 0);
}

G_ALWAYS_INLINE static inline void write_range(const Access *access, Extent range)
{
    Block *block = access->block;
    if (range.content.kind == CONTENT_UNWRITTEN)
        range.content.kind = CONTENT_UNDEFINED;
    if (range.content.kind == CONTENT_OWN && !block->backed)
        range.content.kind = CONTENT_OPAQUE;
    const ResultByte *byte = checker.watched;
    if (G_UNLIKELY(byte) && access->site && block == memory_buffer(byte->rank, byte->role) &&
        range.start <= byte->offset && byte->offset < range.end)
        checker.last_writer = checker_site(access->site);
    if (state.direct_writes < FEW_WRITES) {
        state.direct_writes++;
        range_map_set(&block->map, range.start, range.end, range.content);
        return;
    }
    GArray *writes = state.writes;
    if (writes->len > 0 && (block != state.written ||
                            range.start < g_array_index(writes, Extent, writes->len - 1).end))
        flush_writes();
    state.written = block;
    g_array_append_val(writes, range);
}

static void check_gaps(const Access *access, gint64 start, gint64 bytes)
{
    MPI_Datatype type = access->block->type;
    if (!type || type->map->is_dense || !type->map->is_solid || type->map->number == NUMBER_PAIR)
        return;
    const Strip *data = type->map->strips;
    if (start < data->offset || (start - data->offset) % data->stride + bytes > data->bytes)
        CHECKER_FIND(WARNING_GAPS_WRITTEN,
                     "at %s %s %s as plain bytes, and so overwrites the gaps of the datatype. That "
                     "is harmless for padding, but destroys what lies between the elements of a "
                     "strided type; a message to oneself copies the data alone",
                     checker_site(access->site), access->verb, access_describe(access));
}

static inline void write_piece(const Access *access, gint64 start, gint64 bytes, gint64 packed,
                               Content content)
{
    check_gaps(access, start, bytes);
    write_range(access, (Extent){start, start + bytes, content_moved(content, start - packed)});
}

/* FALSE if the strip cannot be one range. */
static gboolean write_with_gaps(const Access *access, const Strip *strip, Content content)
{
    gint64 start = access->origin + strip->offset, position = strip->packed + content.shift;
    if (!strip->owns_gaps)
        return FALSE;
    if (content.kind == CONTENT_DATA) {
        int spacing = spacing_of(strip);
        if (spacing == 0 || content.spacing != 0 || position % strip->bytes != 0)
            return FALSE;
        content.spacing = spacing;
        content.shift = position / strip->bytes * strip->stride - start;
    }
    write_range(access, (Extent){start, access->origin + strip_span(strip).high, content});
    return TRUE;
}

static void write_stream(const Access *access, gint64 start, gint64 end, Content content)
{
    if (access->type->map->is_dense) {
        write_piece(access, access->start + start, end - start, start, content);
        return;
    }
    for (TypeWalk walk = {access->type, start, .end = end}; datatype_walk(&walk);) {
        const Strip *strip = &walk.strip;
        Access part = access->is_scattered ? access_part(access, strip->packed, walk.at) : *access;
        /* Part of an element, or a single one of the caller's, has no gaps to span. */
        if (strip->count > 1 && write_with_gaps(&part, strip, content)) {
            count_piece(access);
            continue;
        }
        for (gint64 i = 0; i < strip->count; i++) {
            count_piece(access);
            write_piece(&part, part.origin + strip->offset + i * strip->stride, strip->bytes,
                        strip->packed + i * strip->bytes, content);
        }
    }
}

void symbolic_payload_put(const Access *access, gint64 start, gint64 end, Content content)
{
    state.pieces = 0;
    state.direct_writes = 0;
    write_stream(access, start, end, content);
    flush_writes();
}

void symbolic_payload_write(const SymbolicPayload *payload, const Access *access)
{
    state.pieces = -payload->length;
    state.direct_writes = 0;
    for (const Extent *piece = payload->pieces; piece < payload->pieces + payload->length; piece++)
        write_stream(access, piece->start, piece->end, piece->content);
    flush_writes();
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
