/* collsim-flow: the worker that runs the timing runtime over SimGrid's routes. collsim starts it;
 * users never do. */
#include "sim/engines/flow/adaptive.h"
#include "sim/engines/flow/costs.h"
#include "sim/engines/flow/degradation.h"
#include "sim/engines/flow/link_table.h"
#include "sim/engines/flow/network.h"
#include "sim/engines/flow/sharing/sharing.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/link_loads.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/network_model.h"
#include "sim/engines/timed/job.h"
#include "sim/support/caveats.h"
#include "sim/worker/serve.h"

static GArray *busiest_links(double time_us)
{
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(LinkUse));
    for (guint i = 0; i < link_table_all()->len; i++) {
        const FlowLink *link = link_table_all()->pdata[i];
        LinkUse use = {link->name, link->bytes,
                       link->load / link->capacity / (time_us * TICKS_PER_MICROSECOND)};
        if (link->bytes > 0)
            g_array_append_val(uses, use);
    }
    return link_uses_keep_busiest(uses);
}

static void add_caveat(TimedCall *call, const char *caveat)
{
    call->caveat = caveats_join(caveat, call->caveat);
}

static void add_results(TimedCall *call)
{
    for (guint i = 0; i < link_table_all()->len; i++) {
        const FlowLink *link = link_table_all()->pdata[i];
        call->busiest_link_us =
            MAX(call->busiest_link_us, link->load / link->capacity / TICKS_PER_MICROSECOND);
    }
    call->busiest_link_us /= network_model_largest_bandwidth_factor();
    if (call->wants_timeline)
        call->links = busiest_links(call->time_us);
    if (sharing_was_approximate())
        add_caveat(call, "approximate: each link was shared on its own, not max-min fairly over "
                         "whole routes; --cfg collsim/sharing:exact is slower");
    if (effects_conditions()->degradations && !flow_network_met_degradation())
        add_caveat(call, "the run used no degraded host or link");
    if (effects_conditions()->scattered &&
        call->invocation->node_map->nodes == machine_host_count())
        add_caveat(call, "the job has every host, so it cannot be scattered");
}

static gboolean flow_time_job(const Setup *setup, gconstpointer request, gpointer reply,
                              GError **error)
{
    TimedEngine engine = {&flow_network, .add_results = add_results};
    return timed_job_run(&engine, setup, request, reply, error);
}

static void say_what_is_left_out(SetupReply *reply)
{
    if (g_str_equal(machine_setting("network/model"), "IB"))
        setup_reply_add_note(
            reply,
            "the flow engine leaves out the IB model's penalties for contention; smpi has them");
    if (machine_file()->has_profiles)
        setup_reply_add_note(
            reply, "the flow engine leaves out profiles, failures and Wi-Fi rates; smpi has them");
    if (effects_conditions()->adaptive && !adaptive_applies(machine_host(0)))
        setup_reply_add_note(
            reply, "routing stays static: only a fat tree, a torus or a dragonfly can adapt");
}

static gboolean prepare(const Setup *setup, SetupReply *reply, GError **error)
{
    if (!machine_prepare(setup, NULL, reply, error) || !costs_prepare(error) ||
        !degradation_prepare(error))
        return FALSE;
    say_what_is_left_out(reply);
    return TRUE;
}

int main(void)
{
    static const JobKind jobs[] = {{&time_job, flow_time_job, FALSE}, {0}};
    return worker_serve(prepare, jobs);
}
