/* The time that the busiest link needs for the "traffic" among "ranks", as "floor_us". No order of
 * those messages is faster, and finding it takes no simulation. The reply also counts the
 * "eager_messages". */
#include <math.h>
#include <xbt/config.h>

#include "models/platform/platform.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/link_loads.h"
#include "sim/engines/machine/machine.h"
#include "sim/engines/machine/settings.h"
#include "sim/worker/serve.h"

enum { SOURCE, DESTINATION, MESSAGES, BYTES };

/* The other network models do not read this setting. */
static double bandwidth_factor(gint64 bytes)
{
    return g_str_equal(machine_setting("network/model"), "SMPI")
               ? factors_factor(machine_setting("smpi/bw-factor"), bytes)
               : 1;
}

static void add_pair(LinkLoads *loads, const CollNodeMap *nodes, JsonArray *pair)
{
    gint64 messages = json_array_get_int_element(pair, MESSAGES);
    gint64 bytes = json_array_get_int_element(pair, BYTES) + messages * SMPI_ENVELOPE_BYTES;
    int from = nodes->node_of[json_array_get_int_element(pair, SOURCE)];
    int to = nodes->node_of[json_array_get_int_element(pair, DESTINATION)];
    link_loads_add(loads, machine_simgrid_host(from), machine_simgrid_host(to),
                   llround((double)bytes / bandwidth_factor(bytes / messages)));
}

static gint64 eager_messages(JsonArray *pair)
{
    gint64 messages = json_array_get_int_element(pair, MESSAGES);
    return json_array_get_int_element(pair, BYTES) / messages < sg_cfg_get_int(EAGER_LIMIT_KEY)
               ? messages
               : 0;
}

static JsonObject *find_floor(const Setup *setup, JsonObject *request, G_GNUC_UNUSED GError **error)
{
    g_autoptr(CollNodeMap) nodes =
        setup_place(setup, (int)json_object_get_int_member(request, "ranks"));
    JsonArray *traffic = json_object_get_array_member(request, "traffic");
    LinkLoads *loads = link_loads_new();
    gint64 eager = 0;
    for (guint i = 0; i < json_array_get_length(traffic); i++) {
        add_pair(loads, nodes, json_array_get_array_element(traffic, i));
        eager += eager_messages(json_array_get_array_element(traffic, i));
    }
    JsonObject *reply = json_object_new();
    json_object_set_double_member(reply, "floor_us", 1e6 * link_loads_longest_seconds(loads));
    json_object_set_int_member(reply, "eager_messages", eager);
    return reply;
}

JsonObject *floor_job(const Setup *setup, JsonObject *request, GError **error)
{
    /* SimGrid aborts on a missing route. */
    return worker_isolate(find_floor, setup, request, error);
}
