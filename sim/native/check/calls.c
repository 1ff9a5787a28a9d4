#include "sim/native/check/calls.h"

#include <string.h>

#include "models/support/lists.h"
#include "sim/native/check/part.h"

/* Above this size, each size gets one in so many of the pairs of a type and its operation. */
enum { LARGE_BYTES = 64 << 10, LARGE_THINNING = 4 };

enum { SMALLEST_THRESHOLD = 32, DRAWS = 64 };

static gboolean condition_holds(LibraryCondition when, const Forced *forced, const LiveCall *call)
{
    const int *traits = call->traits;
    const LiveType *type = &live_types[traits[TRAIT_TYPE]];
    if (when == WHEN_USER_OPERATION)
        return traits[TRAIT_OP] >= OP_COMMUTATIVE;
    if (when == WHEN_IN_PLACE || when == WHEN_NOT_IN_PLACE)
        return traits[TRAIT_IN_PLACE] == (when == WHEN_IN_PLACE);
    if (when == WHEN_UNEQUAL_BLOCKS)
        return traits[TRAIT_BLOCKS] != BLOCKS_EQUAL;
    /* The launcher places the ranks. MPICH itself falls back where a call has no two levels. */
    LibraryCall shape = {forced->algorithm->collective,
                         call->ranks,
                         call->count,
                         type->words * type->word_bytes,
                         traits[TRAIT_OP] != OP_NONCOMMUTATIVE,
                         .nodes = library_nodes(call->ranks, call->ranks, FALSE)};
    return library_condition_holds(when, &shape, 0);
}

gboolean calls_offered(const Forced *forced, const LiveCall *call)
{
    if (!live_call_is_valid(call) || part_largest_buffer(call) > CALLS_BUFFER_BYTES)
        return FALSE;
    const LibraryRedirect *limit = forced->algorithm ? forced->algorithm->redirects : NULL;
    for (; limit && limit->instead; limit++) {
        gboolean excludes = g_str_equal(limit->instead, LIBRARY_CALL_FAILS) ||
                            g_str_equal(limit->instead, TABLE_LIBRARY_DEFAULT);
        if (excludes && condition_holds(limit->when, forced, call))
            return FALSE;
    }
    return TRUE;
}

/* Around the ranks, and a little past each power of two in bytes, where libraries change course. */
static GArray *own_counts(const LiveCall *call, gint64 max_bytes, gboolean every_threshold)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(gint64));
    const LiveType *type = &live_types[call->traits[TRAIT_TYPE]];
    const gint64 small[] = {
        0, 1, 2, call->ranks - 1, call->ranks, call->ranks + 1, (gint64)2 * call->ranks + 1};
    g_array_append_vals(counts, small, G_N_ELEMENTS(small));
    for (gint64 bytes = SMALLEST_THRESHOLD; bytes <= max_bytes; bytes *= every_threshold ? 2 : 8) {
        gint64 count = bytes / type->words / type->word_bytes + 1;
        g_array_append_val(counts, count);
    }
    list_sort_unique(counts);
    return counts;
}

/* The traits besides type, operation and mix are drawn, so that all pairs of them meet often. */
static gboolean draw_traits(LiveCall *call, const Forced *forced, int in_place, GRand *random)
{
    for (int draw = 0; draw < DRAWS; draw++) {
        call->traits[TRAIT_IN_PLACE] = draw < DRAWS / 2 ? in_place : !in_place;
        for (Trait trait = TRAIT_BLOCKS; trait < N_TRAITS; trait++) {
            if (trait == TRAIT_IN_PLACE)
                continue;
            call->traits[trait] = g_rand_int_range(random, 0, trait_values[trait]);
            LiveCall alone = {call->collective, call->ranks, .count = 0};
            alone.traits[TRAIT_IN_PLACE] = call->traits[TRAIT_IN_PLACE];
            alone.traits[trait] = call->traits[trait];
            if (!live_call_is_valid(&alone))
                call->traits[trait] = 0;
        }
        if (calls_offered(forced, call))
            return TRUE;
    }
    return FALSE;
}

