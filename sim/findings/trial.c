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

JsonObject *trial_pack(const Trial *trials, guint n_trials)
{
    g_autofree Trial *packed = g_memdup2(trials, n_trials * sizeof *trials);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < n_trials; i++) {
        g_string_append(names, trials[i].call.algorithm);
        g_string_append_c(names, '\n');
        packed[i].call.algorithm = NULL;
    }
    g_autofree char *text = g_base64_encode((const guchar *)packed, n_trials * sizeof *packed);

    JsonObject *request = json_object_new();
    json_object_set_string_member(request, "job", "check");
    json_object_set_string_member(request, "trials", text);
    json_object_set_string_member(request, "algorithms", names->str);
    return request;
}

GArray *trial_unpack(JsonObject *request)
{
    gsize bytes = 0;
    g_autofree guchar *packed =
        g_base64_decode(json_object_get_string_member(request, "trials"), &bytes);
    g_auto(GStrv) names =
        g_strsplit(json_object_get_string_member(request, "algorithms"), "\n", -1);
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    g_array_append_vals(trials, packed, bytes / sizeof(Trial));
    for (guint i = 0; i < trials->len; i++)
        g_array_index(trials, Trial, i).call.algorithm = g_intern_string(names[i]);
    return trials;
}
