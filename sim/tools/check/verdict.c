#include "sim/tools/check/verdict.h"

const char *const verdict_status_names[] = {"pass", "fail", "undecided", "incomplete", "known"};

Verdict verdict_new(Subject subject)
{
    return (Verdict){.subject = subject,
                     .judged = g_array_new(FALSE, FALSE, sizeof(JudgedTrial)),
                     .coverage = {.least_count = G_MAXINT64,
                                  .least_root = G_MAXINT,
                                  .algorithms = g_hash_table_new(g_direct_hash, g_direct_equal)}};
}

void verdict_clear(Verdict *verdict)
{
    g_hash_table_unref(verdict->coverage.algorithms);
    g_array_unref(verdict->judged);
    g_free(verdict->unsupported.message);
    for (int kind = 0; kind < N_FINDINGS; kind++)
        g_free(verdict->first[kind].message);
    for (int kind = 0; kind < N_FAULTS; kind++)
        g_free(verdict->smallest[kind].message);
}

/* The most ranks that shared a node, which may be fewer than there was room for. */
static int fullest_node(const Case *trial, const Setup *setup)
{
    int ranks = trial->ranks, most = 0;
    if (trial->mapping.ppn == 1 && !setup->hosts)
        return 1;
    g_autoptr(CollNodeMap) nodes = setup_place(setup, ranks, trial->mapping);
    for (int rank = 0; rank < ranks; rank++)
        most = MAX(most, nodes->local_index[rank] + 1);
    return most;
}

static void cover(Coverage *coverage, const Setup *setup, const Case *call)
{
    if (coverage->n_ranks == 0)
        coverage->least_ranks = call->ranks;
    coverage->n_ranks += call->ranks != coverage->most_ranks;
    coverage->most_ranks = call->ranks;
    coverage->least_count = MIN(coverage->least_count, call->count);
    coverage->most_count = MAX(coverage->most_count, call->count);
    coverage->types |= 1U << call->type;
    coverage->ops |= 1U << call->op;
    coverage->in_place |= 1U << call->in_place;
    coverage->blocks |= 1U << call->blocks;
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++)
        coverage->circumstances[which] |= 1U << call->circumstances[which];
    coverage->least_root = MIN(coverage->least_root, call->root);
    coverage->most_root = MAX(coverage->most_root, call->root);
    unsigned placement = 1U << call->mapping.placement;
    if (setup->hosts || call->mapping.ppn > coverage->most_ppn ||
        !(coverage->placements & placement)) {
        int ppn = fullest_node(call, setup);
        coverage->placements |= ppn > 1 ? placement : 0;
        coverage->most_ppn = MAX(coverage->most_ppn, ppn);
    }
    g_hash_table_add(coverage->algorithms, (gpointer)call->algorithm);
}

Depth verdict_depth(const Case *call)
{
    if (call->ranks == 1)
        return DEPTH_ONE_RANK;
    return call->count == 0 && coll_collectives[call->collective].has_data ? DEPTH_NO_DATA
                                                                           : DEPTH_FULL;
}

void verdict_add(Verdict *verdict, const Setup *setup, const TrialList *list)
{
    verdict->failed += list->findings.failed;
    for (guint i = 0; i < list->trials->len; i++) {
        const Case *trial = &g_array_index(list->trials, Case, i);
        TrialRecord record = findings_record(&list->findings, i);
        verdict->undecided += record.outcome == TRIAL_UNDECIDED;
        verdict->left_out += record.outcome == TRIAL_LEFT_OUT;
        verdict->over_budget += record.outcome == TRIAL_OVER_BUDGET;
        if (record.outcome == TRIAL_JUDGED) {
            verdict->cases++;
            verdict->judged_by[record.engine]++;
            verdict->deepest_judged = MAX(verdict->deepest_judged, verdict_depth(trial));
            g_array_append_vals(verdict->judged, &(JudgedTrial){*trial, record.kinds}, 1);
            cover(&verdict->coverage, setup, trial);
        } else if (record.outcome == TRIAL_DECLINED) {
            verdict->declined++;
            verdict->deepest_declined = MAX(verdict->deepest_declined, verdict_depth(trial));
        }
    }
    for (int kind = 0; kind < N_FINDINGS; kind++)
        if (!verdict->first[kind].message)
            verdict->first[kind] = trial_list_example(list, kind);
}