static void add_form(GArray *calls, const CallLimits *limits, const Forced *forced, LiveCall call,
                     guint form)
{
    g_autoptr(GArray) own = own_counts(&call, limits->max_bytes, !forced->algorithm);
    const GArray *counts = limits->counts ? limits->counts : own;
    const guint32 seed[] = {call.ranks, call.traits[TRAIT_TYPE], call.traits[TRAIT_OP],
                            call.traits[TRAIT_MIX]};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
    for (guint i = 0; i < counts->len; i++) {
        call.count = (int)g_array_index(counts, gint64, i);
        gboolean large = !limits->counts && live_call_bytes(&call) / 2 >= LARGE_BYTES;
        if (large && (form + i) % LARGE_THINNING != 0)
            continue;
        gboolean both = !large && (limits->counts || !forced->algorithm);
        int first = both ? 0 : g_rand_boolean(random), previous = -1;
        for (int in_place = first; in_place <= (both ? 1 : first); in_place++) {
            if (draw_traits(&call, forced, in_place, random) &&
                call.traits[TRAIT_IN_PLACE] != previous) {
                g_array_append_val(calls, call);
                previous = call.traits[TRAIT_IN_PLACE];
            }
        }
    }
}

static void add_barriers(GArray *calls, const Forced *forced, LiveCall call)
{
    for (int root = 0; root < N_ROOTS; root++) {
        call.traits[TRAIT_ROOT] = root;
        call.traits[TRAIT_REVERSED] = root == ROOT_MIDDLE;
        if (calls_offered(forced, &call))
            g_array_append_val(calls, call);
    }
}

static int by_size(gconstpointer one, gconstpointer other)
{
    return COMPARE(live_call_bytes(one), live_call_bytes(other));
}

GArray *calls_sweep(const CallLimits *limits, const Forced *forced, CollCollective collective,
                    int ranks)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(LiveCall));
    if (!coll_collectives[collective].has_data) {
        add_barriers(calls, forced, (LiveCall){collective, .ranks = ranks});
        return calls;
    }
    guint forms = 0;
    for (int i = 0; i < N_LIVE_TYPES * N_OPS * N_MIXES; i++) {
        int type = i / N_MIXES / N_OPS, op = i / N_MIXES % N_OPS, mix = i % N_MIXES;
        LiveCall call = {collective, ranks, 0, {type, op, mix}};
        if (live_call_is_valid(&call) && limits->types >> type & 1 &&
            (!coll_collectives[collective].reduces || limits->ops >> op & 1) &&
            !(mix && limits->uniform_types))
            add_form(calls, limits, forced, call, forms++);
    }
    g_array_sort(calls, by_size);
    return calls;
}

static void add_simpler(GArray *calls, const LiveCall *simpler, const LiveCall *call,
                        const Forced *forced)
{
    if (memcmp(simpler, call, sizeof(*call)) != 0 && calls_offered(forced, simpler))
        g_array_append_val(calls, *simpler);
}

GArray *calls_simpler(const LiveCall *call, const Forced *forced)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(LiveCall));
    for (Trait kept = 0; kept <= TRAIT_BLOCKS; kept++) {
        LiveCall plain = *call;
        memset(&plain.traits[kept], 0, (N_TRAITS - kept) * sizeof(int));
        add_simpler(calls, &plain, call, forced);
    }
    for (Trait trait = 0; trait < N_TRAITS; trait++) {
        LiveCall simpler = *call;
        for (int *value = &simpler.traits[trait], n = 0; n < call->traits[trait]; n++) {
            *value = n;
            if (trait != TRAIT_TYPE || live_call_resembles(call, &simpler))
                add_simpler(calls, &simpler, call, forced);
        }
    }
    g_autoptr(GArray) counts = own_counts(call, live_call_bytes(call), TRUE);
    for (guint i = 0; i < counts->len && g_array_index(counts, gint64, i) < call->count; i++) {
        LiveCall smaller = *call;
        smaller.count = (int)g_array_index(counts, gint64, i);
        add_simpler(calls, &smaller, call, forced);
    }
    return calls;
}
