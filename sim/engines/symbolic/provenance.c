#include "sim/engines/symbolic/provenance.h"

#include "sim/case/operations.h"
#include "sim/engines/symbolic/region.h"
#include "sim/findings/mix.h"

enum { MOST_RECORDS = 1 << 21, MOST_RUNS_SHOWN = 8 };
#define OUT_OF_ORDER (G_GUINT64_CONSTANT(1) << 63)

typedef struct {
    guint64 members;
    guint64 left, right;
    int rank; /* of an input; -1 for a reduction */
} ProvenanceNode;

static struct {
    int ranks;
    gboolean commutative, is_set;
    guint64 *sums;       /* sums[r]: of the hashes of the ranks below r */
    GHashTable *records; /* by members; NULL unless recording */
} state;

static void record(ProvenanceNode entry)
{
    if (g_hash_table_size(state.records) < MOST_RECORDS &&
        !g_hash_table_contains(state.records, &entry.members))
        g_hash_table_add(state.records, g_memdup2(&entry, sizeof entry));
}

void provenance_begin(int ranks, gboolean commutative, gboolean idempotent, gboolean recording)
{
    state.ranks = ranks;
    state.commutative = commutative;
    state.is_set = idempotent && ranks <= OPERATION_MOST_RANKS_TWICE;
    state.sums = region_take((ranks + 1) * sizeof *state.sums);
    state.sums[0] = 0;
    for (int rank = 0; rank < ranks; rank++)
        state.sums[rank + 1] = state.sums[rank] + (state.is_set ? (guint64)1 << rank : mix(rank));

    g_clear_pointer(&state.records, g_hash_table_unref);
    if (recording)
        state.records = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (int rank = 0; recording && rank < ranks; rank++)
        record((ProvenanceNode){.members = provenance_of_ranks(rank, rank), .rank = rank});
}

guint64 provenance_of_ranks(int first, int last)
{
    return state.commutative ? state.sums[last + 1] - state.sums[first]
                             : (guint64)first << 32 | (guint32)last;
}

guint64 provenance_combine(guint64 left, guint64 right)
{
    guint64 members;
    if (state.commutative)
        members = state.is_set ? left | right : left + right;
    else if (!((left | right) & OUT_OF_ORDER) && (guint32)left + 1 == right >> 32)
        members = (left >> 32 << 32) | (guint32)right;
    else
        members = mix_pair(left, right) | OUT_OF_ORDER;
    if (state.records)
        record((ProvenanceNode){members, left, right, -1});
    return members;
}

/* The operands from left to right. NULL if they were not recorded or are far too many. */
static GArray *list_operands(guint64 members)
{
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(int));
    for (int rank = 0; state.is_set && rank < state.ranks; rank++)
        if (members >> rank & 1)
            g_array_append_val(operands, rank);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint64));
    if (!state.is_set)
        g_array_append_val(pending, members);
    while (pending->len > 0) {
        members = g_array_index(pending, guint64, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        const ProvenanceNode *entry =
            state.records ? g_hash_table_lookup(state.records, &members) : NULL;
        if (!entry || operands->len + pending->len > 64U * state.ranks)
            return NULL;
        if (entry->rank >= 0)
            g_array_append_val(operands, entry->rank);
        else
            g_array_append_vals(pending, (guint64[]){entry->right, entry->left}, 2);
    }
    return g_steal_pointer(&operands);
}

/* "rank 3" or "ranks 1, 4-6" */
static const char *list_ranks(const GArray *list)
{
    const int *ranks = (const int *)list->data;
    GString *text = g_string_new(list->len == 1 ? "rank " : "ranks ");
    guint i = 0;
    for (int runs = 0; i < list->len && runs < MOST_RUNS_SHOWN; runs++) {
        guint first = i++;
        while (i < list->len && ranks[i] == ranks[i - 1] + 1)
            i++;
        g_string_append_printf(text, "%s%d", runs ? ", " : "", ranks[first]);
        if (i - first > 1)
            g_string_append_printf(text, "%s%d", i - first > 2 ? "-" : ", ", ranks[i - 1]);
    }
    g_string_append(text, i < list->len ? " and more" : "");
    return region_keep(g_string_free(text, FALSE));
}

const char *provenance_explain(guint64 members, int first, int last)
{
    g_autoptr(GArray) operands = list_operands(members);
    if (!operands)
        return region_printf("is not the reduction of ranks %d to %d", first, last);
    g_autofree int *times = g_new0(int, state.ranks);
    for (guint i = 0; i < operands->len; i++)
        times[g_array_index(operands, int, i)]++;

    static const char *const flaws[] = {"lacks the input of", "repeats the input of",
                                        "wrongly includes the input of"};
    const char *text = NULL;
    for (int flaw = 0; flaw < 3; flaw++) {
        g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(int));
        for (int rank = 0; rank < state.ranks; rank++) {
            gboolean wanted = rank >= first && rank <= last;
            const gboolean has_flaw[] = {wanted && times[rank] == 0, wanted && times[rank] > 1,
                                         !wanted && times[rank] > 0};
            if (has_flaw[flaw])
                g_array_append_val(ranks, rank);
        }
        if (ranks->len > 0)
            text = region_printf("%s%s%s %s", text ? text : "", text ? " and " : "", flaws[flaw],
                                 list_ranks(ranks));
    }
    return text ? text
                : region_printf("combines the inputs in the order of %s, though the operation is "
                                "not commutative",
                                list_ranks(operands));
}
