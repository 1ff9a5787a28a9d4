#include "sim/native/check/call.h"

#include <string.h>

#define WORDS "uint64_t", "MPI_UINT64_T", 8

const LiveType live_types[N_LIVE_TYPES] = {
    {"long", "MPI_UINT64_T", WORDS, 1, 8, 0, 0, 8},
    {"char", "MPI_UINT8_T", "uint8_t", "MPI_UINT8_T", 1, 1, 1, 0, 0, 1},
    {"int", "MPI_INT", "int", "MPI_INT", 4, 1, 4, 0, 0, 4},
    {"double", "MPI_DOUBLE", "double", "MPI_DOUBLE", 8, 1, 8, 0, 0, 8},
    {"triple", "a type of 24 contiguous bytes", WORDS, 3, 8, 0, 0, 24},
    {"padded", "a type with 8 bytes in an extent of 16", WORDS, 1, 8, 0, 0, 16},
    {"wide", "a type with 8 bytes in an extent of 64", WORDS, 1, 8, 0, 0, 64},
    {"far", "a type whose 8 bytes lie 512 bytes past its start", WORDS, 1, 8, 512, 512, 8},
    {"behind", "a type whose 8 bytes lie 256 bytes before its start", WORDS, 1, 8, -256, -256, 8},
    {"shifted", "a type with 8 bytes at byte 16 of an extent of 32", WORDS, 1, 8, 16, 0, 32},
    {"strided", "a type of 3 words with a gap between each two", WORDS, 3, 16, 0, 0, 40},
};

const char *const live_op_names[N_OPS + 1] = {"sum", "max", "bxor", "commutative",
                                              "noncommutative"};

const int trait_values[N_TRAITS] = {N_LIVE_TYPES, N_OPS, N_MIXES, N_BLOCK_SHAPES, 2, N_ROOTS, 2, 2};

#define SPELLED(argument) #argument ", "

static const struct {
    const char *function, *signature;
} spellings[COLL_N_COLLECTIVES] = {
#define COLLECTIVE(ID, name, library, SIGNATURE, ...) {#library, "" SIGNATURE(SPELLED)},
#include "algorithms/base/collectives.def"
};

const char *live_function(CollCollective collective)
{
    return spellings[collective].function;
}

const char *live_signature(CollCollective collective)
{
    return spellings[collective].signature;
}

static gboolean operation_fits(const CollCollectiveInfo *info, int op, int type)
{
    if (!info->reduces)
        return op == OP_SUM;
    if (op >= OP_COMMUTATIVE)
        return type == TYPE_WORD || type >= FIRST_DERIVED_TYPE;
    return type < FIRST_DERIVED_TYPE && !(op == OP_BXOR && type == TYPE_DOUBLE);
}

static gboolean mix_fits(const CollCollectiveInfo *info, const int *traits)
{
    if (traits[TRAIT_MIX] == MIX_NONE)
        return TRUE;
    gboolean two_sides = info->has_in_place && (info->rooted || !traits[TRAIT_IN_PLACE]);
    return !info->reduces && traits[TRAIT_TYPE] >= FIRST_DERIVED_TYPE &&
           (two_sides || traits[TRAIT_MIX] == MIX_EVEN_RANKS);
}

gboolean live_call_is_valid(const LiveCall *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    const char *signature = live_signature(call->collective);
    const int *traits = call->traits;
    gboolean ignores = (info->rooted && info->has_in_place) ||
                       (traits[TRAIT_IN_PLACE] && strstr(signature, "sendtype"));
    int roots = info->rooted || !info->has_data ? MIN(N_ROOTS, call->ranks) : 1;
    int shapes = strstr(signature, "displs")   ? N_BLOCK_SHAPES
                 : strstr(signature, "counts") ? BLOCKS_SCATTERED
                                               : 1;
    return (info->has_data || (traits[TRAIT_TYPE] == TYPE_WORD && call->count == 0)) &&
           operation_fits(info, traits[TRAIT_OP], traits[TRAIT_TYPE]) && mix_fits(info, traits) &&
           traits[TRAIT_BLOCKS] < shapes && traits[TRAIT_ROOT] < roots &&
           (info->has_in_place || !traits[TRAIT_IN_PLACE]) && (ignores || !traits[TRAIT_NONSENSE]);
}

