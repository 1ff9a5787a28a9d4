#include "sim/findings/trial.h"

gboolean trial_equal(const Trial *a, const Trial *b)
{
    const Case *x = &a->call, *y = &b->call;
    return x->collective == y->collective && x->algorithm == y->algorithm && x->ranks == y->ranks &&
           x->count == y->count && x->type == y->type && x->root == y->root &&
           x->in_place == y->in_place && x->op == y->op && x->blocks == y->blocks &&
           a->ppn == b->ppn && a->placement == b->placement;
}

double trial_payload_bytes(const Trial *trial)
{
    const Case *call = &trial->call;
    const CollCollectiveInfo *info = &coll_collectives[call->collective];
    double whole = info->rooted ? 2 : call->ranks;
    double blocks = (info->send_per_rank ? whole : 1) + (info->recv_per_rank ? whole : 1);
    return blocks * call->ranks * (double)call->count * case_types[call->type].extent;
}

Setup trial_setup(const Trial *trial, const Setup *setup)
{
    Setup placed = *setup;
    placed.ppn = trial->ppn;
    placed.placement = trial->placement;
    return placed;
}

static const Codec finding_codec = CODEC(Finding, FIELD(Finding, message), FIELD(Finding, trial));

const JobType check_job = {"check",
                           REQUEST_CODEC(CheckRequest, FIELD_PACKING(Trial, CheckRequest, trials),
                                         FIELD(CheckRequest, algorithms)),
                           REPLY_CODEC(Findings, FIELD_PACKING(guint8, Findings, outcomes),
                                       FIELD(Findings, ran), FIELD(Findings, failed),
                                       FIELD_AS(FIELD_ARRAY, Findings, first, &finding_codec))};

CheckRequest trial_pack(const Trial *trials, guint n_trials)
{
    GArray *packed =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Trial)), trials, n_trials);
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < n_trials; i++) {
        g_string_append_c(g_string_append(names, trials[i].call.algorithm), '\n');
        g_array_index(packed, Trial, i).call.algorithm = NULL;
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
        g_array_index(request->trials, Trial, i).call.algorithm = g_intern_string(names[i]);
    return request->trials;
}
