/* collsim-smpi: the worker that holds SimGrid. collsim starts it; users never do. */
#include <xbt/config.h>

#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"
#include "sim/engines/smpi/jobs.h"
#include "sim/engines/smpi/pmpi/exchange.h"
#include "sim/engines/smpi/pmpi/overheads.h"
#include "sim/engines/smpi/pmpi/send_queue.h"
#include "sim/findings/trial.h"
#include "sim/worker/serve.h"

static const JobKind jobs[] = {
    {&check_job, smpi_check_job, FALSE},
    {&time_job, smpi_time_job, FALSE},
    {&fit_job, smpi_fit_job, TRUE},
    {&hosts_job, machine_hosts_job, FALSE},
    /* SimGrid aborts on a missing route. */
    {&routes_job, machine_routes_job, TRUE},
    {0},
};

/* Of the machine's conditions and its node, what only the flow engine simulates in full. */
static void say_what_is_left_out(SetupReply *reply)
{
    const Conditions *conditions = effects_conditions();
    const gboolean is_set[N_CONDITIONS] = {[CONDITION_SKEW] = conditions->skew > 0,
                                           [CONDITION_NOISE] = conditions->noise > 0,
                                           [CONDITION_ALLOCATION] = conditions->scattered,
                                           [CONDITION_ROUTING] = conditions->adaptive,
                                           [CONDITION_DEGRADE] = conditions->degradations != NULL};
    g_autoptr(GString) keys = g_string_new(NULL);
    for (Condition condition = 0; condition < N_CONDITIONS; condition++)
        if (is_set[condition])
            g_string_append_printf(keys, "%scollsim/%s", keys->len ? ", " : "",
                                   condition_names[condition]);
    for (NodeQuantity quantity = NODE_CROSS_SOCKET_RATE; quantity < N_NODE_QUANTITIES; quantity++)
        if (node_states(&effects_enabled()->node, quantity))
            g_string_append_printf(keys, "%scollsim/%s", keys->len ? ", " : "",
                                   node_quantities[quantity].name);
    if (keys->len == 0)
        return;
    json_object_set_string_member(reply->settings, "collsim/left-out", keys->str);
    g_autofree char *text = g_strdup_printf(
        "the smpi engine leaves out %s, which only --engine flow simulates", keys->str);
    setup_reply_add_note(reply, text);
}

static gboolean prepare(const Setup *setup, SetupReply *reply, GError **error)
{
    if (!machine_prepare(setup, SMPI_init, reply, error))
        return FALSE;
    say_what_is_left_out(reply);
    overheads_replace_smpis();
    if (effects_enabled()->serial_exchange)
        exchange_enable(effects_enabled()->serial_exchange);
    if (effects_enabled()->send_queue)
        send_queue_enable(sg_cfg_get_int(EAGER_LIMIT_KEY));
    return TRUE;
}

int main(void)
{
    return worker_serve(prepare, jobs);
}
