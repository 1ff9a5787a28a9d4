#include "sim/tools/calibrate/description.h"

#include <libxml/parser.h>
#include <string.h>

#include "models/platform/platform.h"
#include "models/support/error.h"
#include "models/support/files.h"
#include "sim/worker/jobs.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

#define OWN_PREFIX "collsim/"

enum { MAX_CLUSTERS_SHOWN = 8 };

static void copy_attribute(xmlNode *node, const char *name, JsonObject *object, const char *key)
{
    xmlChar *value = xmlGetProp(node, BAD_CAST name);
    if (value)
        json_object_set_string_member(object, key, (const char *)value);
    xmlFree(value);
}

static const char *topology_of(xmlNode *cluster)
{
    xmlChar *name = xmlGetProp(cluster, BAD_CAST "topology");
    const char *topology = xmlHasProp(cluster, BAD_CAST "bb_bw") ? "backbone" : "crossbar";
    for (TopologyKind kind = TOPOLOGY_FAT_TREE; name && kind < N_TOPOLOGIES; kind++)
        if (g_ascii_strncasecmp((const char *)name, topology_names[kind], 3) == 0)
            topology = topology_names[kind];
    xmlFree(name);
    return topology;
}

/* SimGrid forgets which tag a zone came from, so this one part is read from the file. */
static void find_clusters(xmlNode *node, JsonArray *clusters)
{
    if (g_strcmp0((const char *)node->name, "cluster") == 0) {
        JsonObject *cluster = json_object_new();
        copy_attribute(node, "id", cluster, "id");
        json_object_set_string_member(cluster, "topology", topology_of(node));
        copy_attribute(node, "topo_parameters", cluster, "shape");
        copy_attribute(node, "bw", cluster, "link_bandwidth");
        copy_attribute(node, "lat", cluster, "link_latency");
        copy_attribute(node, "bb_bw", cluster, "backbone_bandwidth");
        json_array_add_object_element(clusters, cluster);
    }
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        find_clusters(child, clusters);
}

/* SimGrid aborts on a missing route, and the rest is still worth telling. */
static JsonObject *show_routes(const RoutesReply *reply)
{
    static const char *const names[N_ROUTES] = {"own", "nearest", "farthest"};
    JsonObject *routes = json_object_new();
    for (int i = 0; i < N_ROUTES && reply->routes[i].to; i++)
        json_object_set_object_member(
            routes, names[i], codec_show(&route_codec, &reply->routes[i], json_object_new()));
    if (reply->head.died) {
        json_object_set_string_member(routes, "died", reply->head.died);
        json_object_set_boolean_member(routes, "killed", reply->head.killed);
    }
    return routes;
}

static JsonObject *show_node(JsonObject *settings)
{
    JsonObject *node = json_object_new();
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++) {
        const char *name = node_quantities[quantity].name;
        g_autofree char *key = g_strconcat(OWN_PREFIX, name, NULL);
        if (json_object_has_member(settings, key))
            json_object_set_member(node, name, json_object_dup_member(settings, key));
    }
    return node;
}

