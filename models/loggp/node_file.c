#include "models/loggp/node_file.h"

#include <math.h>

#include "models/support/json.h"

#define PORT_KEY "port_bytes_per_second"

static const struct {
    const char *suffix;
    double scale;
    gboolean is_whole;
} units[] = {[NODE_COUNT] = {"", 1, TRUE},
             [NODE_TIME] = {"_ns", 1e9, FALSE},
             [NODE_RATE] = {"_bytes_per_second", 1, FALSE},
             [NODE_FREQUENCY] = {"_per_second", 1, FALSE},
             [NODE_SIZE] = {"_bytes", 1, TRUE}};

static char *key_of(NodeQuantity quantity)
{
    const NodeQuantityInfo *info = &node_quantities[quantity];
    return g_strdelimit(g_strconcat(info->name, units[info->unit].suffix, NULL), "-", '_');
}

JsonObject *node_to_json(const LoggpModel *model)
{
    const NodeModel *node = &model->effects.node;
    JsonObject *object = json_object_new();
    if (node->cores > 0)
        json_object_set_int_member(object, "cores", node->cores);
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++) {
        NodeUnit unit = node_quantities[quantity].unit;
        g_autofree char *key = key_of(quantity);
        double value = node->value[quantity] * units[unit].scale;
        if (node_states(node, quantity) && units[unit].is_whole)
            json_object_set_int_member(object, key, (gint64)value);
        else if (node_states(node, quantity))
            json_object_set_double_member(object, key, round(value * 1e4) / 1e4);
    }
    if (node_states(node, NODE_FLOW_LIMIT))
        json_object_set_double_member(object, PORT_KEY, model->port_bandwidth);
    return object;
}

static gboolean read_quantity(JsonObject *object, const char *key, NodeQuantity quantity,
                              NodeModel *node, GError **error)
{
    NodeUnit unit = node_quantities[quantity].unit;
    double scale = units[unit].scale, value = 0;
    double least = node_bounds[unit].least * scale, most = node_bounds[unit].most * scale;
    gint64 whole = 0;
    if (units[unit].is_whole
            ? !json_need_int(object, key, (gint64)least, (gint64)most, &whole, error)
            : !json_need_number(object, key, least, most, &value, error))
        return FALSE;
    node_set(node, quantity, units[unit].is_whole ? (double)whole : value / scale);
    return TRUE;
}

gboolean node_from_json(JsonObject *object, LoggpModel *model, GError **error)
{
    NodeModel *node = &model->effects.node;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++) {
        g_autofree char *key = key_of(quantity);
        g_strv_builder_add(builder, key);
        if (json_object_has_member(object, key) &&
            !read_quantity(object, key, quantity, node, error))
            return FALSE;
    }
    g_strv_builder_add_many(builder, "cores", PORT_KEY, NULL);
    g_auto(GStrv) known = g_strv_builder_end(builder);
    gint64 cores = 0;
    if (!json_check_keys(object, (const char *const *)known, error) ||
        (json_object_has_member(object, "cores") &&
         !json_need_int(object, "cores", 1, G_MAXINT, &cores, error)))
        return FALSE;
    node->cores = (int)cores;
    /* Even an empty object describes a node. */
    if (!node_is_described(node))
        node_set(node, NODE_SOCKETS, 1);
    NodeBounds rates = node_bounds[NODE_RATE];
    return !(node_states(node, NODE_FLOW_LIMIT) || json_object_has_member(object, PORT_KEY)) ||
           json_need_number(object, PORT_KEY, rates.least, rates.most, &model->port_bandwidth,
                            error);
}
