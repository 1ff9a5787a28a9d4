#include "sim/engines/loggp/job.h"

#include "models/support/error.h"
#include "models/support/json.h"
#include "sim/engines/loggp/network.h"
#include "sim/engines/timed/job.h"
#include "sim/worker/node_warning.h"

static LoggpModel model; /* a worker has one setup for life */

static void set_rate(JsonObject *settings, const char *key, double seconds_per_byte)
{
    g_autofree char *text = g_strdup_printf("%.6gGBps", 1e-9 / seconds_per_byte);
    json_object_set_string_member(settings, key, seconds_per_byte > 0 ? text : "free");
}

static JsonObject *describe_settings(void)
{
    JsonObject *settings = json_object_new();
    json_object_set_string_member(settings, "loggp/link",
                                  loggp_sharing_names[model.inter_node.sharing]);
    json_object_set_int_member(settings, "loggp/segments", model.inter_node.n_segments);
    if (model.eager_limit != LOGGP_NO_EAGER_LIMIT)
        json_object_set_int_member(settings, "loggp/largest-eager-message", model.eager_limit);
    set_rate(settings, "collsim/copy-rate", model.copy_per_byte);
    set_rate(settings, "collsim/reduce-rate", model.reduce_per_byte);
    return settings;
}

gboolean loggp_prepare(const Setup *setup, SetupReply *reply, GError **error)
{
    if (!setup->model)
        return fail_input(error, "the loggp engine needs --model or --platform");
    if (!loggp_model_from_json(setup->model, &model, error))
        return FALSE;
    g_autoptr(JsonArray) warnings = loggp_document_warnings(setup->model);
    reply->settings = describe_settings();
    reply->notes = json_array_to_strv(warnings);
    if (json_object_has_member(setup->model, "fit"))
        node_warning_add(setup, &model.effects.node, reply);
    return TRUE;
}

gboolean loggp_time_job(const Setup *setup, gconstpointer request, gpointer reply, GError **error)
{
    return timed_job_run(&(TimedEngine){&loggp_network, &model, NULL}, setup, request, reply,
                         error);
}
