#include "sim/cli/options/model_options.h"

#include "models/loggp/loggp.h"
#include "models/support/error.h"
#include "models/support/units.h"

static void override_rate(const char *text, double *seconds_per_byte)
{
    double rate;
    if (text && units_parse_rate(text, &rate, NULL))
        *seconds_per_byte = 1 / rate;
}

static void override_overhead(const char *text, LoggpOverhead *overhead)
{
    double seconds;
    if (text && units_parse_time(text, &seconds, NULL))
        *overhead = (LoggpOverhead){.fixed = seconds};
}

static void override_link(const MachineOptions *options, LoggpLink *link)
{
    for (int i = 0; i < link->n_segments; i++) {
        override_overhead(options->send_overhead, &link->segments[i].send);
        override_overhead(options->send_overhead, &link->segments[i].isend);
        override_overhead(options->receive_overhead, &link->segments[i].receive);
    }
}

JsonObject *model_options_read(const MachineOptions *options, GError **error)
{
    if (!options->platform && (options->network_model || options->settings)) {
        fail_input(error, "%s is a SimGrid setting, which --model has no use for",
                   options->settings ? "--cfg" : "--network-model");
        return NULL;
    }
    g_autoptr(JsonObject) stored = loggp_document_read(options->model, error);
    LoggpModel model;
    if (!stored || !loggp_model_from_json(stored, &model, error))
        return NULL;

    gint64 first_rendezvous;
    if (options->eager_limit && units_parse_size(options->eager_limit, &first_rendezvous, NULL))
        model.eager_limit = first_rendezvous - 1;
    override_rate(options->copy_rate, &model.copy_per_byte);
    override_rate(options->reduce_rate, &model.reduce_per_byte);
    override_link(options, &model.inter_node);
    override_link(options, &model.intra_node);

    JsonObject *document = loggp_model_to_json(&model);
    if (json_object_has_member(stored, "fit"))
        json_object_set_member(document, "fit", json_object_dup_member(stored, "fit"));
    return document;
}
