#include "sim/tools/check/large_counts.h"

#define KIB ((gint64)1 << 10)
#define MIB ((gint64)1 << 20)

/* Every size is tried up to the second of these rank counts, and one in turn up to the last. */
enum { FEW_RANKS = 4, SOME_RANKS = 8, MOST_RANKS = 65, SHORT_SWEEP = 4 };

/* So few trials go past 2^31 bytes that each may send this many times more. */
enum { BUDGET_PAST_INT = 8 };

#define PAST_INT ((gint64)1 << 31)
#define MOST_REAL_BYTES (64.0 * MIB)

/* Whole numbers of any segment, and sizes that leave a rest. */
static const LargeSize thresholds[] = {{96 * KIB, .excess = 5},  {256 * KIB, .excess = 0},
                                       {640 * KIB, .excess = 1}, {2 * MIB, .excess = 0},
                                       {5 * MIB, .excess = 7},   {17 * MIB, .excess = 3}};

gint64 large_count(const LargeSize *size, CaseType type)
{
    return size->bytes / case_types[type].size + size->excess;
}

static void add(GArray *sizes, const Plan *plan, LargeSize size, int budget, guint trials)
{
    size.budget = budget;
    size.trials = trials;
    if (size.bytes < plan->most_bytes)
        g_array_append_val(sizes, size);
}

/* Each stays below 2^32 bytes, where a product in an int would look harmless again. The narrow
 * types also take an index of elements, or twice one, beyond an int. */
static void add_past_int(GArray *sizes, const Plan *plan, const Subject *subject, int ranks)
{
    static const CaseType in_total[] = {CASE_TYPE_DOUBLE, CASE_TYPE_CHAR, CASE_TYPE_PADDED};
    static const CaseType in_block[] = {CASE_TYPE_DOUBLE, CASE_TYPE_INT, CASE_TYPE_PADDED};
    static const CaseType in_vector[] = {CASE_TYPE_DOUBLE, CASE_TYPE_SHORT, CASE_TYPE_PADDED};
    const CollCollectiveInfo *info = &coll_collectives[subject->collective];
    gboolean per_rank = info->send_per_rank || info->recv_per_rank;
    int budget = (int)MIN((gint64)plan->message_budget * BUDGET_PAST_INT, G_MAXINT);
    guint trials = subject->loaded ? 2 * LARGE_N_TYPES : 1;
    if (per_rank)
        add(sizes, plan, (LargeSize){PAST_INT / MAX(ranks - 1, 2), 3, .types = in_total}, budget,
            trials);
    add(sizes, plan, (LargeSize){PAST_INT, 3, .types = per_rank ? in_block : in_vector}, budget,
        trials);
}

static void add_for_real_data(GArray *sizes, const Plan *plan, const Subject *subject, int ranks)
{
    for (guint i = 0; i < G_N_ELEMENTS(thresholds); i += 2) {
        Case widest = {subject->collective, .ranks = ranks, .count = thresholds[i].bytes,
                       .type = CASE_TYPE_CHAR};
        if (ranks <= FEW_RANKS && ranks * trial_payload_bytes(&widest) <= MOST_REAL_BYTES)
            add(sizes, plan, thresholds[i], plan->message_budget, subject->loaded ? 2 : 1);
    }
}

GArray *large_sizes(const Plan *plan, const Subject *subject, int ranks)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(LargeSize));
    if (plan->counts || ranks > MOST_RANKS || !coll_collectives[subject->collective].has_data)
        return sizes;
    if (!plan->dense) {
        add_for_real_data(sizes, plan, subject, ranks);
        return sizes;
    }
    gboolean is_thorough = ranks <= FEW_RANKS || plan->ranks->len <= SHORT_SWEEP;
    guint trials = !subject->loaded ? 1 : is_thorough ? 4 : 2;
    for (guint i = 0; i < G_N_ELEMENTS(thresholds); i++)
        if (is_thorough || ranks <= SOME_RANKS || ranks % G_N_ELEMENTS(thresholds) == i)
            add(sizes, plan, thresholds[i], plan->message_budget, trials);
    if (ranks > 1 && (is_thorough || ranks == g_array_index(plan->ranks, gint64, 0)))
        add_past_int(sizes, plan, subject, ranks);
    return sizes;
}
