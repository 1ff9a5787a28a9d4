#include "sim/findings/trial.h"

#include <string.h>

gboolean trial_equal(const Case *a, const Case *b)
{
    return a->collective == b->collective && a->algorithm == b->algorithm && a->ranks == b->ranks &&
           a->count == b->count && a->type == b->type && a->root == b->root &&
           a->in_place == b->in_place && a->op == b->op && a->blocks == b->blocks &&
           a->mapping.ppn == b->mapping.ppn && a->mapping.placement == b->mapping.placement &&
           memcmp(a->circumstances, b->circumstances, sizeof a->circumstances) == 0;
}

double trial_payload_bytes(const Case *call)
{
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    double whole = info->rooted ? 2 : call->ranks;
    double blocks = (info->send_per_rank ? whole : 1) + (info->recv_per_rank ? whole : 1);
    return blocks * call->ranks * (double)call->count * case_types[call->type].extent;
}

static const Codec finding_codec = CODEC(Finding, FIELD(Finding, message), FIELD(Finding, trial));

const JobType check_job = {"check",
                           REQUEST_CODEC(CheckRequest, FIELD_PACKING(Case, CheckRequest, trials),
                                         FIELD(CheckRequest, algorithms)),
                           REPLY_CODEC(Findings, FIELD_PACKING(TrialRecord, Findings, records),
                                       FIELD(Findings, ran), FIELD(Findings, failed),
                                       FIELD(Findings, halted),
                                       FIELD_AS(FIELD_ARRAY, Findings, first, &finding_codec))};

CheckRequest trial_pack(const Case *trials, guint n_trials)
{
    GArray *packed = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Case)), trials, n_trials);
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < n_trials; i++) {
        g_string_append_c(g_string_append(names, trials[i].algorithm), '\n');
        g_array_index(packed, Case, i).algorithm = NULL;
    }
    return (CheckRequest){.trials = packed, .algorithms = g_string_free(names, FALSE)};
}

void check_request_clear(gpointer request)
{
    codec_clear(&check_job.request, request);
}

const GArray *trial_unpack(const CheckRequest *request)
{
    g_auto(GStrv) names = g_strsplit(request->algorithms, "\n", -1);
    for (guint i = 0; i < request->trials->len; i++)
        g_array_index(request->trials, Case, i).algorithm = g_intern_string(names[i]);
    return request->trials;
}