VerdictStatus verdict_status(const Verdict *verdict, gboolean strict)
{
    for (int kind = 0; kind < (strict ? FINDING_UNDECIDED : N_FAULTS); kind++)
        if (verdict->first[kind].message)
            return VERDICT_FAIL;
    if (verdict->interrupted)
        return VERDICT_INCOMPLETE;
    return verdict_has_gaps(verdict) ? VERDICT_UNDECIDED : VERDICT_PASS;
}

gboolean verdict_has_gaps(const Verdict *verdict)
{
    return verdict->undecided > 0 || verdict->first[FINDING_OUT_OF_MEMORY].message ||
           verdict->deepest_declined > verdict->deepest_judged;
}

static void append_range(GString *text, const char *what, gint64 least, gint64 most)
{
    g_string_append_printf(text, "%s %" G_GINT64_FORMAT, what, least);
    if (most > least)
        g_string_append_printf(text, " to %" G_GINT64_FORMAT, most);
}

static void append_set(GString *text, unsigned set, const char *const *names, const char *suffix)
{
    const char *joint = "; ";
    for (int value = 0; names[value]; value++) {
        if (set >> value & 1) {
            g_string_append_printf(text, "%s%s", joint, names[value]);
            joint = ", ";
        }
    }
    g_string_append(text, suffix);
}

char *verdict_describe_coverage(const Verdict *verdict)
{
    const Coverage *coverage = &verdict->coverage;
    CollCollective collective = verdict->subject.collective;
    const CollCollectiveInfo *info = &coll_collectives[collective];
    if (coverage->n_ranks == 0)
        return g_strdup("nothing");
    GString *text = g_string_new(NULL);
    append_range(text, "ranks", coverage->least_ranks, coverage->most_ranks);
    if ((int)coverage->n_ranks <= coverage->most_ranks - coverage->least_ranks)
        g_string_append_printf(text, " (%u of them)", coverage->n_ranks);
    if (info->has_data) {
        const char *type_names[CASE_N_TYPES + 1] = {0};
        for (int type = 0; type < CASE_N_TYPES; type++)
            type_names[type] = case_types[type].name;
        append_range(text, "; counts from", coverage->least_count, coverage->most_count);
        append_set(text, coverage->types, type_names, "");
    }
    if (info->reduces)
        append_set(text, coverage->ops, case_op_names, "");
    if (info->has_in_place)
        append_set(text, coverage->in_place, (const char *[]){"separate buffers", "in place", NULL},
                   "");
    if (info->rooted && coverage->least_root > 0)
        append_range(text, "; roots", coverage->least_root, coverage->most_root);
    else if (info->rooted)
        g_string_append_printf(text, "; roots up to %d", coverage->most_root);
    if (info->has_counts)
        append_set(text, coverage->blocks, case_blocks_names, " blocks");
    if (coverage->most_ppn > 1) {
        append_set(text, coverage->placements, checked_placement_names, " placement");
        g_string_append_printf(text, " of up to %d ranks a node", coverage->most_ppn);
    }
    for (Circumstance which = 0; which < N_CIRCUMSTANCES; which++) {
        if (coverage->circumstances[which] == 1)
            continue;
        append_set(text, coverage->circumstances[which], circumstances[which].values, " ");
        g_string_append(text, circumstances[which].noun);
    }
    if (g_hash_table_size(coverage->algorithms) > 1)
        g_string_append_printf(text, "; %u parameter settings",
                               g_hash_table_size(coverage->algorithms));
    return g_string_free(text, FALSE);
}