int live_call_root(const LiveCall *call)
{
    const int roots[N_ROOTS] = {0, call->ranks - 1, call->ranks / 2};
    return roots[call->traits[TRAIT_ROOT]];
}

gint64 live_call_bytes(const LiveCall *call)
{
    const LiveType *type = &live_types[call->traits[TRAIT_TYPE]];
    return (gint64)call->count * type->words * type->word_bytes;
}

static gboolean has_gaps(const LiveType *type)
{
    return type->extent > type->words * type->word_bytes;
}

static gboolean type_resembles(int index, int pattern_index)
{
    const LiveType *type = &live_types[index], *pattern = &live_types[pattern_index];
    if (MIN(index, pattern_index) < FIRST_DERIVED_TYPE)
        return index == pattern_index || pattern_index == TYPE_WORD;
    return (has_gaps(type) || !has_gaps(pattern)) && (type->offset || !pattern->offset) &&
           (type->words > 1 || pattern->words == 1);
}

gboolean live_call_resembles(const LiveCall *call, const LiveCall *pattern)
{
    for (Trait trait = TRAIT_OP; trait < N_TRAITS; trait++)
        if (pattern->traits[trait] && pattern->traits[trait] != call->traits[trait])
            return FALSE;
    return type_resembles(call->traits[TRAIT_TYPE], pattern->traits[TRAIT_TYPE]);
}

char *live_call_describe(const LiveCall *call)
{
    static const char *const phrases[N_TRAITS][N_OPS] = {
        [TRAIT_OP] = {NULL, "MPI_MAX", "MPI_BXOR", "a user's commutative operation",
                      "a non-commutative operation"},
        [TRAIT_MIX] = {NULL, "received as MPI_UINT64_T", "sent as MPI_UINT64_T",
                       "which odd ranks pass as MPI_UINT64_T"},
        [TRAIT_BLOCKS] = {NULL, "uneven blocks", "some empty blocks",
                          "uneven blocks out of order and with gaps"},
        [TRAIT_IN_PLACE] = {NULL, "in place"},
        [TRAIT_NONSENSE] = {NULL, "nonsense in the arguments that MPI ignores"},
        [TRAIT_REVERSED] = {NULL, "a communicator of the ranks backwards"}};
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    GString *text = g_string_new(NULL);
    if (info->has_data)
        g_string_printf(text, "%d element%s of %s", call->count, call->count == 1 ? "" : "s",
                        live_types[call->traits[TRAIT_TYPE]].description);
    else
        g_string_printf(text, "rank %d comes late", live_call_root(call));
    if (info->reduces && call->traits[TRAIT_OP] == OP_SUM)
        g_string_append(text, ", MPI_SUM");
    for (Trait trait = TRAIT_OP; trait < N_TRAITS; trait++)
        if (phrases[trait][call->traits[trait]])
            g_string_append_printf(text, ", %s", phrases[trait][call->traits[trait]]);
    if (info->rooted)
        g_string_append_printf(text, ", root %d", live_call_root(call));
    return g_string_free(text, FALSE);
}

void live_call_encode(const LiveCall *call, GString *text)
{
    g_string_append_c(text, 'a' + call->collective);
    for (Trait trait = 0; trait < N_TRAITS; trait++)
        g_string_append_c(text, 'a' + call->traits[trait]);
    g_string_append_printf(text, "%d", call->count);
}

gboolean live_call_decode(const char *text, int ranks, LiveCall *call)
{
    if (*text < 'a' || *text >= 'a' + COLL_N_COLLECTIVES)
        return FALSE;
    *call = (LiveCall){.collective = *text++ - 'a', .ranks = ranks};
    for (Trait trait = 0; trait < N_TRAITS; trait++) {
        if (*text < 'a' || *text >= 'a' + trait_values[trait])
            return FALSE;
        call->traits[trait] = *text++ - 'a';
    }
    guint64 count = 0;
    gboolean counted = g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &count, NULL);
    call->count = (int)count;
    return counted && live_call_is_valid(call);
}