JsonObject *description_new(Pool *pool, GError **error)
{
    g_auto(HostsReply) hosts = {0};
    g_auto(RoutesReply) routes = {0};
    g_autofree char *bytes = files_read(pool_setup(pool)->platform, NULL, error);
    if (!bytes || !pool_ask(pool, &hosts_job, &(RequestHead){0}, &hosts, error) ||
        !pool_ask(pool, &routes_job, &(RequestHead){0}, &routes, error))
        return NULL;
    if (hosts.head.died) {
        fail_simulation(error, "SimGrid %s", hosts.head.died);
        return NULL;
    }
    JsonObject *description = codec_show(&hosts_codec, &hosts, json_object_new());
    json_object_set_object_member(description, "routes", show_routes(&routes));
    g_autoptr(xmlDoc) document =
        xmlReadDoc(BAD_CAST g_strchug(bytes), NULL, NULL,
                   XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    JsonArray *clusters = json_array_new();
    if (document)
        find_clusters(xmlDocGetRootElement(document), clusters);
    json_object_set_array_member(description, "clusters", clusters);
    JsonObject *settings = pool_settings(pool, (Mapping){0});
    json_object_set_object_member(description, "settings", settings);
    json_object_set_object_member(description, "node", show_node(settings));
    return description;
}

static void append_clusters(GString *text, JsonArray *clusters)
{
    static const char *const parts[][2] = {{"id", ""},
                                           {"topology", ": "},
                                           {"shape", " "},
                                           {"link_bandwidth", ", links of "},
                                           {"link_latency", " and "},
                                           {"backbone_bandwidth", ", backbone of "}};
    guint n = json_array_get_length(clusters);
    for (guint i = 0; i < MIN(n, MAX_CLUSTERS_SHOWN); i++) {
        JsonObject *cluster = json_array_get_object_element(clusters, i);
        g_string_append(text, "cluster   ");
        for (guint part = 0; part < G_N_ELEMENTS(parts); part++)
            if (json_object_has_member(cluster, parts[part][0]))
                g_string_append_printf(text, "%s%s", parts[part][1],
                                       json_object_get_string_member(cluster, parts[part][0]));
        g_string_append_c(text, '\n');
    }
    if (n > MAX_CLUSTERS_SHOWN)
        g_string_append_printf(text, "          and %u more\n", n - MAX_CLUSTERS_SHOWN);
}

static void append_route(G_GNUC_UNUSED JsonObject *routes, const char *name, JsonNode *node,
                         gpointer text)
{
    if (g_str_equal(name, "died"))
        g_string_append_printf(text, "  SimGrid found none, and %s\n", json_node_get_string(node));
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return;
    JsonObject *route = json_node_get_object(node);
    gint64 links = json_object_get_int_member(route, "links");
    g_autofree char *latency =
        platform_format_time(json_object_get_double_member(route, "latency_us") * 1e-6);
    g_autofree char *bandwidth =
        platform_format_bits(json_object_get_double_member(route, "bytes_per_second"));
    g_string_append_printf(text, "  %-9s %s, %s, over %d link%s to %s\n", name, latency, bandwidth,
                           (int)links, links == 1 ? "" : "s",
                           json_object_get_string_member(route, "to"));
}

static gboolean is_of_node(const char *key)
{
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++)
        if (g_str_has_prefix(key, OWN_PREFIX) &&
            g_str_equal(key + strlen(OWN_PREFIX), node_quantities[quantity].name))
            return TRUE;
    return FALSE;
}

static void append_setting(G_GNUC_UNUSED JsonObject *settings, const char *key, JsonNode *node,
                           gpointer text)
{
    if (strchr(key, '/') && json_node_get_value_type(node) == G_TYPE_STRING && !is_of_node(key))
        g_string_append_printf(text, "  %-29s %s\n", key, json_node_get_string(node));
}

static void append_node(GString *text, JsonObject *node)
{
    g_string_append(text,
                    json_object_get_size(node) > 0
                        ? "\nnode\n"
                        : "\nnode      not described, so its ranks do not compete within it\n");
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++) {
        const char *name = node_quantities[quantity].name;
        if (json_object_has_member(node, name))
            g_string_append_printf(text, "  %-29s %s\n", name,
                                   json_object_get_string_member(node, name));
    }
}

char *description_to_text(JsonObject *description)
{
    const char *first = json_object_get_string_member(description, "first_host");
    gint64 least = json_object_get_int_member(description, "min_host_cores");
    gint64 most = json_object_get_int_member(description, "max_host_cores");
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "hosts     %d, from %s to %s\n",
                           (int)json_object_get_int_member(description, "hosts"), first,
                           json_object_get_string_member(description, "last_host"));
    g_string_append_printf(text, "cores     %" G_GINT64_FORMAT ", %d",
                           json_object_get_int_member(description, "cores"), (int)least);
    if (most > least)
        g_string_append_printf(text, " to %d", (int)most);
    g_string_append(text, " a host\n");
    append_clusters(text, json_object_get_array_member(description, "clusters"));
    append_node(text, json_object_get_object_member(description, "node"));
    g_string_append_printf(text, "\nroutes from %s, before overheads and factors\n", first);
    json_object_foreach_member(json_object_get_object_member(description, "routes"), append_route,
                               text);
    g_string_append(text, "\nsettings, from the file or collsim's defaults\n");
    json_object_foreach_member(json_object_get_object_member(description, "settings"),
                               append_setting, text);
    return g_string_free(text, FALSE);
}
